"""Prints dump points as a device does, so that the output of one kernel can be the reference for another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import prod

from asc_isa.dtypes import DType
from asc_isa.numerics import decode
from asc_isa.products import Space
from asc_isa.tiles import Tile
from asc_isa.values import View
from ascsim.against.records import kind_of
from interpreter.chip.core import Core
from interpreter.chip.dumps import Dumped
from interpreter.observe.place_view import PlaceView

_MEMORY_NAMES = {Space.BT: "BIAS", Space.FB: "FIXBUF", Space.REGISTER: "REG"}
_ON_A_LINE = 30
_LAYOUT_NAMES = {"NZ": "Nz", "ZN": "Zn", "ZZ": "Zz", "NN": "Nn"}


def memory_name(dumped: Dumped) -> str:
    return _MEMORY_NAMES.get(dumped.pointer.space, str(dumped.pointer.space))


class DumpPrinter:
    """A machine's `on_dump`."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._last_core: Core | None = None

    def __call__(self, core: Core, line: int, dumped: Dumped) -> Callable[[PlaceView], None]:
        return partial(self._print, core, dumped)

    def _print(self, core: Core, dumped: Dumped, view: PlaceView) -> None:
        shown, kind, number = dumped.shown, kind_of(core, dumped), core.position.number
        numbers = decode(view.stored, view.dtype).tolist()
        cells = [f"{each:.{dumped.decimals}f}" if view.dtype.is_float else str(int(each)) for each in numbers]
        if not isinstance(shown, (Tile, View)):
            lines = list(_dump_tensor(dumped, f"{kind.upper()} Block {number}", view.dtype, cells))
        else:
            lines = [] if core is self._last_core else [f"=> {'Cube' if kind == 'aic' else 'Vec'} {number}"]
            self._last_core, width = core, 10 if dumped.decimals == 6 else 8
            padded = [cell.rjust(width) for cell in cells]
            lines += _tile(shown, padded, width) if isinstance(shown, Tile) else _view(shown, padded)
        self._write("\n".join(lines) + "\n")


def _dump_tensor(dumped: Dumped, core: str, dtype: DType, cells: list[str]) -> Iterator[str]:
    pointer = dumped.pointer
    yield (
        f"[{core}] DumpTensor: desc={dumped.desc}, addr={pointer.address:#x}, data_type={dtype.printed_name}, "
        f"position={memory_name(dumped)}, dump_size={len(cells)}"
    )
    if dumped.shape is None:
        rows = (", ".join(cells[start : start + _ON_A_LINE]) for start in range(0, len(cells), _ON_A_LINE))
        yield "[" + ", \n".join(rows) + "]"
        return
    size = prod(dumped.shape)
    if size != len(cells):
        remark = "data is not enough" if size > len(cells) else "dumpSize is greater than shapeSize"
        yield f"shape is {list(dumped.shape)}, dumpSize is {len(cells)}, {remark}."
    yield _nested(cells[:size] + ["-"] * (size - len(cells)), dumped.shape)


def _nested(cells: list[str], shape: tuple[int, ...]) -> str:
    """Returns the cells in nested brackets, with a line for each innermost list."""
    separator = ","
    for length in reversed(shape):
        cells = [f"[{separator.join(cells[start : start + length])}]" for start in range(0, len(cells), length)]
        separator = ",\n"
    return cells[0]


def _tile(tile: Tile, cells: list[str], width: int) -> Iterator[str]:
    layout, (valid_rows, valid_columns) = _LAYOUT_NAMES.get(tile.layout, tile.layout), tile.valid
    yield f"=== [TPRINT Tile] Data Type: {tile.dtype.printed_name}, Layout: {layout}, TileType: {tile.location} ==="
    yield f"  Shape: [{tile.rows}, {tile.cols}], Valid Shape: [{valid_rows}, {valid_columns}]"

    def row(texts: list[str]) -> str:
        is_split = 0 < valid_columns < tile.cols
        return f"{' '.join(texts[:valid_columns])}| {' '.join(texts[valid_columns:])}" if is_split else " ".join(texts)

    for number in range(tile.rows):
        yield row(cells[number * tile.cols : (number + 1) * tile.cols])
        if number + 1 == valid_rows < tile.rows:
            yield row(["-" * width] * tile.cols)


def _view(view: View, cells: list[str]) -> Iterator[str]:
    yield f"=== [TPRINT GlobalTensor] Data Type: {view.dtype.printed_name}, Layout: {view.layout} ==="
    *batches, rows, columns = view.shape
    if view.layout == "NZ":
        rows, columns = batches[0] * batches[2] * rows, batches[1] * columns
    lines = (" ".join(cells[start : start + columns]) for start in range(0, len(cells), columns or 1))
    if view.layout == "NZ":
        yield f"  Logical Shape: [{rows}, {columns}]"
        yield from lines
        return
    yield f"  Shape: {list(view.shape)}"
    for batch in product(*map(range, batches)):
        yield f"  Batch {list(batch)}:"
        yield from (next(lines, "") for _ in range(rows))
