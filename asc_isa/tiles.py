"""PTO's tiles and global tensors: what may be declared, and where each element lies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from asc_isa.dtypes import I64, DType
from asc_isa.faults import Fault
from asc_isa.fractals import FRACTAL_ROWS, Fractals, laid_out, left_layout
from asc_isa.params import ArrayType, Location, option
from asc_isa.products import BLOCK, Product, Space
from asc_isa.tile_enums import GLOBAL_LAYOUT, PAD_VALUE, TILE_LAYOUT
from asc_isa.values import Pointer, View, moved_to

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

# What may follow the shape in `.tile` and the pointer in `.view`.
TILE_OPTIONS = (
    option("valid", ArrayType(I64, 2), None),
    option("layout", TILE_LAYOUT, None),
    option("pad", PAD_VALUE, "Null"),
)
VIEW_OPTIONS = (
    option("shape", ArrayType(I64), None),
    option("stride", ArrayType(I64), None),
    option("layout", GLOBAL_LAYOUT, "ND"),
)


class Tile(NamedTuple):
    pointer: Pointer
    location: Location
    rows: int
    cols: int
    valid: tuple[int, int]
    layout: str
    pad: str

    @property
    def dtype(self) -> DType:
        return self.pointer.dtype

    @property
    def size(self) -> int:
        return self.rows * self.cols * self.dtype.size

    @property
    def stored_valid(self) -> tuple[int, int]:
        """The shape of the valid region's stored elements: what DATA and `.expect` count."""
        return self.valid

    @property
    def fractals(self) -> Fractals:
        across = FRACTAL_ROWS if self.location is Location.ACC else None
        return laid_out(self.layout, self.rows, self.cols, self.dtype.size, across)

    @property
    def box(self) -> tuple[int, int]:
        """Rows and columns of one fractal; a plain layout is a single box."""
        return self.fractals.box

    def offset(self, row: Any, col: Any) -> Any:
        """The byte offset of an element; `row` and `col` may be arrays."""
        return self.fractals.offset(row, col)

    def at(self, address: int) -> Tile:
        assert self.pointer.buffer is not None
        return self._replace(pointer=moved_to(self.pointer.buffer.declared, address).pointer)

    def with_valid(self, valid: tuple[int, int]) -> Tile:
        if not (0 <= valid[0] <= self.rows and 0 <= valid[1] <= self.cols):
            found = f"found {list(valid)} in a tile of [{self.rows}, {self.cols}]"
            raise Fault("range", "the valid region must lie inside the tile", operand="valid", found=found)
        return self._replace(valid=valid)


def make_tile(
    product: Product, location: Location, dtype: DType, shape: tuple[int, ...], options: Mapping[str, Any]
) -> Tile:
    """The tile that a `.tile` line declares, at address 0; it is refused if PTO's `Tile` type would be."""
    if len(shape) != 2:
        raise Fault("syntax", "a tile has two dimensions", operand="shape", help="write NAME[ROWS, COLS]")
    rows, cols = shape
    layout = options["layout"] or _natural_layout(product, location)
    tile = Tile(Pointer(SPACE_OF[location], dtype, 0), location, rows, cols, (rows, cols), layout, options["pad"])
    if layout in ("ND", "DN"):
        line, length = ("row", cols * dtype.size) if layout == "ND" else ("column", rows * dtype.size)
        if length % BLOCK:
            message = f"a {line} of a tile with layout {layout} must be a multiple of 32 bytes"
            way_out = "pad the tile, and give its real size with valid=[R, C]"
            raise Fault("alignment", message, operand="shape", found=f"found {length} bytes", help=way_out)
    elif rows % tile.box[0] or cols % tile.box[1]:
        message = f"a tile with layout {layout} must consist of whole fractals"
        raise Fault("alignment", message, operand="shape", found=f"a fractal is {list(tile.box)}")
    return tile.with_valid(options["valid"] or (rows, cols))


def _natural_layout(product: Product, location: Location) -> str:
    if location is Location.LEFT:
        return left_layout(product)
    return {Location.RIGHT: "ZN", Location.ACC: "NZ"}.get(location, "ND")


def make_view(pointer: Pointer, options: Mapping[str, Any]) -> View:
    """The global tensor that a `.view` line declares."""
    shape, strides, layout = options["shape"], options["stride"], options["layout"]
    if not shape or len(shape) > 5:
        raise Fault("range", "a view has one to five dimensions", operand="shape", help="write shape=[ROWS, COLS]")
    if strides is not None and len(strides) != len(shape):
        found = f"found {len(strides)} for {len(shape)} dimensions"
        raise Fault("range", "a view has one stride for each dimension", operand="stride", found=found)
    for name, numbers in (("shape", shape), ("stride", strides or ())):
        if any(number < 0 for number in numbers):
            raise Fault("range", f"a view's {name} cannot be negative", operand=name, found=f"found {list(numbers)}")
    padding = 5 - len(shape)
    shape = (1,) * padding + shape
    if strides is None:
        return View(pointer, shape, dense_strides(shape, layout), layout)
    span = max(extent * stride for extent, stride in zip(shape[padding:], strides))
    return View(pointer, shape, (span,) * padding + strides, layout)


def dense_strides(shape: tuple[int, ...], layout: str) -> tuple[int, ...]:
    strides, step = [0] * 5, 1
    for axis in (3, 4, 2, 1, 0) if layout.endswith("DN") else (4, 3, 2, 1, 0):
        strides[axis] = step
        step *= shape[axis]
    return tuple(strides)
