"""How long a piece of work keeps its own pipe, apart from what it asks of global memory."""

from __future__ import annotations

from enum import Enum, auto
from math import prod
from typing import NamedTuple

from asc_isa.dtypes import F32
from asc_isa.fractals import boxes
from asc_isa.products import Pipe, Product, Space
from asc_isa.timing.chips import ChipTiming
from asc_isa.timing.vector_rates import cycles_a_repeat, cycles_a_row_on_a2, library_steps, takes_no_time
from interpreter.plans.regions import Region
from interpreter.timing.register_costs import function_cycles, library_function_cycles
from interpreter.timing.repeats import bank_cycles, repeats_of
from interpreter.timing.transfers import cycles_a_request, requests_of
from interpreter.timing.work import Role, Work

_SHORT = 0.5  # of a line


class Cost(NamedTuple):
    """In cycles."""

    busy: float = 0  # until the pipe can start its next call
    latency: float = 0  # from then until the result is there for a signal or a barrier
    overlap: float = 0  # how much of it can run beside a call that it follows by a unit flag


class Loss(Enum):
    """Why a call takes longer than its bytes need."""

    SHORT_ROWS = auto()
    UNALIGNED = auto()
    BANK_CONFLICT = auto()
    SAME_ADDRESSES = auto()


def cost_of(work: Work, chip: ChipTiming) -> Cost:
    if work.role is not Role.WORK:
        return Cost()
    if work.pipe is Pipe.S:
        return Cost(sum(prod(region.shape) for region in (*work.reads, *work.writes)) * chip.scalar_access_cycles)
    if work.pipe is Pipe.V:
        return Cost(_vector_cycles(work, chip), 0 if chip.product is Product.A950 else chip.latency_cycles)
    if work.pipe is Pipe.M and len(work.reads) > 1:
        busy = _product_cycles(work, chip)
        return Cost(busy, chip.latency_cycles, busy)
    latency = chip.cycles(chip.gm_latency_us) if work.in_global_memory else chip.latency_cycles
    busy = _copy_cycles(work, chip)
    return Cost(busy, latency, busy if work.pipe is Pipe.FIX else 0)


def losses_of(work: Work, address: int, took: float, cores: int, chip: ChipTiming) -> dict[Loss, float]:
    """Returns the cycles that it would save without each, of those that it `took` while `cores` made the same copy."""
    if work.role is Role.WORK and work.pipe is Pipe.V:
        return {Loss.BANK_CONFLICT: _vector_cycles(work, chip) - _vector_cycles(work, chip, with_conflicts=False)}
    if not work.in_global_memory:
        return {}
    requests = requests_of(work.in_global_memory.footprint, address % chip.line_bytes, chip)
    moving, filled = took - chip.copy_cycles, requests.size / chip.line_bytes / requests.number_if_aligned
    with_long_rows = requests.size / chip.line_bytes * cycles_a_request(work, cores, chip)
    alone, together = (cycles_a_request(work, count, chip, is_miss=True) for count in (1, cores))
    return {
        Loss.SHORT_ROWS: max(moving - with_long_rows, 0) if filled <= _SHORT else 0,
        Loss.UNALIGNED: moving * (1 - 1 / requests.straddling),
        Loss.SAME_ADDRESSES: moving * (1 - alone / together),
    }


def _bytes_of(region: Region) -> int:
    return prod(region.shape) * region.dtype.size


def _vector_cycles(work: Work, chip: ChipTiming, with_conflicts: bool = True) -> float:
    if work.call is None:
        return function_cycles(work.passes, chip, with_conflicts)
    reads, writes = ([each for each in side if _is_in_ub(each)] for side in (work.reads, work.writes))
    if not (reads or writes) or takes_no_time(work.call.overload):
        return 0
    widest = max(reads + writes, key=repeats_of)
    repeats = repeats_of(widest)
    cycles = 1 if _is_side_step(work) else cycles_a_repeat(work.call.overload, chip.product, widest.dtype.size)
    if chip.product is Product.A950:  # where such a call is a vector function of its own
        loads, stores = (sum(map(repeats_of, side)) for side in (reads, writes))
        return library_function_cycles(repeats * cycles, loads, stores, chip)
    if steps := library_steps(work.call.overload):
        # Barriers part the vendor's steps, and the operands do not say how those go through the banks.
        return repeats * cycles + (steps - 1) * chip.latency_cycles
    if with_conflicts:
        cycles = max(cycles, bank_cycles(reads, writes, repeats))
    return repeats * cycles + widest.shape[0] * cycles_a_row_on_a2(work.call.overload)


def _is_side_step(work: Work) -> bool:
    """Whether it only prepares a tile call's indices, or copies the result out of its `tmp`."""
    if work.depends_on_data:
        return False
    return not work.writes or {region.pointer.operand for region in work.reads} == {"tmp"}


def _is_in_ub(region: Region) -> bool:
    return region.pointer.space is Space.UB and region.footprint is not None


def _product_cycles(work: Work, chip: ChipTiming) -> float:
    """Its regions count fractals on axes 0 and 2. The right operand is transposed."""
    right, result = work.reads[1], work.writes[0]
    is_float = right.dtype is F32 and not work.uses_hf32
    each = chip.float_fractal_cycles if is_float else chip.fractal_cycles
    return chip.product_cycles + result.shape[0] * right.shape[0] * right.shape[2] * each


def _copy_cycles(work: Work, chip: ChipTiming) -> float:
    spaces = {region.pointer.space for region in work.reads}
    if Space.L0C in spaces:
        targets = [each for each in work.writes if each.footprint]
        # Two vector cores are written side by side.
        count = boxes(sum(prod(each.shape) for each in targets), len({each.peer for each in targets}) or 1)
        size = max((each.dtype.size for each in targets), default=1)
        return count / min(chip.fixpipe_elements_a_cycle, chip.fixpipe_bytes_a_cycle / size)
    if work.in_global_memory:
        return 0
    rates = dict.fromkeys((Space.BT, Space.FB, Space.SCALE_A, Space.SCALE_B), chip.table_bytes_a_cycle)
    rates |= {Space.L0A: chip.l0a_bytes_a_cycle, Space.L0B: chip.l0b_bytes_a_cycle}
    return sum(_bytes_of(each) / rates.get(each.pointer.space, chip.other_bytes_a_cycle) for each in work.writes)
