"""The fields of a match that are features as they stand."""

from wikined.linking.catalogue.batch import CatalogueBatch
from wikined.linking.ranking.features import Features
from wikined.store.arrays import Array

FEATURES = Features(usual_set="catalogue")


def _declare(name: str, group: str, meaning: str, field: str = "", gap: bool = False) -> None:
    def compute(batch: CatalogueBatch) -> Array:
        return batch.matches[field or name]

    compute.__name__, compute.__doc__ = name, meaning
    FEATURES.declare(group, gap=gap)(compute)


_declare(
    "labels_of_name",
    "base",
    "How many labelled mentions with these words mean the entry.",
    "labels",
)
_declare(
    "name_similarity",
    "string",
    "How like the mention the entry's nearest name is, by letters and by words.",
    "similarity",
    gap=True,
)
_declare(
    "title_similarity",
    "string",
    "How like the mention the entry's title is; 0 if it is not among the nearest names.",
    gap=True,
)
_declare(
    "trigram_cosine",
    "string",
    "The cosine between the trigrams of the mention and of the nearest name.",
    gap=True,
)
_declare(
    "name_vector_cosine",
    "names",
    "The cosine between the word vectors of the mention and of the nearest name.",
    "vector_cosine",
    gap=True,
)
_declare(
    "mention_covered",
    "names",
    "The share of the mention's words that the nearest name has; rare words count more.",
    gap=True,
)
_declare(
    "mention_covered_by_any",
    "names",
    "The share of the mention's words that any of the entry's near names has.",
    "covered_by_any",
    gap=True,
)
_declare(
    "name_covered",
    "names",
    "The share of the nearest name's words that the mention has; rare words count more.",
    gap=True,
)
_declare(
    "last_word_covered",
    "names",
    "How well the nearest name has the mention's last word.",
    "head_covered",
)
_declare(
    "numbers_differ",
    "names",
    "Whether the mention and the nearest name disagree in a number, code, sign or given name.",
    "disagrees",
)
_declare(
    "mention_left",
    "names",
    "The share of the mention's words that the nearest name lacks, even in short.",
    gap=True,
)
_declare(
    "name_left",
    "names",
    "The share of the nearest name's words that the mention lacks, even in short.",
    gap=True,
)
_declare("siblings", "names", "How many other entries have just the same words of the mention.")
_declare(
    "mention_telling_left",
    "names",
    "How often the mention's words that the name lacks tell entries apart.",
)
_declare(
    "name_telling_left",
    "names",
    "How often the name's words that the mention lacks tell entries apart.",
)
_declare("name_first_left", "names", "How far the mention lacks the nearest name's first word.")
_declare("mention_terms_left", "names", "How many of the mention's words the nearest name lacks.")
_declare("name_terms_left", "names", "How many of the nearest name's words the mention lacks.")
_declare(
    "jaro_winkler",
    "string",
    "How alike the mention and the nearest name are letter by letter, above all at the start.",
    gap=True,
)
_declare(
    "left_to_rival",
    "names",
    "The share of the mention's words that this entry lacks and a rival has.",
)
_declare(
    "mention_marks_left",
    "names",
    "How many of the mention's numbers, codes and signs the nearest name lacks.",
)
_declare(
    "name_marks_left",
    "names",
    "How many of the nearest name's numbers, codes and signs the mention lacks.",
)
_declare(
    "lookalike",
    "names",
    "How alike two words are of which only the mention has one, and only the name the other.",
)
_declare("is_reordered", "names", "Whether the mention has the name's words in another order.")
_declare("slips", "names", "How many of the mention's words were read as slips of spelling.")
_declare("mention_words", "names", "The mention's length in words.", "mention_terms")
_declare(
    "name_source",
    "names",
    "Whether the nearest name is the title (0), an alias (1) or a labelled mention (2).",
    "source",
)
