"""The questions that a frozen model is asked, and a count of what it answers well.

They use only the public interface of the first release, so that every release can be asked.
"""

import json
import re
from collections import Counter

from command import wikined
from toy_wiki import NOUNS, SENSES, context, sentence_about
from wikined import Embeddings, Entity, Linker

# Brackets mark the spans, and the list has their gold. Each text is also linked without spans.
WIKI_QUESTIONS = {
    **{
        sentence_about(f"[{name}]", topic): [title]
        for name, titles in SENSES.items()
        for topic, title in titles.items()
    },
    f"[Marie Curie] has 12 [quicksilver] acids. {context('chemistry')} [Curie] left [Sulfur].": [
        *("Marie Curie", "Mercury (element)", "Marie Curie", "Sulfur")
    ],
    "[SAO TOME] has a [jaguar], a [Python] and [Eagles] by [the Amazon River].\n\n[Ocelots] too.": [
        *("São Tomé", "Jaguar (animal)", "Python (snake)", "Eagles (birds)", "Amazon River"),
        "Ocelot",
    ],
    "[AC/DC], [R.E.M.] and [Heroes] met [Smith and Sons] on [Route 66] in a [Saturn].": [
        *("AC/DC", "R.E.M.", '"Heroes" (album)', "Smith & Sons", "Route 66", "Saturn Motors")
    ],
    "[St. Elmo Observatory] ([SEO]) saw [Halleys Comet], [Marie Curi] and [Qwzx Plomb].": [
        *("St. Elmo Observatory", "St. Elmo Observatory", "Halley's Comet", "Marie Curie", None)
    ],
}
# For the catalogue in freeze.py. Only labels tell "Bertha", and only `text` tells the Orlas apart.
CATALOGUE_QUESTIONS = {
    "Ask [Orla Fenwick] about the payroll and the invoices.": ["e-1"],
    "Ask [Orla Fenwick] about the backups and the cables.": ["e-2"],
    "We moved [db-prod-01] and [Bertha] to the [Thames Office].": ["s-1", "s-2", "o-1"],
    "Two [Quillmere Travel Adapters] came from [RDG], says [Qwzx Plomb].": ["p-1", "o-1", None],
    "They sell the [Quilmere Travel Adapter] as the [Globeplug].": ["p-1", "p-1"],
}
TEXTS = list(WIKI_QUESTIONS)
LISTED = ["Mercury (planet)", "Quicksilver", ("Unheard (metal)", 3), "水星（惑星）"]
_DETAILS = ("page_id", "url", "wikidata_id", "type", "description")


def examine(model):
    """What `wikined info` says of a model, and counts of which more is better."""
    info = json.loads(wikined("info", "--model", model, "--json").stdout)
    has_wiki = "wikipedia" in info["rankers"]
    questions = dict(WIKI_QUESTIONS) if has_wiki else {}
    if info.get("entries"):
        questions |= CATALOGUE_QUESTIONS
    scores = {}
    for ranker in info["rankers"] or [None]:
        linker = Linker(model, ranker=ranker) if ranker else Linker(model)
        counts = Counter()
        for marked, gold in questions.items():
            counts.update(_score(linker, marked, gold))
        scores[ranker or "default"] = dict(counts)
    if has_wiki:
        scores["vectors"] = {"near their topic": _senses_near_their_topic(Embeddings(model))}
    return {"info": info, "scores": scores}


def _score(linker, marked, gold):
    text = re.sub(r"[\[\]]", "", marked)
    marks = enumerate(re.finditer(r"\[.*?\]", marked))
    spans = [(mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in marks]

    def is_right(mention):
        return any(
            start < mention.end and mention.start < end and _answer(mention) == wanted
            for (start, end), wanted in zip(spans, gold, strict=True)
        )

    given = [mention for mention in linker.link(text, spans) if is_right(mention)]
    found = [mention for mention in linker.link(text) if mention.entity]
    return {
        "right with given spans": len(given),
        "right less wrong in raw text": sum(1 if is_right(mention) else -1 for mention in found),
        "explained": sum(bool(linker.explain(text, span, spans).features) for span in spans),
        **{
            f"right with a {detail}": sum(bool(getattr(mention, detail, None)) for mention in given)
            for detail in _DETAILS
        },
    }


def _answer(mention):
    return getattr(mention, "entity_id", None) or mention.entity


def _senses_near_their_topic(embeddings):
    def nearest_topic(title):
        vector = embeddings.vector(Entity(title))
        return max(NOUNS, key=lambda topic: sum(map(embeddings.vector, NOUNS[topic])) @ vector)

    return sum(
        nearest_topic(title) == topic
        for titles in SENSES.values()
        for topic, title in titles.items()
    )
