"""The random number generator Philox4x32, of Salmon, Moraes, Dror and Shaw."""

from collections.abc import Sequence

import numpy as np

from asc_isa.numerics import Array

_WORD = 0xFFFFFFFF
_FACTORS, _KEY_STEPS = (0xD2511F53, 0xCD9E8D57), (0x9E3779B9, 0xBB67AE85)


def philox(counter: Sequence[int], offsets: Array, key: Sequence[int], rounds: int) -> Array:
    """Returns the four words for `counter` plus each offset, along a new last axis. Words come lowest first."""
    carry: Array = offsets.astype(np.uint64)
    words = []
    for word in counter:
        total = carry + np.uint64(word)
        words.append(total & _WORD)
        carry = total >> 32
    a, b, c, d = words
    for turn in range(rounds):
        keys = [np.uint64((word + turn * step) & _WORD) for word, step in zip(key, _KEY_STEPS)]
        first, second = a * np.uint64(_FACTORS[0]), c * np.uint64(_FACTORS[1])
        a, b, c, d = second >> 32 ^ b ^ keys[0], second & _WORD, first >> 32 ^ d ^ keys[1], first & _WORD
    return np.stack([a, b, c, d], -1).astype(np.uint32)
