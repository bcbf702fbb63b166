"""The cube unit's matrix product, for the C API and for tiles.

It works on whole fractals: the padding rows and columns of the result come from those of the operands, and are
undefined where those are. The padding along K takes no part.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import E4M3, E5M2, E8M0, F32, HIF8, I32, U8, DType, Rounding
from asc_isa.families.system.control import ControlBit
from asc_isa.fractals import FRACTAL_ROWS, boxes, laid_out, left_layout
from asc_isa.numerics import Array, decode, encode, unpack_nibbles
from asc_isa.products import BLOCK, Product, Space
from asc_isa.values import Pointer
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Hazard, Plan, all_bits
from interpreter.plans.footprint import as_runs
from interpreter.plans.regions import Region
from interpreter.plans.settings import control_bit

MX_GROUP = 32  # elements along K that share a scale
_FEWEST_PIPELINED_FRACTALS = 10  # the chip orders dependent products by itself only from this size on
_LONGEST_EXACT_SUM = 1024  # of int8 products, in a float


class Mode(NamedTuple):
    """What the control register says about products."""

    hf32: Rounding | None = None  # how float operands are rounded first
    hif8: bool = False  # fp8 operands are read as hifloat8
    saturate: bool = False  # infinite results become the greatest float, and NaN becomes 0


def current_mode(context: CallContext) -> Mode:
    ties = Rounding.NEAREST_AWAY if control_bit(context, ControlBit.HF32_TIES_AWAY) else Rounding.NEAREST_EVEN
    return Mode(
        ties if control_bit(context, ControlBit.HF32) else None,
        control_bit(context, ControlBit.FP8_IS_HIF8),
        not control_bit(context, ControlBit.KEEP_INFINITY),
    )


def to_hf32(values: Array, product: Product, rounding: Rounding) -> Array:
    """Returns floats with 11 bits of fraction left, or 10 on the 950."""
    dropped = 13 if product is Product.A950 else 12
    bits = values.view(np.uint32)
    nudge: Array | int = 1 << (dropped - 1)
    if rounding is Rounding.NEAREST_EVEN:
        nudge = nudge - 1 + (bits >> dropped & 1)
    return np.where(np.isnan(values), values, ((bits + nudge) >> dropped << dropped).view(np.float32))


def scales_of(matrix: Pointer) -> Pointer:
    """Returns where the MX scales of a matrix in L0A or L0B lie."""
    return Pointer(Space.SCALE_A if matrix.space is Space.L0A else Space.SCALE_B, E8M0, matrix.address // 16)


def indices_of(matrix: Pointer) -> Pointer:
    """Returns where the indices of a sparse matrix in L0B lie."""
    return Pointer(Space.SPARSE_INDICES, U8, matrix.address // 4)


def accumulator(pointer: Pointer, m: int, n: int) -> Region:
    """Returns the fractals of L0C that an m by n product writes."""
    return regions.of_fractals(pointer, laid_out("NZ", m, n, 4, FRACTAL_ROWS), m, n)


class Matmul(NamedTuple):
    """c = a (m by k) times b (k by n), plus `start`. The pointers' types are the operands'; no extent is 0."""

    product: Product
    c: Pointer
    a: Pointer
    b: Pointer
    m: int
    k: int
    n: int
    start: Pointer | None = None  # an accumulator in L0C (usually `c`), or one row in the bias table
    mode: Mode = Mode()
    gemv: bool = False  # m is 1, and `a` and its scales are plain vectors
    k_aligned: bool = False  # on A2 and A3: the rows of a float `a` are padded to 16 elements, not 8
    scales: tuple[Pointer, Pointer] | None = None  # of `a` and `b`, in an MX product
    indices: Pointer | None = None  # in a sparse product: `b` has k / 2 rows, and these say where they belong

    def plan(self) -> Plan:
        target = accumulator(self.c, self.m, self.n)
        reads = [self._left(), self._right(), *self._extras()]
        if self.start and self.start.space is self.c.space:
            reads.append(accumulator(self.start.cast(self.c.dtype), self.m, self.n))
        elif self.start:
            reads.append(regions.dense(self.start, target.shape[2:], self.c.dtype))
        scratch = []
        if self.gemv:
            shape, strides = target.shape, target.strides
            assert strides is not None
            scratch = [regions.strided(self.c.plus_bytes(strides[1]), (1, FRACTAL_ROWS - 1, *shape[2:]), strides)]
        is_small = (self.m // FRACTAL_ROWS) * (self.n // FRACTAL_ROWS) < _FEWEST_PIPELINED_FRACTALS
        # An undefined integer does no harm where it meets a zero, but an undefined float may be a NaN.
        flow = self._flow(target.shape) if self.c.dtype.is_float else Flow.ELEMENTS
        hazard = Hazard.ANY if is_small else Hazard.NONE
        return Plan(reads, [target], self._compute(target.shape), flow, scratch=scratch, hazard=hazard)

    def _stored(self, count: int) -> int:
        return boxes(count, 2) if self.a.dtype.packed else count

    def _left(self) -> Region:
        k = self._stored(self.k)
        if self.gemv:
            return regions.dense(self.a, (1, 1, 1, k))
        pitch = boxes(k) * FRACTAL_ROWS if self.k_aligned and self.a.dtype is F32 else k
        fractals = laid_out(left_layout(self.product), self.m, pitch, self.a.dtype.size)
        return regions.of_fractals(self.a, fractals, self.m, k)

    def _right(self) -> Region:
        """Returns the right operand, transposed: it then lies as NZ does, and both operands have K last."""
        k = boxes(self.k, 4) * 2 if self.indices else self._stored(self.k)
        return regions.of_fractals(self.b, laid_out("NZ", self.n, k, self.b.dtype.size), self.n, k)

    def _extras(self) -> list[Region]:
        if self.indices:
            per_row = boxes(self.k, 8)
            return [
                regions.of_fractals(self.indices, laid_out("NZ", self.n, per_row, 1, BLOCK // 4), self.n, per_row, U8)
            ]
        if not self.scales:
            return []
        groups = boxes(self.k, MX_GROUP)

        def scale(pointer: Pointer, rows: int) -> Region:
            return regions.of_fractals(pointer, laid_out("ZZ", rows, groups, 1, 2), rows, groups, E8M0)

        left, right = self.scales
        return [
            regions.dense(left, (1, 1, 1, groups), E8M0) if self.gemv else scale(left, self.m),
            scale(right, self.n),
        ]

    def _reader(self, dtype: DType) -> Callable[[Array], Array]:
        """Returns a function from an operand's fractals to its values, as floats with K on the last axis."""
        dtype = HIF8 if self.mode.hif8 and dtype in (E4M3, E5M2) and not self.scales else dtype
        hf32 = self.mode.hf32 if dtype is F32 else None
        is_wide = self.scales or (not dtype.is_float and self.k > _LONGEST_EXACT_SUM)
        wide = np.float64 if is_wide else np.float32

        def read(stored: Array) -> Array:
            values = decode(_rows(stored), dtype).astype(wide, copy=False)
            return to_hf32(values, self.product, hf32) if hf32 else values

        return read

    def _compute(self, shape: tuple[int, ...]) -> Callable[..., Array]:
        read_a, read_b, k = self._reader(self.a.dtype), self._reader(self.b.dtype), self.k
        is_float, saturate = self.c.dtype.is_float, self.mode.saturate

        def compute(a: Array, b: Array, *rest: Array) -> Array:
            left, right = read_a(a)[:, :k], read_b(b)
            right = (_spread(right, _rows(rest[0])) if self.indices else right)[:, :k]
            with np.errstate(all="ignore"):
                if self.scales:
                    left, right = _scaled(left, rest[0]), _scaled(right, rest[1])
                total = (left @ right.T).reshape(shape[0], -1, *shape[2:])
                if not is_float:
                    total = total.astype(np.int64)
                    return encode(total + rest[-1] if self.start else total, I32, saturate=True)
                total = (total + rest[-1] if self.start else total).astype(np.float32, copy=False)
            return encode(total, F32, saturate=True) if saturate else total

        return compute

    def _flow(self, shape: tuple[int, ...]) -> Callable[..., Array]:
        """An undefined element spoils its row or its column of the result."""
        k, groups = self.k, boxes(self.k, MX_GROUP)

        def spoilt(missing: Array, count: int, is_packed: bool = False) -> Array:
            rows = unpack_nibbles(_rows(missing)) if is_packed else _rows(missing)
            return np.asarray(rows[:, :count].any(axis=1))

        def flow(a: Array, b: Array, *rest: Array) -> Array:
            rows, cols = spoilt(a, k, self.a.dtype.packed), spoilt(b, k, self.b.dtype.packed)
            if self.scales:
                rows, cols = rows | spoilt(rest[0], groups), cols | spoilt(rest[1], groups)
            undefined = (rows[:, None] | cols).reshape(shape[0], -1, *shape[2:])
            return all_bits(undefined | (rest[-1] != 0) if self.start else undefined, np.uint32)

        return flow


def _rows(fractals: Array) -> Array:
    return np.ascontiguousarray(as_runs(fractals)).view(fractals.dtype).reshape(len(fractals) * fractals.shape[1], -1)


def _scaled(values: Array, scales: Array) -> Array:
    return values * decode(_rows(scales), E8M0).repeat(MX_GROUP, axis=1)[:, : values.shape[1]]


def _spread(kept: Array, indices: Array) -> Array:
    """Undoes 2-of-4 sparsity. Of each pair of 2-bit indices, the second counts from the group's second element."""
    pairs = unpack_nibbles(indices)[..., None]
    places = np.arange(4)
    groups = kept[:, 0::2, None] * (pairs & 3 == places) + kept[:, 1::2, None] * ((pairs >> 2) + 1 == places)
    return np.asarray(groups).reshape(len(kept), -1)
