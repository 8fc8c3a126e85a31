"""What a reader must know to judge a figure: the build's size, and how each set was scored."""

from pathlib import Path
from typing import NamedTuple

from wikined.learning.stored_documents import read_documents
from wikined.linking.loader import recipe_of
from wikined.linking.overrides import LABELLED_NAMES
from wikined.linking.ranking.ranker import ranker_part
from wikined.linking.recipe import WIKI_RECIPES
from wikined.store.parts import open_part

_FEWEST_ARTICLES = 1000


class Corpus(NamedTuple):
    """What a model was learnt from."""

    site: str
    language: str
    articles: int
    words: int
    entities: int

    @property
    def is_toy(self) -> bool:
        """Whether it is so small that its figures tell of its size, and not of the method."""
        return self.articles < _FEWEST_ARTICLES


class Setting(NamedTuple):
    """How one labelled set was scored. `ranker` is the name of the set that trained its ranker."""

    ranker: str
    has_paper_features: bool = False
    has_labelled_names: bool = False
    has_lists: bool = False  # of candidates
    is_held_out: bool = False


def read_corpus(model: Path) -> Corpus:
    """From what the model's parts record."""
    facts, words = open_part(model, "entities").facts, open_part(model, "words").facts
    return Corpus(
        site=facts["site"]["name"] or "knowledge base",
        language=facts["site"]["language"],
        articles=sum(facts["pages"].values()),
        words=words["tokens"],
        entities=facts["entities"],
    )


def read_setting(model: Path, name: str, stored_documents: Path) -> Setting:
    """From the set's stored ranker and the documents that were scored."""
    ranker = ranker_part(model, name)
    documents = read_documents(stored_documents, "dev", "test")
    return Setting(
        ranker=ranker.folder.name,
        has_paper_features=recipe_of(ranker).features == WIKI_RECIPES["paper"].features,
        has_labelled_names=(ranker.folder / LABELLED_NAMES).is_dir(),
        has_lists=any(document.candidates is not None for document in documents),
        is_held_out=any(document.own_names is not None for document in documents),
    )
