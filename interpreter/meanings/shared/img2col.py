"""The 3D load: unrolls a feature map in L1 into the matrix of a convolution, and puts a part of that in L0A or L0B.

The map is NC1HWC0: blocks of 32 bytes of channels, and then a narrower block of those left over. A row of the matrix
is one position of the filter; its columns run over the blocks, then the filter's taps, then a block's channels.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import U32, UNSIGNED_OF_SIZE
from asc_isa.enums import FMATRIX_CONFIG, LOAD3D_CONFIG
from asc_isa.families.cube.convolution import (
    BOUNDARY_HOLDS_SOURCE,
    FILTER_FITS,
    MAP_SIZE,
    RESULT_STRIDE,
    WHOLE_FRACTALS,
)
from asc_isa.faults import Code, Fault, disputed
from asc_isa.fractals import FRACTAL, FRACTAL_ROWS, Fractals, boxes, laid_out, rounded_up
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, MEMORIES, Product, Space
from asc_isa.values import Pointer
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.effects import Plan, all_bits
from interpreter.plans.regions import Region

# Each pair is the first register and the second, `_b`. A2 and A3 have a second one only of FMATRIX.
FMATRIX = (Setting("FMATRIX", 0), Setting("FMATRIX_B", 0))
REPEAT = (Setting("3D repeat", LOAD3D_CONFIG.default), Setting("3D repeat B", LOAD3D_CONFIG.default))
PADDING: tuple[Setting[int | None], ...] = (Setting("padding", None), Setting("padding B", None))
BOUNDARY = Setting("3D boundary", 0)

_WORD = 4  # bytes that always move together: the fewest channels that a block may have
_LARGEST_SIDE = 32767
_UNSET_PADDING = (
    "nothing has set the padding value, as the pages ask; PTO's convolution kernel counts on 0, and so do we"
)


class Registers(NamedTuple):
    """The configuration words that a 3D load runs under."""

    fmatrix: int
    repeat: int
    padding: int | None  # None if nothing has set it
    boundary: int = 0


def current_registers(context: CallContext, product: Product, second: bool) -> Registers:
    others = second and product is Product.A950
    return Registers(
        context.get(FMATRIX[second]), context.get(REPEAT[others]), context.get(PADDING[others]), context.get(BOUNDARY)
    )


class ConvolutionAxis(NamedTuple):
    """The height or the width of a convolution."""

    size: int
    before: int
    after: int
    taps: int
    stride: int
    dilation: int

    @property
    def positions(self) -> int:
        return (self.before + self.size + self.after - (self.taps - 1) * self.dilation - 1) // self.stride + 1

    def place(self, position: Array, tap: Array) -> tuple[Array, Array]:
        """Returns where in the map a tap falls, and whether that is inside it."""
        at = position * self.stride + tap * self.dilation - self.before
        return at, (at >= 0) & (at < self.size)


class Img2col(NamedTuple):
    """One 3D load. Pairs are (height, width), or (m, k) of the matrix, in elements. No extent is 0."""

    product: Product
    dst: Pointer
    src: Pointer
    registers: Registers
    channels: int
    taps: tuple[int, int]
    strides: tuple[int, int]
    dilations: tuple[int, int]
    start: tuple[int, int]
    extent: tuple[int, int]
    transpose: bool = False  # a load to L0B always transposes

    def plan(self, context: CallContext) -> Plan | None:
        if not LOAD3D_CONFIG.get(self.registers.repeat, "rpt_time"):
            return None
        down, across = self._axes()
        bits, dtype = self.src.dtype.bits, UNSIGNED_OF_SIZE[self.src.dtype.size]
        height, width = down.positions * across.positions, self.channels * down.taps * across.taps
        self._check_extent(height, width)
        self._check_room()
        rows, is_wanted = self._along(0, FRACTAL_ROWS)
        cols = self._along(1, BLOCK * 8 // bits)[0][:: _WORD * 8 // bits]
        exists = (is_wanted & (rows < height))[:, None] & (cols < width)
        offsets, is_inside = self._offsets(down, across, rows[:, None], cols * bits // 8)
        source = self._gathered(offsets, exists & is_inside)
        is_padding = exists & ~is_inside
        if self.registers.padding is None and is_padding.any():
            context.report(disputed(_UNSET_PADDING))
        target, arrange = self._target(len(rows), len(cols) * _WORD // dtype.size)
        fill = is_padding * np.uint32(self._padding_word())

        def move(words: Array) -> Array:
            return arrange(np.ascontiguousarray(words).view(dtype.storage))

        unknown = move(all_bits(exists, np.uint32)) == 0
        assert target.strides is not None
        scratch = (
            [regions.strided(target.pointer, target.shape, target.strides, dtype, unknown)] if unknown.any() else []
        )
        return Plan([source], [target], lambda words: move(words | fill), move, scratch=scratch)

    def _axes(self) -> tuple[ConvolutionAxis, ConvolutionAxis]:
        axes = []
        for index, (name, *sides) in enumerate((("height", "top", "bottom"), ("width", "left", "right"))):
            size = FMATRIX_CONFIG.get(self.registers.fmatrix, f"l1_{name}")
            if not 1 <= size <= _LARGEST_SIDE:
                way_out = "set the map's size first, in the register that this call picks"
                raise MAP_SIZE.broken(None, f"its {name} is {size}", way_out)
            before, after = (FMATRIX_CONFIG.get(self.registers.fmatrix, f"padding_{side}_size") for side in sides)
            axis = ConvolutionAxis(size, before, after, self.taps[index], self.strides[index], self.dilations[index])
            if axis.positions < 1:
                found = f"it spans {(axis.taps - 1) * axis.dilation + 1} in a padded {name} of {before + size + after}"
                raise FILTER_FITS.broken(None, found, "pad the map, or use a smaller filter")
            axes.append(axis)
        return axes[0], axes[1]

    def _check_extent(self, height: int, width: int) -> None:
        bits = self.src.dtype.bits
        units = (1 if bits == 32 else FRACTAL_ROWS, BLOCK * 8 // bits)
        for name, start, extent, unit, end in zip("mk", self.start, self.extent, units, (height, width)):
            if extent % unit and start + rounded_up(extent, unit) < end:
                found = f"found {extent}, from {start} of {end}"
                raise WHOLE_FRACTALS.broken(f"{name}_extension", found, f"use {rounded_up(extent, unit)}")

    def _check_room(self) -> None:
        """Before an offset is worked out for each element. The exact bounds are checked later, as for any call."""
        times, space = LOAD3D_CONFIG.get(self.registers.repeat, "rpt_time"), self.dst.space
        size = times * boxes(self.extent[0], 8) * 8 * boxes(self.extent[1] * self.src.dtype.bits, BLOCK * 8) * BLOCK
        if size > MEMORIES[self.product][space].size:
            found, way_out = f"it takes {size:,} bytes", "load the matrix in parts, with `m_start_pt` and `k_start_pt`"
            message = f"this call writes outside {space}"
            raise Fault(Code.OUT_OF_BOUNDS, message, operand=self.dst.operand, found=found, help=way_out)

    def _along(self, axis: int, unit: int) -> tuple[Array, Array]:
        """The rows or columns that all repeats take, in whole fractals, and which of them were asked for."""
        word = self.registers.repeat
        times = LOAD3D_CONFIG.get(word, "rpt_time") if LOAD3D_CONFIG.get(word, "rpt_mode") == axis else 1
        steps = np.arange(rounded_up(self.extent[axis], unit))
        starts = self.start[axis] + np.arange(times) * LOAD3D_CONFIG.get(word, "rpt_stride") * unit
        return (starts[:, None] + steps).ravel(), np.tile(steps < self.extent[axis], times)

    def _offsets(
        self, down: ConvolutionAxis, across: ConvolutionAxis, rows: Array, col_bytes: Array
    ) -> tuple[Array, Array]:
        taps, pixel = down.taps * across.taps, self.channels * self.src.dtype.bits // 8
        block, in_block = np.divmod(col_bytes, taps * BLOCK)
        block_width = np.where(block < pixel // BLOCK, BLOCK, pixel % BLOCK or BLOCK)
        tap, channel = np.divmod(in_block, block_width)
        y, y_inside = down.place(rows // across.positions, tap // across.taps)
        x, x_inside = across.place(rows % across.positions, tap % across.taps)
        offsets = block * (down.size * across.size * BLOCK) + (y * across.size + x) * block_width + channel
        return offsets, y_inside & x_inside

    def _gathered(self, offsets: Array, enabled: Array) -> Region:
        src, boundary = self.src, self.registers.boundary
        if boundary and src.address >= boundary:
            raise BOUNDARY_HOLDS_SOURCE.broken(
                src.operand, f"found address {src.address}, and a boundary of {boundary}"
            )
        if boundary and (offsets[enabled] + src.address >= boundary).any():
            offsets, src = (offsets + src.address) % boundary, src._replace(address=0, buffer=None)
        return regions.indexed(src, offsets, U32, enabled)

    def _padding_word(self) -> int:
        word = self.registers.padding or 0
        return word & 0xFFFFFFFF if self.src.dtype.bits == 32 else (word & 0xFFFF) * 0x10001

    def _target(self, rows: int, cols: int) -> tuple[Region, _Arranger]:
        """Returns the target and its arranger, given the size of the part in whole fractals before any transposing."""
        size, is_right = self.src.dtype.size, self.dst.space is Space.L0B
        transposed = self.transpose or is_right
        if transposed:
            rows, cols = cols, rows
        fractals = laid_out("NZ" if is_right or self.product is Product.A950 else "ZZ", rows, cols, size)
        if transposed and cols == boxes(self.extent[0]) * FRACTAL_ROWS:
            cols = self.extent[0]  # a fractal of floats is only 8 wide
        dst = self.dst
        if self.product is Product.A950:
            dst, fractals = self._strided(fractals, rows, cols)
        target = regions.of_fractals(dst, fractals, rows, cols, UNSIGNED_OF_SIZE[size])
        return target, _Arranger(target.shape, transposed)

    def _strided(self, fractals: Fractals, rows: int, cols: int) -> tuple[Pointer, Fractals]:
        """The 950 takes the distance between columns of fractals, and the first one's row, from the repeat word."""
        stride, first = self.registers.repeat >> 32 & 0xFFFF, self.registers.repeat >> 48
        if cols > fractals.box[1] and stride < boxes(rows):
            found = f"found {stride}, and a column has {boxes(rows)} fractals"
            raise RESULT_STRIDE.broken(None, found, f"set the repeat word to ({boxes(rows)} << 32) | (1 << 16)")
        return self.dst.plus_bytes(first * FRACTAL), fractals._replace(between=(FRACTAL, stride * FRACTAL))


class _Arranger(NamedTuple):
    """Cuts or pads a matrix to the four axes of its fractals."""

    shape: tuple[int, ...]
    transposed: bool

    def __call__(self, matrix: Array) -> Array:
        rows, cols = self.shape[0] * self.shape[1], self.shape[2] * self.shape[3]
        matrix = (matrix.T if self.transposed else matrix)[:, :cols]
        if matrix.shape != (rows, cols):
            matrix = np.pad(matrix, ((0, rows - matrix.shape[0]), (0, cols - matrix.shape[1])))
        return matrix.reshape(self.shape)
