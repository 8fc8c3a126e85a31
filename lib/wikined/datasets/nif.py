"""NIF in Turtle, as data sets are published in it and as GERBIL sends it."""

import re
from pathlib import Path

from rdflib import OWL, Graph, Namespace
from rdflib.term import Node

from wikined.datasets.offsets import nearest_occurrence
from wikined.datasets.turtle import parse_turtle
from wikined.linking.documents import Document, Span
from wikined.store.errors import InputError
from wikined.store.records import OnFault, refuse
from wikined.store.textfile import read_text
from wikined.wiki.addresses import title_from_url

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITSRDF = Namespace("http://www.w3.org/2005/11/its/rdf#")


def read_nif(path: Path, split: str, on_bad_mention: OnFault) -> list[Document]:
    """One labelled document for each context that has a text."""
    graph = parse_turtle(read_text(path), path)
    documents = []
    for context, text in contexts(graph):
        phrases = _at_anchors(
            graph, marked_phrases(graph, context, text, path, on_bad_mention), text
        )
        entities = [_entity(graph, nodes) for nodes in phrases.values()]
        documents.append(Document(str(context), text, list(phrases), entities, split=split))
    return documents


def contexts(graph: Graph) -> list[tuple[Node, str]]:
    """Each context that has a text, with that text, by name."""
    texts = {context: str(text) for context, text in graph.subject_objects(NIF.isString)}
    return [(context, _join_surrogates(texts[context])) for context in sorted(texts, key=str)]


def marked_phrases(
    graph: Graph, context: Node, text: str, source: object, on_fault: OnFault = refuse
) -> dict[Span, list[Node]]:
    """The marked spans of a context, in order, each with the nodes that mark it."""
    phrases: dict[Span, list[Node]] = {}
    for node in sorted(graph.subjects(NIF.referenceContext, context), key=str):
        is_structure = any((node, None, NIF[kind]) in graph for kind in ("Sentence", "Paragraph"))
        if node == context or is_structure:
            continue
        try:
            phrases.setdefault(_span(graph, node, len(text)), []).append(node)
        except InputError as error:
            on_fault(InputError(f"{source}: <{node}> {error}"))
    return dict(sorted(phrases.items()))


def _span(graph: Graph, node: Node, length: int) -> Span:
    offsets = [str(graph.value(node, index)) for index in (NIF.beginIndex, NIF.endIndex)]
    if not all(re.fullmatch(r"[0-9]{1,12}", offset) for offset in offsets):
        raise InputError("needs whole numbers as beginIndex and endIndex")
    start, end = map(int, offsets)
    if not start < end <= length:
        raise InputError(
            f"marks [{start}, {end}], which is empty or outside its text of {length} code points"
        )
    return start, end


def _at_anchors(graph: Graph, phrases: dict[Span, list[Node]], text: str) -> dict[Span, list[Node]]:
    """Move each phrase to its `anchorOf`. One whose anchor is not in the text keeps its offsets."""
    mended: dict[Span, list[Node]] = {}
    for span, nodes in phrases.items():
        for node in nodes:
            anchor = _join_surrogates(str(graph.value(node, NIF.anchorOf) or "")).strip()
            found = nearest_occurrence(text, anchor, span[0]) if anchor else None
            mended.setdefault(found or span, []).append(node)
    return dict(sorted(mended.items()))


def _join_surrogates(text: str) -> str:
    """Java programs escape a character beyond U+FFFF as two."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _entity(graph: Graph, nodes: list[Node]) -> str | None:
    """The title that a span refers to, directly or through owl:sameAs. English comes first."""
    direct = [target for node in nodes for target in graph.objects(node, ITSRDF.taIdentRef)]
    same = [other for target in direct for other in graph.objects(target, OWL.sameAs)]
    for targets in (direct, same):
        urls = sorted(map(str, targets), key=lambda u: (not re.search(r"//(en\.|dbpedia)", u), u))
        for url in urls:
            if "notInWiki" not in url and (title := title_from_url(_join_surrogates(url))):
                return title
    return None
