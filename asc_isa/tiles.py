"""PTO's tiles: what may be declared, and where each element lies."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod
from typing import Any, NamedTuple

from asc_isa.dtypes import BF16, BOOL, F16, F32, I4, I64, U8, U16, DType
from asc_isa.faults import Code, Fault
from asc_isa.fractals import FRACTAL, Fractals, laid_out, left_layout, rounded_up
from asc_isa.params import ArrayType, Location, T, option
from asc_isa.products import BLOCK, Product, Space
from asc_isa.tile_enums import COMPACT_MODE, PAD_VALUE, TILE_LAYOUT
from asc_isa.values import Pointer, Scalar, moved_to

SPACE_OF = {
    Location.VEC: Space.UB,
    Location.MAT: Space.L1,
    Location.LEFT: Space.L0A,
    Location.RIGHT: Space.L0B,
    Location.ACC: Space.L0C,
    Location.BIAS: Space.BT,
    Location.SCALING: Space.FB,
    Location.SCALE_LEFT: Space.SCALE_A,
    Location.SCALE_RIGHT: Space.SCALE_B,
}

PLAIN = ("ND", "DN")
CONV_RANKS = {"NC1HWC0": (5,), "NDC1HWC0": (6,), "FRACTAL_Z": (4, 5), "FRACTAL_Z_3D": (4, 5)}
CONV_RANKS |= {"NCHW": (4,), "NCDHW": (5,), "GNCHW": (5,), "GNC1HWC0": (6,)}  # which only TTRANS takes
ACC_FRACTAL, MX_FRACTAL = 1024, 32  # bytes, as `fractal=` gives them
_ACROSS = {ACC_FRACTAL: 16, MX_FRACTAL: 2}
_NATURAL_FRACTAL = {Location.ACC: ACC_FRACTAL, Location.SCALE_LEFT: MX_FRACTAL, Location.SCALE_RIGHT: MX_FRACTAL}
_NATURAL_LAYOUT = {Location.RIGHT: "ZN", Location.ACC: "NZ", Location.SCALE_LEFT: "ZZ", Location.SCALE_RIGHT: "NN"}
_GENERAL = (Location.VEC, Location.MAT)  # as against the cube unit's own memories
_INFINITY = {F16: 0x7C00, BF16: 0x7F80, F32: 0x7F800000}


class Conv(NamedTuple):
    """What PTO's ConvTile has beyond a tile: its shape, and the convolution that TIMG2COL reads it for."""

    shape: tuple[int, ...]
    fmap_h: int = 0
    fmap_w: int = 0
    pad_list: tuple[int, ...] = (0, 0, 0, 0)  # left, right, top, bottom
    filter_h: int = 1
    filter_w: int = 1
    dilation_h: int = 1
    dilation_w: int = 1
    stride_h: int = 1
    stride_w: int = 1
    channel_size: int = 0
    transpose: int = 0
    repeat_stride: int = 0
    repeat_time: int = 1
    repeat_mode: int = 0
    dst_stride: int = 0
    dst_mposition: int = 0


# What may follow the shape in `.tile`. The fields can vary, and be set later: `t.valid = [r, c]`.
TILE_OPTIONS = (
    option("layout", TILE_LAYOUT, None),
    option("pad", PAD_VALUE, "Null"),
    option("fractal", U16, None),
    option("compact", COMPACT_MODE, "Null"),
    option("dynamic", BOOL, 0),
    option("dynamic_cols", BOOL, None),
)
TILE_FIELDS = (
    option("valid", ArrayType(I64, 2), None),
    option("pad_value", T, None),
    option("pad_list", ArrayType(U8, 4), None),
    *(option(name, BOOL, None) for name in ("k_aligned", "transpose")),
    *(option(f"{name}_{side}", U16, None) for name in ("fmap", "filter") for side in "hw"),
    *(option(f"{name}_{side}", U8, None) for name in ("dilation", "stride") for side in "hw"),
    *(option(name, U16, None) for name in ("channel_size", "repeat_stride", "dst_stride", "dst_mposition")),
    *(option(name, U8, None) for name in ("repeat_time", "repeat_mode")),
)


def byte_count(dtype: DType, values: int) -> int:
    """Returns the bytes that so many values take. PTO's shapes and strides count the values of a 4-bit type."""
    return (values + 1) // 2 if dtype.packed else values * dtype.size


