"""Answering in NIF, the format in which the GERBIL benchmark calls a linker."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from rdflib import XSD, BNode
from rdflib.term import Node

from wikined.app.server.limits import check_documents, check_spans
from wikined.app.server.messages import Document, LinkOptions
from wikined.app.server.served import ServedModel
from wikined.datasets.nif import ITSRDF, NIF, contexts, marked_phrases
from wikined.datasets.turtle import parse_turtle
from wikined.linking.results import Mention
from wikined.store.errors import InputError
from wikined.store.textfile import decode
from wikined.wiki.addresses import title_from_url

_SOURCE = "the request"
_PREFIXES = f"@prefix nif: <{NIF}> .\n@prefix itsrdf: <{ITSRDF}> .\n@prefix xsd: <{XSD}> .\n"
_NOT_IN_AN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`\ud800-\udfff]')
_NOT_IN_A_DBPEDIA_NAME = re.compile(r'["#%<>?\[\\\]^`{|}\x00-\x1f]')
_WIKIPEDIA = re.compile(r"https?://([a-z-]+)\.(?:m\.)?wikipedia\.org/")
_ABSOLUTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:\S")
# Simple English has no DBpedia of its own, and mostly the titles of the English Wikipedia.
_IN_THE_MAIN_DBPEDIA = ("en", "simple")

_literal = partial(json.dumps, ensure_ascii=False)  # Turtle has all the escapes that this writes


def annotate(served: ServedModel, body: bytes, options: LinkOptions) -> str:
    """Each context of the request, with a phrase for each of its mentions, as Turtle.

    It is written directly: rdflib would take many times as long as the linking.
    """
    request = parse_turtle(decode(body, _SOURCE), _SOURCE)
    texts = dict(contexts(request))
    if not texts:
        raise InputError(f"{_SOURCE} has no context with a nif:isString")
    check_documents(len(texts))
    marked = {one: marked_phrases(request, one, text, _SOURCE) for one, text in texts.items()}
    # The answer repeats a span's text for each phrase that marks it.
    repeated = (span for spans in marked.values() for span in spans for _ in spans[span])
    check_spans(repeated, max(map(len, texts.values())))
    documents = [
        Document(text=text, spans=list(marked[one]) or None) for one, text in texts.items()
    ]

    statements = [_PREFIXES]
    documents_named = Counter(str(context).partition("#")[0] for context in texts)
    for (context, text), mentions in zip(
        texts.items(), served.link(documents, options), strict=True
    ):
        name = _term(context)
        statements.append(_string(name, "Context", 0, len(text), f"nif:isString {_literal(text)}"))
        document = str(context).partition("#")[0]
        # Contexts of one document each count from 0, and their phrases must not share a name.
        prefix = f"{document}#" if documents_named[document] == 1 else f"{context}&"
        for mention in mentions:
            start, end = mention.start, mention.end
            given = marked[context].get((start, end))
            for phrase in map(_term, given) if given else [f"<{prefix}char={start},{end}>"]:
                statements.append(_string(phrase, "Phrase", start, end, *_facts(mention, name)))
    return "\n".join(statements)


def _term(node: Node) -> str:
    if isinstance(node, BNode):
        return node.n3()
    if _NOT_IN_AN_IRI.search(str(node)):
        raise InputError(f"{_SOURCE}: {str(node)!r} is not a valid IRI")
    return f"<{node}>"


def _string(name: str, kind: str, start: int, end: int, *facts: str) -> str:
    lines = [
        f"{name} a nif:{kind}, nif:RFC5147String, nif:String",
        f'nif:beginIndex "{start}"^^xsd:nonNegativeInteger',
        f'nif:endIndex "{end}"^^xsd:nonNegativeInteger',
        *facts,
    ]
    return " ;\n    ".join(lines) + " .\n"


def _facts(mention: Mention, context: str) -> Iterator[str]:
    yield f"nif:referenceContext {context}"
    yield f"nif:anchorOf {_literal(mention.text)}"
    yield f"itsrdf:taIdentRef <{_identifier(mention)}>"
    if mention.wikidata_id:  # GERBIL takes all of a phrase's addresses for one entity
        yield f"itsrdf:taIdentRef <http://www.wikidata.org/entity/{quote(mention.wikidata_id)}>"
    if mention.entity is not None:
        yield f'itsrdf:taConfidence "{mention.confidence!r}"^^xsd:double'


def _identifier(mention: Mention) -> str:
    """GERBIL's data sets name Wikipedia's entities as DBpedia does, and others as notInWiki."""
    if mention.entity is None:
        return "http://aksw.org/notInWiki/" + quote(mention.text, safe="")
    url = (mention.url or "").strip()
    if (wikipedia := _WIKIPEDIA.match(url)) and (title := title_from_url(url)):
        language = "" if wikipedia[1] in _IN_THE_MAIN_DBPEDIA else f"{wikipedia[1]}."
        return f"http://{language}dbpedia.org/resource/{_as_in_dbpedia(title)}"
    if _ABSOLUTE.match(url):
        return _escaped(_NOT_IN_AN_IRI, url)
    return f"urn:wikined:{_as_in_dbpedia(mention.entity)}"


def _as_in_dbpedia(title: str) -> str:
    return _escaped(_NOT_IN_A_DBPEDIA_NAME, title).replace(" ", "_")


def _escaped(characters: re.Pattern[str], text: str) -> str:
    return characters.sub(lambda match: quote(match[0]), text)
