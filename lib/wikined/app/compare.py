"""`wikined compare`."""

import json
from argparse import Namespace
from dataclasses import asdict

from wikined.app.terminal import table
from wikined.evaluation.builds import open_build
from wikined.evaluation.comparison import Compared, compare_measures, differing_params


def compare(arguments: Namespace) -> None:
    """Print how two builds or revisions differ, in their parameters and in their scores."""
    with open_build(arguments.first) as first, open_build(arguments.second) as second:
        params, rows = differing_params(first, second), compare_measures(first, second)
    if arguments.json:
        parameters = {name: {"first": a, "second": b} for name, (a, b) in params.items()}
        measures = list(map(asdict, rows))
        print(json.dumps({"parameters": parameters, "measures": measures}, default=str))
        return
    print(table([("A:", arguments.first), ("B:", arguments.second)]), end="\n\n")
    settings = [(name, *map(_setting, values)) for name, values in params.items()]
    print(table([("parameter", "A", "B"), *settings]) if settings else "No parameter differs.")
    print()
    header = ("set", "measure", "count", "A", "B", "B - A", "95% interval")
    print(table([header, *map(_cells, rows)]) if rows else "Neither has been evaluated.")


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
