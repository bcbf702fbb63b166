"""Each path has its own module; a form's tag says which."""

from __future__ import annotations

from functools import partial

from asc_isa.families.tile import moves
from asc_isa.families.tile.moves import BIAS, TO_ZZ, TWO_WINDOWS, WORDS
from asc_isa.families.tile.paths import FROM_ACC, IN_UB, OPERAND, SCALES, TO_L1, corner_of
from asc_isa.instruction import Instruction
from interpreter.meanings import Meaning, meaning
from interpreter.meanings.tile import from_acc, from_ub, operands


def _by_path(paths: dict[str, Meaning], *instructions: Instruction) -> None:
    meaning(*instructions)(lambda call, context: paths[call.tag](call, context))


_SHARED: dict[str, Meaning] = {OPERAND: operands.operand, SCALES: operands.scales, TO_L1: from_ub.extracted_to_l1}

_by_path(
    {
        **_SHARED,
        BIAS: operands.one_row,
        WORDS: operands.one_row,
        FROM_ACC: from_acc.moved,
        IN_UB: from_ub.moved,
        TO_ZZ: from_ub.scales_to_zz,
    },
    moves.TMOV,
    moves.TMOV_FP,
)
_by_path(
    {
        **_SHARED,
        FROM_ACC: from_acc.extracted,
        IN_UB: partial(from_ub.window, inserts=False),
        TWO_WINDOWS: from_ub.two_windows,
    },
    moves.TEXTRACT,
    moves.TEXTRACT_FP,
)
_by_path(
    {
        FROM_ACC: from_acc.inserted,
        IN_UB: partial(from_ub.window, inserts=True),
        TO_L1: lambda call, _: from_ub.inserted_in_l1(call["dst"], call["src"], corner_of(call), bool(call["mode"])),
    },
    moves.TINSERT,
    moves.TINSERT_FP,
)
