"""Turns many calls at once into the texts and numbers of their saved lines."""

from __future__ import annotations

import numpy as np

from asc_isa.numerics import Array
from ascsim.recording.spelling.holes import Hole
from ascsim.recording.spelling.variants import Variants
from interpreter.plans.footprint import ranges


class Expansion:
    """For a sequence of variants, whatever numbers their calls have."""

    def __init__(self, variants: Variants, calls: Array) -> None:
        calls = _with_moves_merged(variants, calls.astype(np.int64))
        text_ends, hole_ends = np.array(variants.text_ends), np.array(variants.hole_ends)
        line_counts, hole_counts = np.diff(text_ends)[calls], np.diff(hole_ends)[calls]
        self.first_lines = np.append(0, np.cumsum(line_counts))  # of each call, and behind the last
        self.texts = np.array(variants.text_numbers)[ranges(text_ends[calls], line_counts)]

        holes = ranges(hole_ends[calls], hole_counts)
        at, *self._fields = (field[holes] for field in np.array(variants.holes).reshape(-1, len(Hole._fields)).T.copy())
        widths = np.array(variants.widths, np.int64)[calls]
        self._sources = (np.cumsum(widths) - widths).repeat(hole_counts) + at

    def numbers(self, of_calls: Array) -> Array:
        """Does what `Hole.filled` does. A constant is a hole that masks all bits off, wherever it reads them."""
        further, unit, low, mask = self._fields
        read = of_calls.take(self._sources, mode="clip") if len(of_calls) else np.zeros_like(further)
        return ((read + further) // unit - low & mask) + low


def _with_moves_merged(variants: Variants, calls: Array) -> Array:
    is_move = np.array([variant.lines.moves_result for variant in variants], bool)
    moves = np.flatnonzero(is_move[calls[1:]]) + 1
    if len(moves):
        count = len(variants)
        pairs, which = np.unique(calls[moves - 1] * count + calls[moves], return_inverse=True)
        merged = [variants.merged(variants[pair // count], variants[pair % count]) for pair in pairs.tolist()]
        calls[moves - 1] = np.array([call.number for call, _ in merged])[which]
        calls[moves] = np.array([move.number for _, move in merged])[which]
    return calls
