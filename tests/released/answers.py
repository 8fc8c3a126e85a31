"""The questions that a frozen model is asked, all through the public interface."""

import re
from dataclasses import asdict

from toy_wiki import SENSES, context, sentence_about
from wikined import Embeddings, Entity, Linker

# Brackets mark the spans that are given. The same text is also linked without them.
TEXTS = [
    *(sentence_about(f"[{name}]", topic) for name in ("Mercury", "Rust") for topic in SENSES[name]),
    f"[Marie Curie] has 12 [quicksilver] acids. {context('chemistry')} [Curie] left [Sulfur].",
    "[SAO TOME] has a [jaguar], a [Python] and [Eagles] by [the Amazon River].\n\n[Ocelots] too.",
    "[AC/DC], [R.E.M.] and [Heroes] met [Smith and Sons] on [Route 66] in a [Saturn].",
    "[St. Elmo Observatory] ([SEO]) saw [Halleys Comet], [Marie Curi] and [Qwzx Plomb].",
]
LISTED = ["Mercury (planet)", "Quicksilver", ("Unheard (metal)", 3), "水星（惑星）"]


def answers(model, ranker):
    """Yield the links of each text, with the values of the features, then some neighbours."""
    linker = Linker(model, ranker=ranker)
    for marked in TEXTS:
        text = re.sub(r"[\[\]]", "", marked)
        marks = enumerate(re.finditer(r"\[.*?\]", marked))
        spans = [(mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in marks]
        explanations = [linker.explain(text, span, spans) for span in spans]
        yield {
            "ranker": ranker,
            "text": text,
            "found": _plain(linker.link(text)),
            "given": _plain(linker.link(text, spans)),
            "listed": _plain(linker.link(text, spans[:1], candidates=[LISTED])),
            "scores": [one.score for one in explanations],
            "features": [{f.feature: f.value for f in one.features} for one in explanations],
        }
    embeddings = Embeddings(model)
    yield {
        "words": _plain(embeddings.nearest_words(Entity("Venus"), 3)),
        "entities": _plain(embeddings.nearest_entities("guitar", 3)),
    }


def _plain(results):
    return [asdict(result) for result in results]
