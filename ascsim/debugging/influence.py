"""Finds the input bits of one execution of a plan that some of its output bits depend on."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from asc_isa.numerics import Array
from interpreter.checks.undefined import TaintSpreader, listed
from interpreter.plans.effects import Flow, Plan, all_bits

# Work is counted in elements computed on, not in seconds, so that an answer is the same on every machine.
_WORK = 1 << 27
_WORK_PER_INPUT = 1 << 24
_WORK_PER_TRIAL = 4096


class Influence:
    """Finds sources by position for copies and lane-wise plans, and for others by changing inputs and recomputing.

    The trials have a budget. Once it is spent, an answer may include inputs that have no influence.
    """

    def __init__(self) -> None:
        self._work = _WORK
        self._trials = 0
        self._is_exact = True

    def sources(
        self, plan: Plan, inputs: Sequence[Array], output: int, wanted: Array
    ) -> tuple[list[Array | None], bool]:
        """Returns each input's bits that the `wanted` bits of an output depend on, and whether that is exact."""
        if plan.compute is None:
            return [_unbroadcast(wanted, values) if at == output else None for at, values in enumerate(inputs)], True
        if plan.flow is Flow.LANES:
            return [_element_bits(_unbroadcast(wanted != 0, values), values) for values in inputs], True
        self._is_exact = True
        with np.errstate(all="ignore"):
            shapes = [*(region.shape for region in plan.writes), (1,)]
            outputs = [np.broadcast_to(each, shape) for each, shape in zip(listed(plan.compute(*inputs)), shapes)]
            spreader = TaintSpreader(plan, inputs, outputs)
            found: list[Array | None] = [self._search(spreader, at, output, wanted) for at in range(len(inputs))]
        return found, self._is_exact

    def _search(self, spreader: TaintSpreader, position: int, output: int, wanted: Array) -> Array:
        values = spreader.inputs[position]
        cost = _WORK_PER_TRIAL + wanted.size + sum(each.size for each in spreader.inputs)
        self._trials = min(self._work, max(_WORK_PER_INPUT, 32 * cost)) // cost

        def matters(where: tuple[Array, ...]) -> bool:
            self._work -= cost
            chosen = np.zeros(values.shape, bool)
            chosen[where] = True
            bits = [_element_bits(chosen, values) if at == position else None for at in range(len(spreader.inputs))]
            return spreader.reaches(bits, output, wanted)

        # First axis by axis: a row or a column is found in few trials.
        axes = [np.arange(extent) for extent in values.shape]
        for axis in range(len(axes)):

            def part_matters(part: Array, axis: int = axis) -> bool:
                return matters(np.ix_(*axes[:axis], part, *axes[axis + 1 :]))

            axes[axis] = self._bisect(axes[axis], part_matters)
        flat = np.arange(values.size).reshape(values.shape)[np.ix_(*axes)].ravel()
        if prod(map(len, axes)) > max(map(len, axes), default=1):
            flat = self._bisect(flat, lambda part: matters(np.unravel_index(part, values.shape)))
        chosen = np.zeros(values.size, bool)
        chosen[flat] = True
        return _element_bits(chosen.reshape(values.shape), values)

    def _bisect(self, candidates: Array, matters: Callable[[Array], bool]) -> Array:
        kept, open_ = [candidates[:0]], deque([candidates] if len(candidates) else [])
        while open_ and self._trials > 0:
            part = open_.popleft()
            self._trials -= 1
            if matters(part):
                if len(part) == 1:
                    kept.append(part)
                else:
                    open_ += (part[: len(part) // 2], part[len(part) // 2 :])
        self._is_exact &= not open_
        return np.sort(np.concatenate([*kept, *open_]))


def _element_bits(chosen: Array, like: Array) -> Array:
    return all_bits(chosen, f"<u{like.itemsize}")


def _unbroadcast(bits: Array, like: Array) -> Array:
    """Undoes the broadcast of an input to an output."""
    shape = (1,) * (bits.ndim - like.ndim) + like.shape
    bits = bits.reshape((1,) * (like.ndim - bits.ndim) + bits.shape)
    spread = tuple(axis for axis, extent in enumerate(shape) if extent == 1)
    return np.broadcast_to(np.bitwise_or.reduce(bits, axis=spread, keepdims=True), shape).reshape(like.shape)
