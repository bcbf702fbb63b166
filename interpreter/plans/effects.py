"""What a meaning answers with: work for a pipe, described so that one executor can run and check all of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.faults import Fault
from asc_isa.named import Named
from asc_isa.numerics import Array, pack_nibbles, unpack_nibbles
from asc_isa.products import Pipe
from interpreter.plans.regions import Region


class Flow(Named):
    """How undefined bits of the inputs reach the outputs. Only calls whose inputs hold any pay for finding out."""

    LANES = "an output element depends on the input elements that broadcast to its position"
    ELEMENTS = "found by computing with several fillers: an output element that changes is undefined"
    BITS = "as ELEMENTS, but bit by bit: for pure moves, and for outputs that pack a lane into a bit or a nibble"


class ValueDependentFlow(NamedTuple):
    """A flow of undefined bits that depends on the inputs' values too, as under a mask register.

    `spread` gets the list of the reads and the list of their undefined bits, and returns those of each write.
    """

    spread: Callable[[Sequence[Array], Sequence[Array]], Any]


def all_bits(chosen: Array | np.bool_, dtype: Any = np.int64) -> Array:
    """Returns all ones for the chosen elements and 0 for the others. The default type keeps that under any cast."""
    return np.asarray(chosen * ~np.dtype(dtype).type(0))


def into_nibbles(undefined: Array) -> Array:
    """The flow of a conversion to a 4-bit type: returns the undefined bits of the packed output."""
    return pack_nibbles((undefined != 0) * np.uint8(0xF))


def from_nibbles(undefined: Array) -> Array:
    """Returns the flow of a conversion from a 4-bit type."""
    return all_bits(unpack_nibbles(undefined) != 0)


class Hazard(Named):
    """Which dependent calls of one pipe need a barrier between them."""

    NONE = "none"
    TARGETS = "two writes"  # the copy pipes
    ANY = "any two"  # the vector unit of A2 and A3, and small matrix products
    STORE_LOAD = "a write and a later read"  # inside a vector function of the 950


class Assumed(NamedTuple):
    """What a recorded kernel loaded. The calls that follow were made from it, so a replay must load the same."""

    values: Array
    if_defined: bool  # undefined elements are passed over, since the kernel may not have used them
    is_polled: bool  # the kernel would have loaded again until it saw these values


class Plan(NamedTuple):
    """Reads regions, computes, and writes regions. Bounds, races, definedness and authorship follow from that.

    `compute` gets one stored array per read, in the region's shape, and must not change them. It returns one array
    per write (bare if there is one), which is broadcast to the region's shape. It must be pure and must not raise,
    since it also runs on fillers. Without `compute`, the reads are copied to the writes.
    """

    reads: Sequence[Region]
    writes: Sequence[Region]
    compute: Callable[..., Any] | None = None
    # Or a function like `compute`, from the undefined bits of each read to those of each write (unsigned arrays).
    flow: Flow | ValueDependentFlow | Callable[..., Any] = Flow.ELEMENTS
    # Sees the reads, with undefined bits as zeros, before they are computed on. An error stops the run.
    inspect: Callable[..., Fault | None] | None = None
    result: DType | None = None  # on PIPE_S only: `compute` returns one more element, the call's result
    scratch: Sequence[Region] = ()  # written too, and undefined afterwards
    passed_over: Sequence[Region] = ()  # would have been written under a full mask; only for blaming a stale one
    atomic: bool = False  # the writes are among the reads, and race with no other atomic update
    expects_undefined: bool = False  # it gets no warning for writing undefined data to global memory
    cached: bool = False  # it reaches global memory through the scalar unit's data cache
    pipe: Pipe | None = None  # if not the overload's
    hazard: Hazard | None = None  # if not the pipe's usual one
    result_to: str = "result"  # or an `updated` parameter; an element of an array is `name[i]`
    assumed: Assumed | None = None  # of a scalar load: what its one read must hold


def moving(reads: Sequence[Region], writes: Sequence[Region], move: Callable[..., Any]) -> Plan:
    """Returns a plan whose function only moves bits and adds zeros, so that it can move the undefined bits too."""
    return Plan(reads, writes, move, move)


def filled(region: Region, value: Array | int = 0) -> Plan:
    """Returns a plan that writes a constant, or what `scalar_operand` gave."""
    stored = np.asarray(value, region.dtype.storage)
    return Plan([], [region], lambda: stored)


def to_variable(element: Region, param: str = "result") -> Plan:
    """Returns a plan in which the scalar unit reads one element into the variable that was passed as `param`."""
    return Plan([element], [], lambda value: value, Flow.LANES, result=element.dtype, result_to=param)


class Control(NamedTuple):
    """What a region held when a `DataDependent` effect read it."""

    values: Array  # undefined bits are zeros
    known: Array  # the defined bits of each element, in the unsigned type of its size
    report_undefined: Callable[[Array], None]

    def require(self, bits: Any = None) -> Array:
        """Returns the values, after reporting a finding if any of the needed `bits` is undefined.

        `bits` is a mask per element, as integers or as bools for whole elements. By default all are needed.
        """
        missing = ~self.known
        if bits is not None:
            bits = np.asarray(bits)
            missing = missing * bits if bits.dtype == bool else missing & bits.astype(missing.dtype)
        if missing.any():
            self.report_undefined(missing != 0)
        return self.values


class DataDependent(NamedTuple):
    """For accesses that depend on data: a store under a mask register, a gather.

    When the pipe gets to it, `controls` are read, and `then` gets a `Control` for each. Its answer is kept and used
    again while they hold the same, so it must be pure; it may raise a `Fault`. The scalar unit may answer with
    plans for another pipe, which take their turn there.
    """

    controls: Sequence[Region]
    then: Callable[..., Plan | Sequence[Plan]]
    pipe: Pipe | None = None


# Issues a statement, given its line and its shift. Lines that differ only in an offset into global memory share a
# statement, and the shift is that offset in bytes.
Action = Callable[[int, int], Any]
