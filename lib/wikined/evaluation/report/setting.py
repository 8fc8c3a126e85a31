"""What a reader must know to judge a figure: the build's size, and how each set was scored."""

from pathlib import Path
from typing import NamedTuple

from wikined.learning.stored_documents import read_documents
from wikined.linking.catalogue.entries import has_entries
from wikined.linking.loader import recipe_of
from wikined.linking.overrides import LABELLED_NAMES
from wikined.linking.ranking.ranker import ranker_part
from wikined.linking.recipe import WIKI_RECIPES
from wikined.store.parts import has_part, open_part

_FEWEST_ARTICLES = 1000


class Corpus(NamedTuple):
    """What a model was learnt from: a wiki's articles, a catalogue's `rows`, or both."""

    site: str
    language: str
    articles: int = 0
    words: int = 0
    entities: int = 0
    rows: int = 0

    @property
    def is_toy(self) -> bool:
        """Whether it is so small that its figures tell of its size, and not of the method."""
        return not self.rows and self.articles < _FEWEST_ARTICLES


class Setting(NamedTuple):
    """How one labelled set was scored. `ranker` names the set that trained the wiki's ranker."""

    ranker: str | None
    has_paper_features: bool = False
    has_labelled_names: bool = False
    has_lists: bool = False  # of candidates
    is_held_out: bool = False


def read_corpus(model: Path) -> Corpus:
    """From what the model's parts record."""
    catalogue = open_part(model, "entries").facts if has_entries(model) else {}
    rows = catalogue.get("entries", 0)
    if not has_part(model, "entities"):
        return Corpus("catalogue", catalogue["language"], rows=rows)
    facts, words = open_part(model, "entities").facts, open_part(model, "words").facts
    site = facts["site"]["name"] or "knowledge base"
    return Corpus(
        site=f"catalogue on {site}" if rows else site,
        language=facts["site"]["language"],
        articles=sum(facts["pages"].values()),
        words=words["tokens"],
        entities=facts["entities"],
        rows=rows,
    )


def read_setting(model: Path, name: str, stored_documents: Path) -> Setting:
    """From the set's stored ranker and the documents that were scored."""
    documents = read_documents(stored_documents, "dev", "test")
    setting = Setting(
        ranker=None,
        has_lists=any(document.candidates is not None for document in documents),
        is_held_out=any(document.own_names is not None for document in documents),
    )
    if not has_part(model, "entities"):
        return setting
    ranker = ranker_part(model, name)
    return setting._replace(
        ranker=ranker.folder.name,
        has_paper_features=recipe_of(ranker).features == WIKI_RECIPES["paper"].features,
        has_labelled_names=(ranker.folder / LABELLED_NAMES).is_dir(),
    )
