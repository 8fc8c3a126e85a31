import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import Graph, Literal, URIRef

from toy_wiki import sentence_about
from wikined.datasets.nif import ITSRDF, NIF
from wikined.datasets.turtle import parse_turtle
from wikined.linking.results import Mention
from wikined.store.errors import InputError

gerbil = pytest.importorskip("wikined.app.server.gerbil")

TEXT = "😀\r\n" + sentence_about("Mercury", "chemistry") + ' "\\\x01 Zzyzx'
MERCURY, UNKNOWN = (3, 10), (len(TEXT) - 5, len(TEXT))
CONTEXT = f"http://example.org/request_0#char=0,{len(TEXT)}"
MENTION = Mention(0, 1, "x", '"São" & Co?', 1, 1, None, None, ())
NAME = "%22São%22_&_Co%3F"


def links(client, spans, **params):
    # json.dumps escapes the emoji as two surrogates, as Java does.
    turtle = f"@prefix nif: <{NIF}> . <{CONTEXT}> a nif:Context; nif:isString {json.dumps(TEXT)} ."
    for start, end in spans:
        turtle += f"""<http://example.org/request_0#char={start},{end}>
            nif:referenceContext <{CONTEXT}>; nif:beginIndex {start}; nif:endIndex {end} ."""
    answer = client.post("/nif", content=turtle, params=params)
    graph = Graph().parse(data=answer.text, format="turtle")
    assert str(graph.value(URIRef(CONTEXT), NIF.isString)) == TEXT
    assert all(0 < one.value <= 1 for one in graph.objects(None, ITSRDF.taConfidence))
    return {
        tuple(int(graph.value(node, index)) for index in (NIF.beginIndex, NIF.endIndex)): str(url)
        for node, url in graph.subject_objects(ITSRDF.taIdentRef)
    }


@pytest.mark.parametrize("spans", [[], [MERCURY, UNKNOWN]])
def test_marked_phrases_or_raw_text_are_linked(client, spans):
    found = links(client, spans)
    assert found.pop(MERCURY) == "https://toy.example.org/wiki/Mercury_(element)"
    assert found == ({UNKNOWN: "http://aksw.org/notInWiki/Zzyzx"} if spans else {})


def test_phrases_of_two_contexts_in_one_document_have_two_names(client):
    contexts = (f"<urn:d#s{n}> a nif:Context; nif:isString {json.dumps(TEXT)} ." for n in (1, 2))
    answer = client.post("/nif", content=f"@prefix nif: <{NIF}> . {' '.join(contexts)}")
    assert len(set(Graph().parse(data=answer.text).subjects(ITSRDF.taIdentRef))) == 2


def test_the_address_can_set_the_threshold(client):
    assert links(client, [MERCURY], threshold=1) == {MERCURY: "http://aksw.org/notInWiki/Mercury"}


@pytest.mark.parametrize(
    ("url", "identifier"),
    [
        (
            "https://en.wikipedia.org/wiki/%22S%C3%A3o%22_%26_Co%3F",
            f"http://dbpedia.org/resource/{NAME}",
        ),
        ("https://simple.wikipedia.org/wiki/AC/DC", "http://dbpedia.org/resource/AC/DC"),
        ("https://de.wikipedia.org/wiki/Bonn", "http://de.dbpedia.org/resource/Bonn"),
        ("https://shop.example/a b> . <c", "https://shop.example/a%20b%3E%20.%20%3Cc"),
        ("on the third shelf", f"urn:wikined:{NAME}"),
        (None, f"urn:wikined:{NAME}"),
    ],
)
def test_every_entity_has_an_address(url, identifier):
    assert addresses(replace(MENTION, url=url)) == {identifier}


def test_the_wikidata_address_is_added():
    mention = replace(MENTION, url="https://en.wikipedia.org/wiki/Bonn", wikidata_id="Q586")
    assert addresses(mention) == {
        "http://dbpedia.org/resource/Bonn",
        "http://www.wikidata.org/entity/Q586",
    }


def addresses(mention):
    class Served:
        def link(self, documents, options):
            return [[mention]]

    answer = gerbil.annotate(Served(), f'<urn:a> <{NIF.isString}> "x" .'.encode(), None)
    return set(map(str, Graph().parse(data=answer).objects(None, ITSRDF.taIdentRef)))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(['"', "'", '"""', "'''"]),
    st.lists(st.sampled_from([*"a\"'\n\r#", r"\n", r"\"", r"\\", r"\u00e9", r"\U0001F600", r"\q"])),
)
def test_strings_are_read_as_rdflib_reads_them(quote, pieces):
    turtle = f"<urn:a> <urn:b> {quote}{''.join(pieces)}{quote} ."
    try:
        expected = set(Graph().parse(data=turtle, format="turtle"))
    except Exception:
        with pytest.raises(InputError):
            parse_turtle(turtle, "a test")
    else:
        assert set(parse_turtle(turtle, "a test")) == expected


def test_a_text_of_a_million_lines_is_read():
    graph = parse_turtle('<urn:a> <urn:b> "' + r"zzq\n" * 1_000_000 + '" .', "a test")
    assert list(graph.objects()) == [Literal("zzq\n" * 1_000_000)]


def test_a_fault_after_a_long_string_is_on_its_line():
    with pytest.raises(InputError, match="line 3"):
        parse_turtle('<urn:a> <urn:b> """1\n2""" .\n<urn:a> <urn:b> "\\q" .', "a test")
