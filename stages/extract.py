"""From a dump to articles, with their links, and redirects."""

import json
import sys
from pathlib import Path

from wikined.store.errors import InputError, short_errors
from wikined.store.params import read_params
from wikined.wiki.extraction import Outputs, extract
from wikined.wiki.params import ExtractParams


def main() -> None:
    params = read_params()
    if not isinstance(params.get("dump"), str):
        raise InputError("parameter dump must be the path of one file or folder")
    outputs = Outputs(
        articles=Path("artifacts/articles"),
        redirects=Path("artifacts/redirects"),
        site=Path("artifacts/site.json"),
        skipped=Path("artifacts/skipped.json"),
        counts=Path("metrics/extract.json"),
        work=Path(".work/extract"),
        dropped_templates=Path("artifacts/dropped_templates.json"),
    )
    counts = extract(Path(params["dump"]), ExtractParams.load(params), outputs)
    print(f"{counts['articles']:,} articles, {counts['redirects']:,} redirects", file=sys.stderr)
    if counts["skipped"]:
        print(f"{counts['skipped']:,} pages skipped: see {outputs.skipped}", file=sys.stderr)
    if dropped := list(json.loads(outputs.dropped_templates.read_bytes()).items()):
        commonest = ", ".join(f"{name} ({uses:,})" for name, uses in dropped[:5])
        print(
            f"{counts['dropped_templates']:,} templates dropped from prose, most often "
            f"{commonest}: see {outputs.dropped_templates}",
            file=sys.stderr,
        )


if __name__ == "__main__":
    with short_errors():
        main()
