"""Extraction of a whole dump, shard by shard, going on from the shards already finished."""

import hashlib
import json
import shutil
from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wikined.store.atomic import atomic_folder, remove, write_json
from wikined.store.errors import InputError
from wikined.store.parallel.shards import map_shards
from wikined.store.tables import write_table
from wikined.wiki.articles import ARTICLES, REDIRECTS, Article, Redirect, Skipped, to_table
from wikined.wiki.params import ExtractParams
from wikined.wiki.sources import ShardReader, Sources, check_dump


@dataclass(frozen=True)
class Outputs:
    """Where extraction writes. `work` holds the finished shards until all are done."""

    articles: Path
    redirects: Path
    site: Path
    skipped: Path
    counts: Path
    work: Path


def extract(dump: Path, params: ExtractParams, outputs: Outputs) -> dict[str, int]:
    """Write the articles and redirects of a dump, and return their counts."""
    sources = check_dump(dump, params)
    work = outputs.work.absolute() / _fingerprint(sources, params)
    for stale in set(work.parent.glob("*")) - {work}:
        remove(stale)

    shards = sources.shards()
    tasks = ((work, f"{number:06}", read) for number, read in enumerate(shards))
    sized = isinstance(shards, list)
    reports = list(map_shards(_extract_shard, list(tasks) if sized else tasks, "extract"))
    counts: Counter[str] = Counter()
    for report in reports:
        counts.update(report["counts"])
    skipped = [page for report in reports for page in report["skipped"]]
    if not counts["articles"]:
        cause = f"; {skipped[0]['title']!r} was skipped: {skipped[0]['cause']}" if skipped else ""
        raise InputError(
            f"{dump} has no articles with text among its {counts['pages']} pages{cause}"
        )

    _publish(work / "articles", outputs.articles)
    _publish(work / "redirects", outputs.redirects)
    write_json(outputs.site, sources.site.to_json())
    write_json(outputs.skipped, skipped)
    write_json(outputs.counts, counts)
    remove(outputs.work)
    return counts


def _fingerprint(sources: Sources, params: ExtractParams) -> str:
    """Differs whenever the inputs, the parameters or the code might give other shards."""
    stats = [(path.resolve(), path.stat()) for path in sources.headers]
    files = [(path, stat.st_size, stat.st_mtime_ns) for path, stat in stats]
    code = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return hashlib.sha256(
        repr((files, params, code, version("wikiextractor"))).encode()
    ).hexdigest()


def _extract_shard(task: tuple[Path, str, ShardReader]) -> dict[str, Any]:
    work, name, read = task
    tables = [work / folder / f"{name}.parquet" for folder in ("articles", "redirects")]
    report_path = work / f"{name}.json"
    if all(path.exists() for path in (*tables, report_path)):
        return dict(json.loads(report_path.read_bytes()))

    pages = list(read())
    articles = [page for page in pages if isinstance(page, Article)]
    redirects = [page for page in pages if isinstance(page, Redirect)]
    skipped = [page._asdict() for page in pages if isinstance(page, Skipped)]
    rows = [(page.page_id, page.title, *page.content) for page in articles]
    write_table(tables[0], to_table(rows, ARTICLES))
    write_table(tables[1], to_table(redirects, REDIRECTS))
    counts = {
        "pages": len(pages),
        "articles": len(articles),
        "disambiguation_pages": sum(page.content.disambiguation for page in articles),
        "redirects": len(redirects),
        "skipped": len(skipped),
        "links": sum(len(page.content.links) for page in articles),
        "outside_links": sum(len(page.content.outside_links) for page in articles),
    }
    report = {"counts": counts, "skipped": skipped}
    write_json(report_path, report)
    return report


def _publish(finished: Path, output: Path) -> None:
    """Link the shards rather than move them, so that an interruption here loses none."""
    with atomic_folder(output) as folder:
        for shard in finished.glob("[!.]*.parquet"):
            try:
                (folder / shard.name).hardlink_to(shard)
            except OSError:
                shutil.copyfile(shard, folder / shard.name)
