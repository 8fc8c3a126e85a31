import os
import subprocess
import sys

import lightgbm
import numpy as np
import pytest

from wikined.linking.ranking.forest import Forest

FEATURES = 7


def table(count, seed=0):
    """Column 0 is never missing, 1 is missing for a reason, 2 takes few values, 6 is useless."""
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, FEATURES)).astype(np.float32)
    rows[:, 2] = np.round(rows[:, 2])
    labels = rows[:, 0] * rows[:, 3] + rows[:, 2] - rows[:, 4] + random.normal(size=count) > 0.5
    rows[random.random(count) < 0.1 + 0.3 * labels, 1] = np.nan
    rows[:, 3:6][random.random((count, 3)) < 0.1] = np.nan
    rows[:, 6] = 1
    return rows, labels


def train(trees=30, categorical="auto", **params):
    rows, labels = table(2000)
    settings = {"objective": "binary", "verbose": -1, "num_threads": 1, "min_data_in_leaf": 2}
    data = lightgbm.Dataset(rows, labels, categorical_feature=categorical)
    return lightgbm.train(settings | params, data, trees)


def awkward_rows(forest):
    """Values on and beside the thresholds, and the special ones, in every column."""
    thresholds = forest.splits["threshold"]
    special = np.float32([np.nan, np.inf, -np.inf, 0, -0.0, 1e-36, -1e-36, 1e-35, -1e-35, 3e38])
    above = np.nextafter(thresholds, np.float32(np.inf))
    values = np.concatenate([thresholds, above, np.tile(special, len(thresholds) // 10 + 1)])
    return np.random.default_rng(0).choice(values, size=(3001, FEATURES))


def expected(booster, rows):
    return booster.predict(rows, raw_score=True, num_threads=1)


@pytest.mark.parametrize("depth", [1, 4, 6, 10])
def test_scores_equal_lightgbms(depth):
    booster = train(max_depth=depth, num_leaves=2**depth)
    forest = Forest.from_lightgbm(booster)
    for rows in table(500, seed=1)[0], awkward_rows(forest):
        np.testing.assert_array_equal(forest.score(rows), expected(booster, rows))


@pytest.mark.parametrize("count", [0, 1, 16, 17, 32, 33, 63, 64, 65, 100])
def test_any_number_of_rows_in_any_layout(count):
    booster = train()
    rows = table(100, seed=1)[0]
    scores = Forest.from_lightgbm(booster).score(np.asfortranarray(rows)[:count])
    np.testing.assert_array_equal(scores, expected(booster, rows)[:count])


def test_a_tree_of_one_leaf_survives_saving(tmp_path):
    booster = train(min_gain_to_split=1e9)
    Forest.from_lightgbm(booster).save(tmp_path)
    forest = Forest.open(tmp_path)
    rows = table(5)[0]
    assert len(forest.splits) == 0
    np.testing.assert_array_equal(forest.score(rows), expected(booster, rows))
    assert forest.contributions(rows[0])[0] == expected(booster, rows)[0] != 0


def test_contributions_add_up_to_the_score():
    forest = Forest.from_lightgbm(train())
    rows = awkward_rows(forest)[:200]
    for row, score in zip(rows, forest.score(rows), strict=True):
        baseline, added = forest.contributions(row)
        assert baseline + added.sum() == pytest.approx(score, abs=1e-9)
        assert added[6] == 0


def test_contributions_of_stumps_are_their_shapley_values():
    booster = train(num_leaves=2, objective="regression")
    row = table(1, seed=3)[0]
    baseline, added = Forest.from_lightgbm(booster).contributions(row[0])
    shapley = booster.predict(row, pred_contrib=True, num_threads=1)[0]
    np.testing.assert_allclose([*added, baseline], shapley, atol=1e-5)


@pytest.mark.parametrize(
    "params",
    [
        {"categorical": [2]},
        {"zero_as_missing": True},
        {"linear_tree": True},
        {"objective": "multiclass", "num_class": 2},
        {"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.5},
    ],
)
def test_other_kinds_of_model_are_refused(params):
    with pytest.raises(ValueError, match="supported"):
        Forest.from_lightgbm(train(**params))


def test_rows_of_another_width_are_refused():
    with pytest.raises(ValueError, match="7 features"):
        Forest.from_lightgbm(train()).score(np.zeros((2, 6), np.float32))


@pytest.mark.slow
def test_a_saved_forest_scores_on_a_plain_cpu_without_lightgbm(tmp_path):
    booster = train()
    forest = Forest.from_lightgbm(booster)
    forest.save(tmp_path)
    rows = awkward_rows(forest)
    np.savez(tmp_path / "case.npz", rows=rows, scores=expected(booster, rows))
    script = (
        "import sys, pathlib, numpy; from wikined.linking.ranking.forest import Forest;"
        "case = numpy.load('case.npz'); scores = Forest.open(pathlib.Path()).score(case['rows']);"
        "assert (scores == case['scores']).all() and 'lightgbm' not in sys.modules"
    )
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=plain, check=True)
