"""Read one labelled set, and bring its titles to those of the knowledge base."""

import sys
from pathlib import Path

from wikined.datasets.detect import read_dataset
from wikined.datasets.gold import resolve_titles, unresolved_titles
from wikined.datasets.held_out import read_held_out
from wikined.datasets.known_entities import KnownEntities
from wikined.kb.entities import EntityTable
from wikined.learning.reviews import write_reviews
from wikined.learning.stored_documents import write_documents
from wikined.store.atomic import write_json
from wikined.store.errors import short_errors
from wikined.store.params import read_params


def main() -> None:
    name = sys.argv[1]
    source = Path(read_params()["datasets"][name])
    entities = KnownEntities(Path("model"))
    skipped: list[str] = []
    if source == Path("artifacts/articles"):
        redirects, pages = Path("artifacts/redirects"), Path("artifacts/pages.parquet")
        documents = read_held_out(source, redirects, pages, EntityTable(Path("model")))
    else:
        documents = read_dataset(source, lambda fault: skipped.append(str(fault)))
    documents = resolve_titles(documents, entities)
    write_documents(Path(f"artifacts/documents/{name}.parquet"), documents)

    unresolved = unresolved_titles(documents, entities)
    listing = Path(f"artifacts/unresolved/{name}.json")
    write_json(listing, unresolved)
    mentions = sum(bool(title) for document in documents for title in document.entities or [])
    print(
        f"{name}: {len(documents):,} documents, {mentions:,} mentions; the knowledge base lacks "
        f"the entity of {sum(unresolved.values()):,} (listed in {listing})"
    )
    if verdicts := write_reviews(Path("model"), name, documents, entities.__contains__):
        rejections = sum(not verdict.entity for verdict in verdicts)
        print(f"{name}: kept {len(verdicts):,} reviewed answers, {rejections:,} of them 'none'")
    listing = Path(f"artifacts/skipped_mentions/{name}.json")
    write_json(listing, skipped)
    if skipped:
        print(f"{name}: left out {len(skipped):,} with faulty offsets (listed in {listing})")


if __name__ == "__main__":
    with short_errors():
        main()
