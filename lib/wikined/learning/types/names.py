"""Learning the type of a name from anchors, whose entities have their types by now."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from wikined.context.model import ContextModel
from wikined.context.name_types import WordArrays, name_features
from wikined.context.training.anchors import Pages
from wikined.context.windows import Windows
from wikined.embedding.vectors import Vectors
from wikined.kb.building.pages import KbShard
from wikined.kb.entity_types import TYPES, UNKNOWN
from wikined.learning.types.classifier import fit_classifier
from wikined.learning.types.features import EntityFeatures
from wikined.store.arrays import Array
from wikined.store.parallel.shards import map_light
from wikined.text.typography import SMALL

_ANCHORS_READ, _ANCHORS_KEPT = 600_000, 150_000
_SIGN_ROWS_PER_NAME = 4
_SURNAME_SHARE = 0.2  # of the people's names
_SHARE_IN_LOWER_CASE = 0.2  # of those anchors; they are mostly concepts, which need few examples


def write_name_types(
    folder: Path, shards: list[KbShard], model: Path, types: Array, anchors: Array
) -> None:
    """`types` and `anchors` are each entity's type and number of anchors."""
    share = min(_ANCHORS_READ / max(anchors.sum(), 1), 1)
    # The names that a wiki lacks are like its rare ones.
    chances = 1 / np.sqrt(np.maximum(anchors, 1), dtype=np.float32)
    chances *= _ANCHORS_KEPT / max(share * (chances * anchors).sum(), 1)
    read = partial(_examples, model.absolute(), share, types, chances)
    dense, signs, labels = map(np.concatenate, zip(*map_light(read, shards, "names"), strict=True))

    width = _SIGN_ROWS_PER_NAME * len(labels) + 1
    columns = (signs % np.uint64(width)).astype(np.int32).ravel()
    rows = np.arange(len(labels)).repeat(signs.shape[1])
    bags = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(labels), width))
    # Entities without a type are one more class, so that names like theirs get none either.
    classes = np.where(labels == UNKNOWN, len(TYPES), labels)
    allowed = np.eye(max(len(TYPES), classes.max(initial=0) + 1), dtype=bool)[classes]
    weights = np.ones(len(labels), np.float32)
    classifier = fit_classifier(EntityFeatures(dense, bags), allowed, weights)
    folder.mkdir()
    np.save(folder / "dense.npy", np.ascontiguousarray(classifier.dense.T))
    np.save(folder / "signs.npy", classifier.sparse)


def _examples(
    model: Path, share: float, types: Array, chances: Array, shard: KbShard
) -> tuple[Array, Array, Array]:
    pages, chance = Pages.read(model, shard, share, seed=0), np.random.default_rng(0)
    (first, end), shapes = pages.anchors, pages.written.shapes
    likely = chances[pages.entities] * np.where(shapes[first] == SMALL, _SHARE_IN_LOWER_CASE, 1)
    kept = np.flatnonzero(chance.random(len(first)) < likely)
    labels = types[pages.entities[kept]]
    is_cut = (labels == TYPES.index("person")) & (chance.random(len(kept)) < _SURNAME_SHARE)
    names = np.where(is_cut, end[kept] - 1, first[kept]), end[kept]
    contexts = ContextModel(model).encode(Windows(*(side[kept] for side in pages.windows())))
    words = WordArrays(pages.texts.codes, pages.starts, pages.ends, pages.word_ids, shapes)
    return *name_features(Vectors(model), words, names, contexts), labels
