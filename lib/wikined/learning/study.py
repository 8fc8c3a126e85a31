"""The rankers of the feature study (Table 4): one for each group of features that is added."""

from collections.abc import Iterator

from wikined.learning.boosting import fit_step
from wikined.learning.feature_table import FeatureTable
from wikined.learning.rank_params import RankParams
from wikined.linking.backend import Backend
from wikined.linking.batch import Batch
from wikined.linking.ranking.features import GROUPS, STEPWISE
from wikined.linking.ranking.losses import Scorer
from wikined.linking.ranking.ranker import Ranker, Ranking
from wikined.store.arrays import Array
from wikined.store.parts import Part

WHOLE_RANKER = "two-step"


class OneStepRanker(Ranker):
    """Stands in for a stored ranker, and scores once. Its confidence is not calibrated."""

    def __init__(self, part: Part, backend: Backend, scorer: Scorer) -> None:
        super().__init__(part, backend)
        self._scorer = scorer

    def rank(self, batch: Batch) -> Ranking:
        """Score every row by the features that these trees know."""
        rows = self.features.rows(batch, list(self._scorer.columns))
        scores = self._scorer.score(rows)
        return Ranking(rows, scores, batch.groups.softmax(scores), batch.groups.order(scores))


def growing_rankers(
    part: Part, backend: Backend, table: FeatureTable, train: Array, params: RankParams
) -> Iterator[tuple[str, Ranker]]:
    """Each step's name and ranker, fitted on the rows `train`. The last two are the stored one."""
    added: list[str] = []
    for group in list(GROUPS)[:-1]:
        if names := [name for name in table.columns if backend.features[name].group == group]:
            step = f"+{group}" if added else group
            added = added + names
            scorer, _ = fit_step(table.with_columns(added), train, params, backend.loss, step)
            yield step, OneStepRanker(part, backend, scorer)
    stored = Ranker(part, backend)
    yield f"+{STEPWISE}", OneStepRanker(part, backend, stored.step_one)
    yield WHOLE_RANKER, stored
