"""Dump files: formats, schemas, damage, and sharing one file among workers."""

import bz2
import gzip
import json
import random
from itertools import pairwise

import pytest
from made_dumps import dump, page, rows, run_extract

from wikined.store.errors import InputError
from wikined.wiki.dump import files
from wikined.wiki.dump.bzip2_blocks import read_blocks
from wikined.wiki.dump.page_splitter import split_pages
from wikined.wiki.params import ExtractParams
from wikined.wiki.site import Site
from wikined.wiki.sources import check_dump, source_files

TEXTS = [random.Random(number).randbytes(3000).hex() for number in range(60)]
XML = dump(*(page(f"P{number}", text) for number, text in enumerate(TEXTS)))
PACKERS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "bzip2": lambda data: bz2.compress(data, 1),
    "multistream": lambda data: b"".join(
        bz2.compress(data[start : start + 130_000], 1) for start in range(0, len(data), 130_000)
    ),
}


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setenv("WIKINED_THREADS", "1")


@pytest.fixture
def extracted(tmp_path):
    def run(data, **params):
        (tmp_path / "dump").write_bytes(data)
        run_extract(tmp_path / "dump", tmp_path, **params)
        return {row["title"]: row["text"] for row in rows(tmp_path)}

    return run


@pytest.mark.parametrize("packer", PACKERS)
def test_shards_hold_every_page_once_and_in_order(packer, extracted, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SHARD_BYTES", 50_000)
    extracted(PACKERS[packer](XML))
    assert [row["text"] for row in rows(tmp_path)] == TEXTS
    assert len(list((tmp_path / "articles").iterdir())) > 5


def test_a_split_at_any_byte_loses_and_repeats_nothing():
    xml = dump(page("A", "a"), page("B", "b" * 300), page("C", "c"))
    whole = list(split_pages([(0, xml)]))
    assert len(whole) == 3
    for cut in range(1, len(xml)):
        chunks = [(start, xml[start:end]) for start, end in pairwise([0, cut, cut + 3, len(xml)])]
        assert [*split_pages(chunks, cut), *split_pages(chunks[1:])] == whole


def test_a_flipped_bit_in_bzip2_never_changes_the_content_unnoticed(tmp_path):
    content = XML[:900]
    packed = b"".join(bz2.compress(content[start : start + 300]) for start in (0, 300, 600))
    for position in range(len(packed)):
        damaged = bytearray(packed)
        damaged[position] ^= 1 << position % 8
        (tmp_path / "dump").write_bytes(damaged)
        try:
            read = b"".join(data for _, data in read_blocks(tmp_path / "dump", 0))
        except InputError:
            continue
        # Without its end mark the last block is lost, and the dump is refused as cut off.
        assert read == content or (read == content[:600] and position >= len(packed) - 11)


@pytest.mark.parametrize("packer", PACKERS)
def test_a_cut_off_dump_is_refused_unless_allowed(packer, extracted, tmp_path):
    packed = PACKERS[packer](XML)
    cut = packed[: len(packed) * 2 // 3]
    with pytest.raises(InputError, match=r"cut off.*allow_cut_off"):
        extracted(cut)
    if packer != "gzip":
        with pytest.raises(InputError, match="cut off"):
            check_dump(tmp_path / "dump", ExtractParams(language=None, allow_cut_off=False))
    texts = list(extracted(cut, allow_cut_off=True).values())
    assert len(texts) > 25
    assert texts == TEXTS[: len(texts)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html>Not found", "web page"),
        (b"7z\xbc\xaf'", "unpack"),
        (gzip.compress(b"-- MySQL dump"), "SQL"),
        (gzip.compress(XML)[:-8] + bytes(8), "damaged"),
        (XML.decode().encode("utf-16"), "UTF-8"),
        (dump(page("Talk:A", "a", "<ns>1</ns>")), "no articles"),
        (dump(page("A", "").replace("<text>", '<text id="4" bytes="9">')), "stub"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_files_are_refused_with_their_cause(data, cause, extracted):
    with pytest.raises(InputError, match=cause):
        extracted(data)


def test_an_old_schema_with_local_names(extracted, tmp_path):
    siteinfo = (
        "<sitename>W</sitename><base>https://w.example/index.php?title=Start</base>"
        '<case>case-sensitive</case><namespaces><namespace key="1">Diskussion</namespace>'
        "</namespaces>"
    )
    pages = {"a: b": "#siehe [[c]]", "Diskussion:a": "x", "d": "#WEITERLEITUNG [[e_f#g]]"}
    xml = [page(title, text, head="") for title, text in pages.items()]
    xml.append(page("h", "#UNBEKANNT: [[i]]", head="<redirect />"))
    assert extracted(dump(*xml, siteinfo=siteinfo, language="de")) == {"a: b": "siehe c"}
    assert [tuple(row.values()) for row in rows(tmp_path, "redirects")] == [
        ("d", "e f"),
        ("h", "i"),
    ]
    site = Site.from_json(json.loads((tmp_path / "site.json").read_text()))
    assert site == Site("de", "W", True, "https://w.example/index.php?title=")
    assert site.url('"A" & B?') == "https://w.example/index.php?title=%22A%22_%26_B%3F"


def test_the_language_parameter_overrides_the_header(extracted, tmp_path):
    extracted(dump(page("A", "[[Fu]]ß")), language="de")
    assert rows(tmp_path)[0]["links"] == [{"start": 0, "end": 3, "target": "Fu"}]


def test_prefixed_tags_a_byte_order_mark_and_crlf(extracted):
    xml = dump(page("A", "a\n* b")).replace(b"<", b"<m:").replace(b"<m:/", b"</m:")
    xml = b"\xef\xbb\xbf" + xml.replace(b"xmlns", b"xmlns:m").replace(b"\n", b"\r\n")
    assert extracted(xml) == {"A": "a\nb"}


def test_the_newest_revision_counts_wherever_it_stands(extracted):
    revisions = "".join(
        f"<revision><timestamp>{year}-01-01T00:00:00Z</timestamp><text>In {year}</text></revision>"
        for year in (2004, 2020, 2011)
    )
    assert extracted(dump(f"<page><title>A</title>{revisions}</page>")) == {"A": "In 2020"}


def test_bad_pages_are_skipped_counted_and_named(extracted, tmp_path):
    pages = [
        page("Deep & dark", "{{a|" * 200),
        page("Long", "a" * 4_000_001),
        page("Broken", "x").replace(">x<", ">&nope;<"),
        page("Open", "x").replace("</page>", ""),
        page("Lost", "").replace("<text>", '<text id="4" bytes="9">'),
        page("Hidden", "").replace("<text>", '<text deleted="deleted">'),
        page("Blank", "").replace("<text>", '<text bytes="0">'),
        page("Good", "Fine."),
    ]
    assert extracted(dump(*pages)) == {"Good": "Fine."}
    skipped = json.loads((tmp_path / "skipped.json").read_text())
    titles = ["Broken", "Deep & dark", "Hidden", "Long", "Lost", "Open"]
    assert sorted(entry["title"] for entry in skipped) == titles
    assert json.loads((tmp_path / "counts.json").read_text())["skipped"] == 6


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("page_props.sql", ["B"]),
        ("xwiki-20260101-page_props.sql.gz", ["B"]),
        ("ywiki-latest-page_props.sql", []),
    ],
)
def test_page_props_beside_a_dump_marks_disambiguation_pages(name, marked, tmp_path):
    folder = tmp_path / "dump"
    folder.mkdir()
    pages = [page(title, "Text.", f"<ns>0</ns><id>{ord(title)}</id>") for title in "AB"]
    (folder / "dump.xml").write_bytes(dump(*pages, siteinfo="<dbname>xwiki</dbname>"))
    values = "(65,'wikibase_item','Q1',NULL),(66,'disambiguation','',NULL)"
    (folder / name).write_text(f"INSERT INTO `page_props` VALUES {values};\n")
    run_extract(folder, tmp_path)
    assert [row["title"] for row in rows(tmp_path) if row["disambiguation"]] == marked


def test_a_folder_of_links_in_natural_order(tmp_path):
    (tmp_path / "real").write_bytes(XML)
    folder = tmp_path / "dumps"
    folder.mkdir()
    others = [".hidden", "SHA256SUMS", "w-sha1sums.txt", "w-multistream-index1.txt-p1p9.bz2"]
    for name in ["w10.xml", "w2.xml", "dumpstatus.json", "w-page_props.sql.gz", *others]:
        (folder / name).symlink_to(tmp_path / "real")
    assert [path.name for path in source_files(folder)] == ["w2.xml", "w10.xml"]
    (tmp_path / "real").unlink()
    with pytest.raises(InputError, match="no file"):
        source_files(folder)


def test_files_of_two_wikis_are_refused(tmp_path):
    for name in ("dewiki", "frwiki"):
        (tmp_path / name).write_bytes(dump(page("A", "a"), siteinfo=f"<dbname>{name}</dbname>"))
    with pytest.raises(InputError, match="different wikis"):
        run_extract(tmp_path, tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "articles"),
    [
        ("ltgwiki-complete.xml.bz2", 903),
        ("elwikivoyage.xml.bz2", 1310),
        ("frwiki-history.xml", 2),
        ("schema-0.4.xml", 20),
        ("dewiki-two-pages.xml.bz2", 2),
    ],
)
def test_real_dumps(name, articles, outside_data, tmp_path):
    counts = run_extract(outside_data / "dumps" / name, tmp_path)
    assert (counts["articles"], counts["skipped"]) == (articles, 0)


def test_real_dumps_that_are_refused(outside_data, tmp_path):
    with pytest.raises(InputError, match="stub dump"):
        run_extract(outside_data / "dumps/stubs-without-text.xml.gz", tmp_path)
    with pytest.raises(InputError, match="no articles with text"):  # its one article is blank
        run_extract(outside_data / "dumps/aawiki-all-namespaces.xml.bz2", tmp_path)
    japanese = outside_data / "dumps/jawiki-cut-off.xml.bz2"
    with pytest.raises(InputError, match="cut off"):
        run_extract(japanese, tmp_path)
    assert run_extract(japanese, tmp_path, allow_cut_off=True)["links"] > 10_000


def test_a_page_may_name_itself_by_the_magic_word(extracted):
    assert extracted(dump(page("Oak", "{{PAGENAME}} is a tree."))) == {"Oak": "Oak is a tree."}
