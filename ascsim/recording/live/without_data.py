"""A live run that computes nothing, for a program of which only the calls are wanted."""

from __future__ import annotations

from typing import Any

from asc_isa.instruction import Call
from ascsim.recording.live.cut import Cut
from assembler.program import Loop, Statement
from interpreter.chip.core import Core
from interpreter.chip.signals import Effect, Signal
from interpreter.plans.effects import Action, Plan
from interpreter.run.scheduler import Machine
from interpreter.timing.vector_functions import is_flat_register_loop


class MachineWithoutData(Machine):
    """It still synchronises, so that the cores take the turns that they would."""

    def adapt(self, call: Call, context: Any, effects: list[Effect]) -> list[Effect]:
        if any(isinstance(effect, Plan) and effect.result for effect in effects):
            raise Cut("the program asks for a value that depends on data")
        return [effect for effect in effects if isinstance(effect, Signal)]

    def bind(self, core: Core, statement: Statement) -> Action:
        if isinstance(statement, Loop) and is_flat_register_loop(statement):
            return lambda line, shift: None
        return super().bind(core, statement)
