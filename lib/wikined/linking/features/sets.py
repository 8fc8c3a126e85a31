"""The two feature sets. Training and linking both get their features here."""

from collections.abc import Mapping

import numpy as np

from wikined.linking.features import names, paper, wording
from wikined.linking.features.coherence import Company
from wikined.linking.features.space import Space
from wikined.linking.passage import Columns, Passage
from wikined.store.arrays import Array

# Trees cannot compare one row with another, so these also come as a distance from the best.
_RELATIVE = frozenset(
    {
        "prior",
        "link_share",
        "context",
        "document_fit",
        "near_fit",
        "close_fit",
        "keyword_fit",
        "surface_fit",
        "other_words_document_fit",
        "other_words_near_fit",
        "other_words_in_text",
        "company_fit",
        "company_near_fit",
        "company_best_fit",
        "shared_links",
        "shared_links_near",
        "shared_links_best",
        "named_elsewhere",
        "title_company",
    }
)


class PaperFeatures:
    """The paper's features of one passage, by the groups of its feature study (Table 4)."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage

    def fixed(self) -> dict[str, Columns]:
        """The features that both steps share."""
        passage = self.passage
        return {
            "base": paper.base(passage),
            "string": paper.string(passage),
            "context": paper.context(passage),
        }

    def coherence(self, scores: Array | None) -> Columns:
        """The features that depend on the other mentions; `scores` are those of step one."""
        return paper.coherence(self.passage, scores)


class ExtendedFeatures(PaperFeatures):
    """More evidence from names, titles, nearby words and links."""

    def __init__(self, passage: Passage) -> None:
        super().__init__(passage)
        self._space = Space(passage)
        self._company = Company(self._space)

    def fixed(self) -> dict[str, Columns]:
        passage, space = self.passage, self._space
        groups = {
            "base": paper.base(passage),
            "string": paper.string(passage),
            "names": names.names(space),
            "fuller names": names.fuller_names(passage),
            "context": wording.nearby_words(space),
            "title words": wording.title_words(space),
            "layout": wording.layout(space),
        }
        return {name: self._with_gaps(columns) for name, columns in groups.items()}

    def coherence(self, scores: Array | None) -> Columns:
        passage = self.passage
        if scores is None:
            weights = passage.prior + 0.1 * (passage.links + 1) / passage.groups.total(
                passage.links + 1
            )
            belief = weights / passage.groups.total(weights)
        else:
            belief = passage.groups.softmax(scores)
        return self._with_gaps(self._company.columns(belief))

    def _with_gaps(self, columns: Columns) -> Columns:
        best = self.passage.groups.best
        return columns | {
            f"{name}_gap": best(values) - values
            for name, values in columns.items()
            if name in _RELATIVE
        }


FEATURE_SETS = {"paper": PaperFeatures, "extended": ExtendedFeatures}


def joined(groups: Mapping[str, Columns]) -> Columns:
    """The columns of all groups."""
    return {name: values for columns in groups.values() for name, values in columns.items()}


def as_matrix(columns: Columns, order: list[str]) -> Array:
    """The named columns side by side."""
    return np.stack([columns[name] for name in order], axis=1, dtype=np.float32, casting="unsafe")
