"""Entity relatedness sets: KORE (Hoffart et al. 2012) and that of Ceccarelli et al. 2013."""

import re
from pathlib import Path
from typing import NamedTuple

from wikined.store.errors import InputError
from wikined.store.lines import fault, first_line, numbered_lines

_JUDGEMENT = re.compile(r"([01])\s+qid:(\S+)\s[^#]*#\s*([0-9]{1,18})-([0-9]{1,18})\b")


class Ranking(NamedTuple):
    """An entity, and others with how related they are to it. Each is a title or a page id."""

    seed: str | int
    others: list[str | int]
    relevance: list[int]


def read_rankings(path: Path) -> list[Ranking]:
    """KORE gives titles and grades. Ceccarelli's format gives page ids, and 0 or 1."""
    if path.is_dir():
        path = next(iter(sorted(path.glob("test.svm*"))), path / "test.svm")
    if not path.is_file():
        raise InputError(f"no file of related entities at {path}")
    is_svm = ".svm" in path.suffixes or "qid:" in first_line(path)
    rankings = _read_ceccarelli(path) if is_svm else _read_kore(path)
    if not rankings:
        raise InputError(f"{path} is empty")
    return rankings


def _read_kore(path: Path) -> list[Ranking]:
    """A seed's line is followed by indented ones, the most related first."""
    groups: list[tuple[int, str, list[str | int]]] = []
    for number, line in numbered_lines(path):
        if not (title := line.strip()):
            continue
        if not line[0].isspace():
            groups.append((number, title, []))
        elif groups:
            groups[-1][2].append(title)
        else:
            raise fault(path, number, "an indented entity comes before any seed entity")
    for number, seed, others in groups:
        if not others:
            raise fault(path, number, f"no indented entities follow the seed {seed[:80]!r}")
    return [Ranking(seed, others, list(range(len(others), 0, -1))) for _, seed, others in groups]


def _read_ceccarelli(path: Path) -> list[Ranking]:
    queries: dict[tuple[str, str], Ranking] = {}
    for number, line in numbered_lines(path):
        if match := _JUDGEMENT.match(line.strip()):
            label, query, seed, other = match.groups()
            ranking = queries.setdefault((query, seed), Ranking(int(seed), [], []))
            ranking.others.append(int(other))
            ranking.relevance.append(int(label))
        elif line.strip():
            raise fault(path, number, "expected '<0|1> qid:<query> ... # <page id>-<page id>'")
    return list(queries.values())