class Tile(NamedTuple):
    """PTO's Tile, or with `conv` its ConvTile, whose rows are the 32-byte runs of its last dimension."""

    pointer: Pointer
    location: Location
    rows: int
    cols: int
    valid: tuple[int, int]
    layout: str
    pad: str = "Null"  # or "Custom", with `custom_pad`
    fractal: int = FRACTAL
    compact: str = "Null"
    dynamic: bool = False  # its valid rows are DYNAMIC in C++, which a few instructions act on
    dynamic_cols: bool = False  # the same for its valid columns
    custom_pad: int = 0  # bits
    k_aligned: bool = False  # on A2 and A3: a float operand is padded to 16 along k, as a transposing load leaves it
    conv: Conv | None = None
    overstated: tuple[int, int] | None = None  # the valid region as given, where `valid` had to be cut to the tile

    @property
    def dtype(self) -> DType:
        return self.pointer.dtype

    @property
    def size(self) -> int:
        """The bytes that it takes. Some moves out of UB step a byte for each column of a 4-bit tile: it has room."""
        count = self.rows * self.cols
        return count * self.dtype.size if self.location in _GENERAL else byte_count(self.dtype, count)

    @property
    def is_constant(self) -> bool:
        """Whether C++ knows its valid size when compiling."""
        return not (self.dynamic or self.dynamic_cols)

    @property
    def has_constant_whole_rows(self) -> bool:
        return self.valid[1] == self.cols and not self.dynamic_cols

    @property
    def is_row_major(self) -> bool:
        """PTO's BLayout: the order of its fractals, or of its elements if it has none."""
        return self.layout in ("ND", "ZZ", "ZN")

    @property
    def runs_along_rows(self) -> bool:
        """Whether neighbours in memory are neighbours in a row."""
        return self.layout not in ("DN", "ZN", "NN")

    def stored(self, rows: int, cols: int) -> tuple[int, int]:
        """Returns a shape or a corner in stored elements: a 4-bit type packs two neighbours into one."""
        if not self.dtype.packed:
            return rows, cols
        return (rows, (cols + 1) // 2) if self.runs_along_rows else ((rows + 1) // 2, cols)

    @property
    def stored_valid(self) -> tuple[int, int]:
        """The shape of the valid region's stored elements: what DATA and `.expect` count."""
        return self.stored(*self.valid)

    @property
    def fractals(self) -> Fractals:
        """Where its stored elements lie. A compact tile of the cube unit has only the fractals that are valid."""
        is_compact = self.compact == "Normal" and self.location not in _GENERAL
        rows, cols = self.stored_valid if is_compact else self.stored(self.rows, self.cols)
        if is_compact and self.k_aligned and self.layout == "ZZ":
            cols = rounded_up(cols, 16)
        if self.dtype is I4 and (self.location, self.layout) == (Location.VEC, "ND"):
            cols = self.cols  # TCVT packs each row, but steps a byte for each column
        if self.conv or (self.rows == 1 and self.runs_along_rows):
            return laid_out("ND", rows, cols, self.dtype.size)
        whole = laid_out(self.layout, rows, cols, self.dtype.size, _ACROSS.get(self.fractal))
        if self.layout == "NZ" and not is_compact:  # in UB, a column of fractals may end in a part of one
            return whole._replace(between=(whole.between[0], rows * whole.inside[0]))
        return whole

    @property
    def needed(self) -> int:
        """The bytes that must lie inside its memory. The cube unit's tiles are used only up to their valid fractals."""
        if self.location not in (Location.LEFT, Location.RIGHT, Location.ACC) or self.conv or not all(self.valid):
            return self.size
        shape, strides = self.fractals.covering(*self.stored_valid)
        return min(self.size, sum((count - 1) * stride for count, stride in zip(shape, strides)) + self.dtype.size)

    @property
    def box(self) -> tuple[int, int]:
        """Rows and columns of one fractal; a plain layout is a single box."""
        return self.fractals.box

    @property
    def pad_bits(self) -> int:
        """The element that it is padded with. PTO has no least or greatest value of 64-bit types and small floats."""
        dtype = self.dtype
        if self.pad == "Custom":
            return self.custom_pad
        if self.pad in ("Max", "Min") and dtype in _INFINITY:
            sign = 1 << (dtype.bits - 1) if self.pad == "Min" else 0
            return sign | _INFINITY[dtype]
        if self.pad in ("Max", "Min") and not dtype.is_float and 8 <= dtype.bits <= 32:
            return (dtype.high if self.pad == "Max" else dtype.low) % (1 << dtype.bits)
        return 0

    def offset(self, row: Any, col: Any) -> Any:
        """The byte offset of a stored element; `row` and `col` may be arrays."""
        return self.fractals.offset(row, col)

    def cast(self, dtype: DType) -> Tile:
        return self._replace(pointer=self.pointer.cast(dtype))

    def at(self, address: int) -> Tile:
        assert self.pointer.buffer is not None
        return self._replace(pointer=moved_to(self.pointer.buffer.declared, address).pointer)

    def with_valid(self, valid: tuple[int, int]) -> Tile:
        """Returns the tile with this valid region.

        C++ does not check a dynamic region, so one that is too large is refused only by a call that uses it.
        """
        inside = (min(valid[0], self.rows), min(valid[1], self.cols))
        if min(valid) < 0 or (inside != valid and self.is_constant):
            raise self.outside(valid, "valid")
        return self._replace(valid=inside, overstated=valid if inside != valid and all(valid) else None)

    def outside(self, valid: tuple[int, int], operand: str) -> Fault:
        """Returns the fault for a valid region that is larger than the tile."""
        found = f"found {list(valid)} in a tile of [{self.rows}, {self.cols}]"
        return Fault(Code.RANGE, "the valid region must lie inside the tile", operand=operand, found=found)

    def with_field(self, name: str, value: Any) -> Tile:
        """Returns the tile with one of `TILE_FIELDS` set."""
        if name == "pad_value":
            bits = value.bits if isinstance(value, Scalar) else value % (1 << self.dtype.bits)
            return self._replace(pad="Custom", custom_pad=bits)
        if (name in Conv._fields) != bool(self.conv):
            way_out = f"a convolution tile has one of the layouts {', '.join(CONV_RANKS)}"
            raise Fault(
                Code.CONSTRAINT, f"a tile with layout {self.layout} has no `{name}`", operand=name, help=way_out
            )
        if self.conv:
            return self._replace(conv=self.conv._replace(**{name: value}))
        return self.with_valid(value) if name == "valid" else self._replace(k_aligned=bool(value))


def natural_layout(product: Product, location: Location) -> str:
    return left_layout(product) if location is Location.LEFT else _NATURAL_LAYOUT.get(location, "ND")


def natural_fractal(location: Location) -> int:
    return _NATURAL_FRACTAL.get(location, FRACTAL)


def make_tile(
    product: Product, location: Location, dtype: DType, shape: tuple[int, ...], options: Mapping[str, Any]
) -> Tile:
    """Returns the tile that a `.tile` line declares, at address 0. Raises if PTO's `Tile` type would not compile."""
    layout, pointer = options["layout"] or natural_layout(product, location), Pointer(SPACE_OF[location], dtype, 0)
    if len(shape) not in CONV_RANKS.get(layout, (2,)):
        ranks = " or ".join(map(str, CONV_RANKS.get(layout, (2,))))
        way_out = "the last one spans 32 bytes" if layout in CONV_RANKS else "write NAME[ROWS, COLS]"
        raise Fault(Code.SYNTAX, f"a tile with layout {layout} has {ranks} dimensions", operand="shape", help=way_out)
    fractal = natural_fractal(location) if options["fractal"] is None else options["fractal"]
    if fractal not in (FRACTAL, ACC_FRACTAL, MX_FRACTAL):
        raise Fault(Code.RANGE, "`fractal` must be 512, 1024 or 32", operand="fractal", found=f"found {fractal}")
    rows, cols = prod(shape[:-1]), shape[-1]
    tile = Tile(pointer, location, rows, cols, (rows, cols), layout, options["pad"], fractal, options["compact"])
    dynamic_cols = options["dynamic"] if options["dynamic_cols"] is None else options["dynamic_cols"]
    tile = tile._replace(dynamic=bool(options["dynamic"]), dynamic_cols=bool(dynamic_cols))
    if layout in CONV_RANKS:
        return tile._replace(conv=Conv(shape))
    _check_shape(tile)
    return tile


def _check_shape(tile: Tile) -> None:
    way_out = "pad the tile, and give its real size with valid=[R, C]"
    layout, size = tile.layout, tile.dtype.size
    if layout in PLAIN:
        line, length = ("row", tile.cols * size) if layout == "ND" else ("column", tile.rows * size)
        if length % BLOCK:
            message = f"a {line} of a tile with layout {layout} must be a multiple of 32 bytes"
            raise Fault(Code.ALIGNMENT, message, operand="shape", found=f"found {length} bytes", help=way_out)
        if tile.fractal == FRACTAL:
            return
    inner = "N" if layout in PLAIN else layout[1]
    rows, cols = laid_out("N" + inner, 1, 1, size, _ACROSS.get(tile.fractal)).box
    any_rows = tile.location is Location.VEC or tile.fractal == MX_FRACTAL or tile.rows == 1
    if tile.cols % cols or (tile.rows % rows and not any_rows):
        message = f"a tile with layout {layout} must consist of whole fractals"
        raise Fault(Code.ALIGNMENT, message, operand="shape", found=f"a fractal is [{rows}, {cols}]", help=way_out)
