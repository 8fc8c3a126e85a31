"""Tiles hold exactly the pairs of Eq. 1, 4 and 6, and samples follow their distributions."""

from collections import Counter

import numpy as np
import pytest
from planted import planted_data, settings
from scipy.stats import chisquare

from wikined.embedding.training.jobs import Jobs
from wikined.embedding.training.sampling import draw_negatives, keep_chances, noise_table
from wikined.embedding.training.tiling import Rules, Text, graph_tiles, subsample, text_tiles

WORDS, FIRST_OUTPUT = 100_000, 200_000


def state():
    return np.array([7], np.uint64)


def rules(window=3, shrink=False, word_pairs=True):
    return Rules(WORDS, FIRST_OUTPUT, window, shrink, word_pairs, negatives=2)


def text(lengths, anchors):
    """Each word's id is its position, and each anchor's entity is its number."""
    offsets = np.cumsum([0, *lengths])
    starts, ends = np.array(anchors, np.int64).reshape(-1, 2).T.copy()
    words, entities = np.arange(offsets[-1], dtype="i4"), np.arange(len(starts), dtype="i4")
    return Text(words, offsets, np.searchsorted(starts, offsets), starts, ends, entities)


def pairs_of(offsets, inputs, pairs, outputs):
    assert (np.diff(offsets) > 0).all()
    return Counter(
        (int(inputs[i]), int(outputs[tile, j]) - FIRST_OUTPUT)
        for tile in range(len(outputs))
        for i in range(offsets[tile], offsets[tile + 1])
        for j in range(8)
        if pairs[i] >> j & 1
    )


@pytest.mark.parametrize("word_pairs", [True, False])
@pytest.mark.parametrize("window", [1, 2, 3, 4, 7, 50])
def test_text_tiles_hold_each_pair_once(window, word_pairs):
    lengths = [1, 13, 0, 2, 40, 7]
    anchors = [(0, 1), (1, 3), (5, 5), (5, 5), (5, 6), (12, 14), (16, 17), (20, 45), (62, 63)]
    pages = text(lengths, anchors)
    expected = Counter()
    for start, end in zip(pages.page_offsets, pages.page_offsets[1:], strict=False):
        for output in range(start, end):
            for word in range(start, end):
                expected[word, output] += word_pairs and 0 < abs(word - output) <= window
            for entity, (first, last) in enumerate(anchors):
                context = [*range(first - window, first), *range(last, last + window)]
                expected[WORDS + entity, output] += start <= first < end and output in context
    tiles = text_tiles(pages, rules(window, word_pairs=word_pairs), state())
    assert pairs_of(*tiles) == +expected


def test_the_repeats_of_an_entity_are_spread_over_tiles():
    flags = text([4], [(2, 2)] * 10)._replace(anchor_entities=np.zeros(10, "i4"))
    offsets, *rest = text_tiles(flags, rules(word_pairs=False), state())
    assert np.diff(offsets).tolist() == [4, 4, 2]
    assert pairs_of(offsets, *rest) == {(WORDS, word): 10 for word in range(4)}


def test_the_repeats_of_a_word_are_spread_over_tiles():
    zeros = text([40], [])._replace(words=np.zeros(40, "i4"))
    offsets, *rest = text_tiles(zeros, rules(window=10), state())
    assert np.diff(offsets).max() == 4
    assert pairs_of(offsets, *rest) == {(0, 0): 2 * sum(range(30, 40))}


def test_a_shrinking_window_favours_near_words_but_spares_anchors():
    pairs = pairs_of(*text_tiles(text([5000], [(50, 51)]), rules(4, shrink=True), state()))
    distances = Counter(abs(word - output) for word, output in pairs if word < WORDS)
    shares = [distances[distance] / 10_000 for distance in range(1, 6)]
    assert shares == pytest.approx([1, 0.75, 0.5, 0.25, 0], abs=0.03)
    context = sorted(output for row, output in pairs if row == WORDS)
    assert context == [46, 47, 48, 49, 51, 52, 53, 54]


def test_subsampling_keeps_anchors_in_place():
    pages = text([4, 6], [(1, 3), (4, 5), (6, 9)])
    chances = np.array([1, 0, 0, 1, 1, 0, 1, 0, 1, 1], np.float32)
    kept = subsample(pages, np.array([1, 0]), chances, state())
    assert [array.tolist() for array in kept] == [
        [4, 6, 8, 9, 0, 3],
        [0, 4, 6],
        [0, 2, 3],
        [0, 1, 5],
        [1, 3, 5],
        [1, 2, 0],
    ]


def test_subsampling_keeps_word2vecs_share():
    chances = keep_chances(np.array([9000, 990, 10]), subsample=0.009)
    assert chances == pytest.approx([0.1 + 0.01, (1 / 11) ** 0.5 + 1 / 11, 1])
    assert keep_chances(np.array([9000, 1]), subsample=0).tolist() == [1, 1]
    kept = subsample(text([20_000], []), np.array([0]), np.full(20_000, 0.3, "f4"), state())
    assert len(kept.words) == pytest.approx(6000, abs=250)


def test_linked_entities_predict_the_page_that_links_to_them():
    offsets, links = np.array([0, 2, 2, 39]), np.array([2, 1, *range(3, 40)], np.int32)
    pairs = pairs_of(*graph_tiles(np.array([2, 1, 0]), offsets, links, rules()))
    edges = [(0, 2), (0, 1), *((2, target) for target in range(3, 40))]
    assert pairs == Counter((WORDS + target, WORDS + source) for source, target in edges)


@pytest.mark.parametrize("counts", [[900, 40, 40, 40, 7, 5, 5, 5, 5], [1] * 7, [3, 80, 3], [4]])
def test_negatives_follow_their_weights(counts):
    weights = np.array(counts) ** 0.75
    outputs = np.full((20_000, 6), -1, np.int32)
    draw_negatives(noise_table(weights, first_row=10), state(), outputs, 1)
    assert (outputs[:, 0] == -1).all()
    drawn = np.bincount(outputs[:, 1:].ravel() - 10)
    assert len(drawn) == len(counts)
    assert len(counts) == 1 or chisquare(drawn, weights / weights.sum() * 100_000).pvalue > 0.001


def test_each_epoch_takes_every_page_once_in_a_new_order_at_a_falling_rate():
    jobs = Jobs(planted_data(), settings(epochs=2))
    every = [jobs.job(number) for number in range(jobs.count)]
    for field, count in (("pages", 100), ("sources", 120)):
        first, second = np.concatenate([getattr(job, field) for job in every]).reshape(2, -1)
        assert sorted(first) == sorted(second) == list(range(count))
        assert first.tolist() != second.tolist()
    rates = [job.rate for job in every]
    assert rates == pytest.approx(np.linspace(0.04, 0, jobs.count), abs=0.0003)
    assert len({job.seed for job in every}) == jobs.count
