"""An accumulator's way out of L0C, whatever its target."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from asc_isa.dtypes import U64
from asc_isa.fractals import FRACTAL_ROWS
from asc_isa.instruction import Call
from asc_isa.products import Pipe, Product
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.effects import Flow, Plan
from interpreter.fixpipe import Fixpipe
from interpreter.meanings.tile.matrices import Matrix, column_blocks, plain, rounded_up, windows


class Conversion(NamedTuple):
    product: Product
    relu: bool = False
    word: int | None = None
    words: Pointer | None = None  # one for each column

    def plan(self, shape: tuple[int, int], source: Matrix, target: Matrix) -> Plan:
        per_column = [plain(self.words.cast(U64), 0, 1)] if self.words else []
        written, *read = windows(shape, target, source, *per_column)
        if target.pointer.dtype is source.pointer.dtype and self == Conversion(self.product):
            return Plan(read, [written], pipe=Pipe.FIX)
        convert = Fixpipe(self.product, target.pointer.dtype, self.relu).__call__
        compute = convert if self.words else partial(convert, words=self.word)
        return Plan(read, [written], compute, Flow.LANES, pipe=Pipe.FIX)


def conversion_of(call: Call, first_column: int = 0) -> Conversion:
    relu = "NormalRelu" in (call.get("reluPreMode"), call.get("reluMode"))
    words = call["fp"].pointer.cast(U64).plus(first_column) if "fp" in call else None
    return Conversion(call.product, relu, call.get("preQuantScalar"), words)


def accumulator(tile: Tile) -> Matrix:
    rows = rounded_up(tile.valid[0], FRACTAL_ROWS) if tile.compact == "Normal" else tile.rows
    return column_blocks(tile.pointer, FRACTAL_ROWS, rows)
