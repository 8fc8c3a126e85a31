"""Small dumps for tests, and extraction into a temporary folder."""

from xml.sax.saxutils import escape

import pyarrow.parquet as pq

from wikined.wiki.extraction import Outputs, extract
from wikined.wiki.params import ExtractParams


def page(title, text, head="<ns>0</ns><id>1</id>"):
    revision = f"<revision><id>9</id><text>{escape(text)}</text></revision>"
    return f"<page><title>{escape(title)}</title>{head}{revision}</page>\n"


def template(name, text):
    return page(f"Template:{name}", text, "<ns>10</ns><id>2</id>")


def dump(*pages, siteinfo="", language="en"):
    root = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" xml:lang="{language}">'
    siteinfo = siteinfo and f"<siteinfo>{siteinfo}</siteinfo>"
    return f"{root}\n{siteinfo}\n{''.join(pages)}</mediawiki>\n".encode()


def run_extract(source, out, language=None, allow_cut_off=False):
    names = (
        "articles",
        "redirects",
        "site.json",
        "skipped.json",
        "counts.json",
        "work",
        "dropped.json",
    )
    params = ExtractParams(language=language, allow_cut_off=allow_cut_off)
    return extract(source, params, Outputs(*(out / name for name in names)))


def rows(out, table="articles"):
    return pq.read_table(out / table).to_pylist()
