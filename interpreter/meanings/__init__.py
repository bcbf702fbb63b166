"""What instructions do. A meaning is bound to a declaration, never to a name, and is imported when first needed."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TypeVar

from asc_isa.instruction import Call, Instruction
from interpreter.chip.signals import Effects
from interpreter.plans.call_context import CallContext

# It must depend only on the call and on what it asks of `CallContext`: its answer is kept and used again.
Meaning = Callable[[Call, CallContext], Effects]
_M = TypeVar("_M", bound=Meaning)

_MEANINGS: dict[Instruction, Meaning] = {}


def meaning(*instructions: Instruction) -> Callable[[_M], _M]:
    def register(function: _M) -> _M:
        for instruction in instructions:
            assert instruction not in _MEANINGS, f"{instruction} has two meanings"
            _MEANINGS[instruction] = function
        return function

    return register


def meaning_of(instruction: Instruction) -> Meaning:
    if instruction not in _MEANINGS:
        importlib.import_module(f"{__name__}.{instruction.module}")
    return _MEANINGS[instruction]


def no_effect(*instructions: Instruction) -> None:
    """For hints and the like, which change no value and order nothing."""
    meaning(*instructions)(lambda call, context: None)
