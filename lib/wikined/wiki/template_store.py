"""A dump's template pages in one SQLite file, which each worker reads by name."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wikined.store.atomic import atomic_file
from wikined.wiki.markup.expansion.library import TemplateSource

_MOST_REDIRECTS = 2  # that MediaWiki follows to a template


def write_templates(path: Path, pages: Iterable[tuple[str, str, str | None]]) -> None:
    """Store `TemplatePage` rows. Of two pages with one name, the first counts."""
    with atomic_file(path) as partial, closing(sqlite3.connect(partial)) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TABLE templates (name TEXT PRIMARY KEY, wikitext, redirect)")
        database.executemany("INSERT OR IGNORE INTO templates VALUES (?, ?, ?)", pages)


@contextmanager
def open_templates(path: Path) -> Iterator[TemplateSource]:
    """Yield the look-up of a template's wikitext, which follows redirects."""
    # An immutable file needs no locks, which a cluster's shared folder may lack.
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:

        def source(name: str) -> str | None:
            for _ in range(1 + _MOST_REDIRECTS):
                query = "SELECT wikitext, redirect FROM templates WHERE name = ?"
                wikitext, redirect = database.execute(query, [name]).fetchone() or (None, None)
                if redirect is None:
                    return wikitext
                name = redirect
            return None

        yield source
