"""One call of a register loop, run for all its passes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from asc_isa.numerics import Array
from asc_isa.params import MASK_REGISTER
from asc_isa.values import Buffer
from interpreter.checks.undefined import listed
from interpreter.chip.core import Core
from interpreter.engine.execute import BoundPlan
from interpreter.memory.access import Access
from interpreter.memory.cells import Author, Cell
from interpreter.plans import regions
from interpreter.plans.regions import Region
from interpreter.run.batch_calls import Unbatchable
from interpreter.run.batch_plan import Stack, in_register

Registers = dict[Buffer, Array]


class BatchLine:
    """A stack on one core. A register that the loop writes has a leading axis of passes."""

    def __init__(self, core: Core, stack: Stack, count: int, written: set[Buffer]) -> None:
        """`written` has the registers that the lines before it write."""
        (self.position, self.in_branch, statement), self.plan, first_pass, self.constants, _ = stack
        self.count = count
        self.bound = BoundPlan(core, statement, self.plan)
        self.bound.author = Author.of(first_pass, core.position)  # a mismatch is explained by the size of one store
        self.reads = [(access, in_register(access.region)) for access in self.bound.reads]
        self.writes = [(access, in_register(access.region)) for access in self.bound.writes]
        self.in_ub = [access for access in self.bound.accesses if not in_register(access.region)]
        if any(access.bounds_fault(access.base) for access in self.bound.accesses):
            raise Unbatchable
        self.inputs = [access for access, register in self.reads if register not in written]  # from before the loop
        self._fetchers = [_fetcher(access, count, written) for access, _ in self.reads]
        own = {register for _, register in self.writes if register} - written
        self._accumulated = [at for at, (_, register) in enumerate(self.reads) if register in own]
        self._targets = [
            (register, (self.count, *access.region.shape)) if register else (None, storer(access))
            for access, register in self.writes
        ]

    def cells(self) -> list[Cell]:
        entered = zip(self.bound.accesses, self.bound.patterns)
        return [access.memory.shadow.cell(pattern, access.base) for access, pattern in entered if pattern]

    def run(self, registers: Registers, stores: list[tuple[Any, Array]]) -> bool:
        """Returns False, having changed nothing outside its arguments, if a pass has something to report."""
        plan = self.plan
        inputs = [fetch(registers) for fetch in self._fetchers]
        ready = [self._accumulate(inputs)] if self._accumulated else self.constants
        if plan.inspect and plan.inspect(*inputs):
            return False
        outputs = ready or (listed(plan.compute(*inputs)) if plan.compute else inputs)
        for (register, target), values in zip(self._targets, outputs):
            if register is None:
                stores.append((target, values))
            else:
                registers[register] = values if values.shape == target else np.broadcast_to(values, target)
        return True

    def _accumulate(self, inputs: list[Array]) -> Array:
        """Runs the passes of a call that reads its own last result in turn, and puts those results into `inputs`."""
        ((target, _),), compute = self.writes, self.plan.compute
        assert compute is not None
        held = np.tile(target.memory.data, (self.count + 1, 1))  # before each pass, and after the last

        def as_operand(rows: Array, access: Access) -> Array:
            return rows.view(access.storage).reshape(self.count, *access.region.shape)

        for at in self._accumulated:
            inputs[at] = as_operand(held[:-1], self.reads[at][0])
        results = as_operand(held[1:], target)
        for result, operands in zip(results, zip(*inputs)):
            result[...] = listed(compute(*operands))[0]
        return results


def storer(access: Access) -> Any:
    view = access.view(access.memory.data, access.base, access.storage)
    return partial(access.write, access.base) if view is None else partial(view.__setitem__, ...)


def _bytes_by_pass(values: Array) -> Array:
    return np.ascontiguousarray(values).reshape(len(values), -1).view(np.uint8)


def _fetcher(access: Access, count: int, written: set[Buffer]) -> Callable[[Registers], Array]:
    """Returns a function that gives a read's data for all passes.

    The data is in C order: NumPy would keep any other order in its results, which then cannot be reinterpreted.
    """
    region, register, storage = access.region, in_register(access.region), access.storage
    shape = (count, *region.shape) if register else region.shape
    if register and register in written:

        def whole(registers: Registers) -> Array:
            values = registers[register]
            is_ready = values.dtype == storage and values.shape == shape and values.flags.c_contiguous
            return values if is_ready else _bytes_by_pass(values).view(storage).reshape(shape)

        if regions.is_whole_register(region):
            return whole
        return lambda registers: _lanes(_bytes_by_pass(registers[register]), region)
    if access.offsets is not None:
        return lambda registers: np.ascontiguousarray(np.broadcast_to(access.read(access.base), shape))
    view = np.broadcast_to(access.read(access.base), shape)
    if register and register.size == MASK_REGISTER.size:  # `mask_reader` is quick on one that is the same in each pass
        return lambda registers: view
    return lambda registers: np.ascontiguousarray(view)


def _lanes(rows: Array, region: Region) -> Array:
    """Returns what a part of a register holds in each pass."""
    offsets = region.element_offsets()[:, None] + np.arange(region.dtype.size) + region.pointer.address
    elements = np.ascontiguousarray(rows[:, offsets.ravel()]).view(region.dtype.storage)
    if region.enabled is None:
        return elements.reshape(len(rows), *region.shape)
    lanes = np.zeros((len(rows), *region.shape), elements.dtype)
    lanes[:, region.enabled] = elements
    return lanes
