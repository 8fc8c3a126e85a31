"""The loops that score a `Forest`: a tree takes a block of rows at once, one in each vector lane.

A row goes right unless its value is at most the threshold, so NaN goes right. Each feature has a
second column with minus infinity for NaN, which splits that send missing values left read instead.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wikined.store.arrays import Array
from wikined.store.compiled import compiled

SPLIT = np.dtype([("column", np.int32), ("threshold", np.float32), ("leaf", np.int32)])
LANES = 64  # LLVM spreads these over as many registers as the CPU at hand needs
_WIDTHS = 16, 32, LANES  # a short block takes only the lanes that it needs
_CACHE_LINE = 64
_ZERO = np.float32(1e-35)  # LightGBM reads anything this small as zero


@compiled()
def add_scores(
    splits: Array, split_offsets: Array, leaf_values: Array, rows: Array, scores: Array
) -> None:
    """Add every tree's leaf value to the score of each row."""
    # Vectors that straddle cache lines load at half the speed.
    room = np.zeros(2 * rows.shape[1] * LANES + _CACHE_LINE, np.float32)
    columns = room[(_CACHE_LINE - np.int64(room.ctypes.data) % _CACHE_LINE) // 4 :]
    leaves = np.zeros(LANES, np.uint32)
    for first in range(0, len(scores), LANES):
        block_scores = scores[first : first + LANES]
        block_leaves = leaves[: len(block_scores)]
        for feature in range(rows.shape[1]):
            lanes = columns[2 * feature * LANES :]
            for lane in range(len(block_scores)):
                lanes[lane] = _column_value(rows[first + lane, feature], 0)
            for lane in range(LANES):
                lanes[LANES + lane] = _column_value(lanes[lane], 1)
        for tree in range(len(split_offsets) - 1):
            start, end = split_offsets[tree], split_offsets[tree + 1]
            _find_leaves(splits[start:end], columns, block_leaves)  # type: ignore[call-arg]
            first_leaf = np.uint64(start + tree)  # unsigned indices need no check for wrapping
            for lane in range(len(block_scores)):
                block_scores[lane] += leaf_values[first_leaf + leaves[lane]]


@compiled()
def add_contributions(
    splits: Array,
    split_offsets: Array,
    side_values: Array,
    root_values: Array,
    row: Array,
    added: Array,
) -> None:
    """Follow one row through every tree, and add each step's change of value to its feature."""
    for tree in range(len(root_values)):
        start = split_offsets[tree]
        leaf, value = 0, root_values[tree]
        for at in range(start, split_offsets[tree + 1]):
            split = splits[at]
            if split.leaf != leaf:
                continue
            side = (
                0 if _column_value(row[split.column // 2], split.column) <= split.threshold else 1
            )
            if side:
                leaf = at - start + 1
            added[split.column // 2] += side_values[at, side] - value
            value = side_values[at, side]


@compiled(inline="always")
def _column_value(value: np.float32, column: int) -> np.float32:
    if column % 2 and np.isnan(value):
        return np.float32(-np.inf)
    return np.float32(0) if abs(value) <= _ZERO else value


@intrinsic
def _find_leaves(_typing: Any, splits: Any, columns: Any, leaves: Any) -> Any:
    """Replay one tree's splits on a lane for each of `leaves`, which stay in registers throughout.

    Behind `leaves` there must be room up to `LANES`. It does this:

    leaves[:] = 0
    for i, (column, threshold, leaf) in enumerate(splits):
        leaves[(leaves == leaf) & ~(columns[column] <= threshold)] = i + 1
    """
    int32, float32 = ir.IntType(32), ir.FloatType()
    record = ir.LiteralStructType([int32, float32, int32])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        splits, columns, leaves = (
            context.make_array(kind)(context, builder, argument)
            for kind, argument in zip(signature.args, arguments, strict=True)
        )

        def at(array: Any, kind: Any, index: Any) -> Any:
            return builder.gep(builder.bitcast(array.data, kind.as_pointer()), [index])

        def replay(width: int) -> None:
            ints, floats = ir.VectorType(int32, width), ir.VectorType(float32, width)

            def spread(value: Any) -> Any:
                empty = ir.VectorType(value.type, width)(ir.Undefined)
                first = builder.insert_element(empty, value, int32(0))
                return builder.shuffle_vector(first, empty, ints(None))

            reached = cgutils.alloca_once_value(builder, ints(None))
            with cgutils.for_range(builder, splits.nitems) as loop:
                split = builder.load(at(splits, record, loop.index), align=4)
                column, threshold, leaf = (builder.extract_value(split, k) for k in range(3))
                lanes = at(columns, ir.VectorType(float32, LANES), column)
                values = builder.load(builder.bitcast(lanes, floats.as_pointer()), align=4)
                before = builder.load(reached)
                here = builder.icmp_signed("==", before, spread(leaf))
                moves = builder.and_(here, builder.fcmp_unordered(">", values, spread(threshold)))
                new_leaf = spread(builder.add(builder.trunc(loop.index, int32), int32(1)))
                builder.store(builder.select(moves, new_leaf, before), reached)
            builder.store(builder.load(reached), at(leaves, ints, int32(0)), align=4)

        count = builder.trunc(leaves.nitems, int32)
        for narrower, width in pairwise((0, *_WIDTHS)):
            is_needed = builder.icmp_signed(">", count, int32(narrower))
            is_enough = builder.icmp_signed("<=", count, int32(width))
            with builder.if_then(builder.and_(is_needed, is_enough)):
                replay(width)

    return types.void(splits, columns, leaves), generate
