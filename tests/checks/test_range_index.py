"""The index of accesses finds every one that shares a byte, and few others."""

import random

import numpy as np

from interpreter.memory.range_index import RangeIndex
from interpreter.plans import footprint


def random_access(rng):
    pitch, rows = rng.choice([48, 64, 128, 1000]), rng.randint(1, 9)
    shape = rng.choice(
        [
            footprint.dense(rng.choice([1, 4, 5, 64, 700])),
            footprint.strided(rng.choice([1, 8, 20]), (rows,), (rng.choice([1, 1, -1]) * pitch,)),
            footprint.strided(2, (2, rows, 3), (rng.choice([10, 11]) * pitch, pitch, 4)),
            footprint.scattered(4, np.array(rng.sample(range(0, 9 * pitch, pitch), rows)) + rng.choice([0, 12])),
        ]
    )
    return shape, rng.randrange(9000, 12000)


def test_no_access_that_shares_a_byte_is_missed():
    rng, index, known = random.Random(0), RangeIndex(), []
    for number in range(400):
        shape, start = random_access(rng)
        touched = set((shape.bytes() + start).tolist())
        assert {other for other, held in enumerate(known) if held & touched} <= set(index.near(shape, start))
        index.add(number, shape, start)
        known.append(touched)


def test_a_tile_of_a_wide_matrix_meets_only_its_neighbours():
    index, pitch = RangeIndex(), 64 * 1000
    tile = footprint.strided(64, (16,), (pitch,))
    for column in range(1000):
        index.add(("tile", column), tile, 64 * column)
        index.add(("row", column), footprint.dense(64), 64 * column + pitch)
    assert {column for _, column in index.near(tile, 64 * 500)} <= {499, 500, 501}
