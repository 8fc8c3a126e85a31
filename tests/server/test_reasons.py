"""An explanation tells why the best candidate beat the runner-up."""

import numpy as np
import pytest

from toy_wiki import sentence_about
from wikined import Linker
from wikined.linking.wikipedia.features import FEATURES


@pytest.fixture(scope="module")
def linker(toy_model):
    return Linker(toy_model)


def test_the_reasons_add_up_to_the_lead_over_the_runner_up(linker):
    explanation = linker.explain(sentence_about("Mercury", "chemistry"), (0, 7))
    assert explanation.runner_up == explanation.mention.candidates[1].entity
    features = {one.feature: one for one in explanation.features}
    assert features["prior"].meaning == FEATURES["prior"].meaning
    assert features["prior_gap"].meaning.endswith(FEATURES["prior"].meaning)
    ranker = linker._engine.ranker
    values = [features[name].runner_up_value for name in ranker.columns]
    [rival_score] = ranker.step_two.score(np.array([values], np.float32))
    advantages = [one.advantage for one in explanation.reasons]
    assert sum(advantages) == pytest.approx(explanation.score - rival_score, abs=1e-4)
    assert advantages == sorted(advantages, reverse=True)
    for reason in explanation.reasons:
        own = [one.advantage for one in features.values() if one.group == reason.group]
        assert reason.advantage == pytest.approx(sum(own))


def test_the_highest_prior_is_an_advantage_though_it_adds_less_than_nothing(linker):
    explanations = [linker.explain(name, (0, len(name))) for name in ("Mercury", "Jaguar", "Rust")]
    priors = [one for each in explanations for one in each.features if one.feature == "prior"]
    highest = [one for one in priors if one.value > one.runner_up_value]
    assert highest and all(one.added < 0 < one.advantage for one in highest)


def test_an_only_candidate_has_no_reasons(linker):
    explanation = linker.explain("Marie Curie", (0, 11))
    assert len(explanation.mention.candidates) == 1
    assert (explanation.runner_up, explanation.reasons) == (None, ())
    assert {one.advantage for one in explanation.features} == {None}
