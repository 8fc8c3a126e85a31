"""Wikidata ids from SQL."""

import gzip

import pytest

from wikined.store.errors import InputError
from wikined.wiki.dump import files, page_props

ROWS = (
    rf"({page},'note','(1,\'wikibase_item\',\'Q9\')',NULL),"
    f"({page},'wikibase_item','Q{7 * page}',NULL)"
    for page in range(1, 200)
)
SQL = f"INSERT INTO `page_props` VALUES {','.join(ROWS)};\n-- Dump completed on a day\n".encode()


def read(path, data):
    path.write_bytes(data)
    batches = page_props.read_wikidata_ids(path)
    return [pair for pages, items in batches for pair in zip(pages, items, strict=True)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_rows_that_span_batches(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_CHUNK_BYTES", 61)
    monkeypatch.setattr(page_props, "_BATCH_BYTES", 200)
    assert read(tmp_path / "props", pack(SQL)) == [(page, 7 * page) for page in range(1, 200)]


def test_wrong_and_cut_off_files(tmp_path):
    with pytest.raises(InputError, match="not a page_props dump"):
        read(tmp_path / "props", SQL.replace(b"page_props", b"redirect"))
    with pytest.raises(InputError, match="cut off"):
        read(tmp_path / "props", gzip.compress(SQL)[:900])
