"""`wikined compare`."""

import json
from argparse import Namespace
from dataclasses import asdict

from wikined.app.terminal import one_line, styled, table
from wikined.evaluation.builds import open_build
from wikined.evaluation.changes import Change, SplitChanges, changed_mentions
from wikined.evaluation.comparison import Compared, compare_measures, differing_params

_CONTEXT_CHARACTERS = 40


def compare(arguments: Namespace) -> None:
    """Print how two builds or revisions differ, in their parameters and in their scores."""
    with open_build(arguments.first) as first, open_build(arguments.second) as second:
        params, rows = differing_params(first, second), compare_measures(first, second)
        limit = arguments.changes
        changes = list(changed_mentions(first, second, limit)) if limit else []
    if arguments.json:
        parameters = {name: {"first": a, "second": b} for name, (a, b) in params.items()}
        result = {"parameters": parameters, "measures": list(map(asdict, rows))}
        if limit:
            result["changes"] = list(map(asdict, changes))
        print(json.dumps(result, default=str))
        return
    print(table([("A:", arguments.first), ("B:", arguments.second)]), end="\n\n")
    settings = [(name, *map(_setting, values)) for name, values in params.items()]
    print(table([("parameter", "A", "B"), *settings]) if settings else "No parameter differs.")
    print()
    header = ("set", "measure", "count", "A", "B", "B - A", "95% interval")
    print(table([header, *map(_cells, rows)]) if rows else "Neither has been evaluated.")
    if limit and not changes:
        print("\nThere is no mention that both have scored.")
    for split in changes:
        _print_changes(split)


def _print_changes(split: SplitChanges) -> None:
    for verb, count, listed in (
        ("mended", split.mended_count, split.mended),
        ("broke", split.broken_count, split.broken),
    ):
        heading = f"{split.set} {split.split}: B {verb} {count:,} of {split.mentions:,} mentions"
        print("\n" + styled(one_line(heading), "bold"))
        for change in listed:
            repeats = f" ({change.count:,} times)" if change.count > 1 else ""
            print(f"  {_in_context(change)}{repeats}")
            answers = {"gold": change.gold, "A": change.first, "B": change.second}
            print(table(((who, name or "(no candidate)") for who, name in answers.items()), "    "))
        if unlisted := count - sum(change.count for change in listed):
            print(f"  and {unlisted:,} more, which a higher --changes N lists")


def _in_context(change: Change) -> str:
    before, after = change.before[-_CONTEXT_CHARACTERS:], change.after[:_CONTEXT_CHARACTERS]
    opening, closing = (
        ("" if before == change.before else "…"),
        ("" if after == change.after else "…"),
    )
    return one_line(f"{opening}{before}[{change.text}]{after}{closing}")


def _setting(value: object) -> str:
    return "-" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _cells(row: Compared) -> tuple[str, ...]:
    counts = dict.fromkeys(count for count in (row.first_count, row.second_count) if count)
    return (
        f"{row.set} {row.split or ''}",
        row.measure,
        " / ".join(f"{count:,}" for count in counts),
        *("not run" if value is None else f"{value:.3f}" for value in (row.first, row.second)),
        "" if row.difference is None else f"{row.difference:+.3f}",
        "" if row.low is None else f"{row.low:+.3f} to {row.high:+.3f}",
    )
