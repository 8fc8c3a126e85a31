"""Choosing the articles that are held out to train and test the ranker."""

import math

import numpy as np

from wikined.kb.building.params import SplitParams
from wikined.store.arrays import Array
from wikined.store.errors import InputError

ROLES = ("kb", "train", "dev", "test")
FEWEST_ARTICLES = 12  # a quarter of them is one page for each held-out role
_TEST_SHARE = 3 / 16  # of the held-out pages; dev gets as many


def assign_roles(title_hashes: Array, params: SplitParams) -> Array:
    """Each article's role, as an index into `ROLES`. Only the titles and the seed decide."""
    articles = len(title_hashes)
    if articles < FEWEST_ARTICLES:
        raise InputError(
            f"too few articles to hold some out and train a ranker: the dump has {articles}, not "
            f"counting disambiguation pages, and at least {FEWEST_ARTICLES} are needed"
        )
    fewest = min(params.min_pages, articles // 4)
    held_out = min(max(math.ceil(params.fraction * articles), fewest), params.max_pages)
    test = max(round(_TEST_SHARE * held_out), 1)
    seed = _scrambled(np.array([params.seed + 1], np.uint64))
    order = np.argsort(_scrambled(title_hashes ^ seed))
    roles = np.zeros(articles, np.int8)
    roles[order[:held_out]] = ROLES.index("train")
    roles[order[: 2 * test]] = ROLES.index("dev")
    roles[order[:test]] = ROLES.index("test")
    return roles


def _scrambled(values: Array) -> Array:
    """The output function of SplitMix64, after which similar titles are no longer close."""
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(values ^ (values >> 31))
