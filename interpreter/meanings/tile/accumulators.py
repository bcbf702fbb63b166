"""An accumulator's way out of L0C, whatever its target."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from asc_isa.dtypes import U64
from asc_isa.families.cube.stores import CONFIGURED
from asc_isa.fractals import FRACTAL_ROWS, rounded_up
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.products import Pipe, Product
from asc_isa.tile_enums import STORE_PHASE
from asc_isa.tiles import Tile
from asc_isa.values import Pointer
from interpreter.checks.unit_flags import under_unit_flag
from interpreter.chip.signals import Effect
from interpreter.meanings.shared.fixpipe import QUANT_WORD, Fixpipe, current_words, saturates, use_words
from interpreter.meanings.tile.matrices import Matrix, column_blocks, plain, windows
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Flow, Plan


class AccumulatorConversion(NamedTuple):
    product: Product
    relu: bool = False
    word: int | None = None
    words: Pointer | None = None  # one for each column
    word_count: int | None = None  # where a tile tells

    def plan(self, shape: tuple[int, int], source: Matrix, target: Matrix, context: CallContext) -> Plan:
        per_column = [plain(self.words, 0, 1)._replace(is_one_row=True)] if self.words else []
        written, *read = windows(shape, target, source, *per_column)
        if target.pointer.dtype is source.pointer.dtype and self == AccumulatorConversion(self.product):
            return Plan(read, [written], pipe=Pipe.FIX)
        fixpipe = Fixpipe(
            self.product, target.pointer.dtype, self.relu, saturate=saturates(context, target.pointer.dtype)
        )

        def convert(values: Array, words: Array | int | None = self.word) -> Array:
            return fixpipe(values, words)

        return Plan(read, [written], convert, Flow.LANES, pipe=Pipe.FIX)


def conversion_of(call: Call, context: CallContext, first_column: int = 0) -> AccumulatorConversion:
    """Returns a call's conversion. Its quantisation words stay in the fixpipe's registers, for later copies."""
    conversion = AccumulatorConversion(call.product, "NormalRelu" in (call.get("reluPreMode"), call.get("reluMode")))
    if "preQuantScalar" in call:
        context.set(QUANT_WORD, call["preQuantScalar"])
        return conversion._replace(word=call["preQuantScalar"])
    if "fp" in call:
        words = call["fp"].pointer.cast(U64).plus(first_column)
        use_words(context, words)
        return conversion._replace(words=words, word_count=call["fp"].size // U64.size - first_column)
    return conversion


def current_conversion(product: Product, context: CallContext, relu: bool, per_column: bool) -> AccumulatorConversion:
    if per_column:
        return AccumulatorConversion(product, relu, words=current_words(context))
    if context.get(QUANT_WORD) is None:
        raise CONFIGURED.broken(None, "nothing has set the quantisation word", "call SET_QUANT_SCALAR before this")
    return AccumulatorConversion(product, relu, context.get(QUANT_WORD))


def accumulator(tile: Tile) -> Matrix:
    rows = rounded_up(tile.valid[0], FRACTAL_ROWS) if tile.compact == "Normal" else tile.rows
    return column_blocks(tile.pointer, FRACTAL_ROWS, rows)


def in_phase(phase: str, plans: Sequence[Plan]) -> list[Effect]:
    """Returns copies out of L0C under the unit flag that PTO's `phase` stands for."""
    in_l0c = [plan.reads[0] for plan in plans if plan.reads[0].footprint]
    return under_unit_flag(STORE_PHASE.values[phase] if in_l0c else 0, Pipe.FIX, in_l0c, plans)
