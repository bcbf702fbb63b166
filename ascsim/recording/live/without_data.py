"""A live run that computes nothing, for a program of which only the calls are wanted."""

from __future__ import annotations

import sys
from typing import Any

from asc_isa.instruction import Call
from ascsim.recording.live.cut import Cut
from assembler.program import CallStatement, Loop, Program, Statement
from assembler.support.limits import IN_FORCE
from interpreter.chip.core import Core
from interpreter.chip.signals import Effect, Signal
from interpreter.plans.effects import Action, Plan
from interpreter.run.scheduler import Halts, Machine
from interpreter.timing.log_limit import most_calls, too_many_calls
from interpreter.timing.vector_functions import is_flat_register_loop


class MachineWithoutData(Machine):
    """It still synchronises, so that the cores take the turns that they would."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._steps_in_functions = 0  # a profile keeps a whole vector function as one call

    def run(self, is_complete: bool = True, until: int = sys.maxsize, halts: Halts | None = None) -> None:
        """It stops the program once there are more calls than its profile could take."""
        super().run(is_complete, until, halts)
        if self.steps - self._steps_in_functions > most_calls(IN_FORCE.get()):
            fault = too_many_calls(IN_FORCE.get())
            raise Cut(f"{fault.message}; {fault.help}", code=fault.code)

    def adapt(self, call: Call, context: Any, effects: list[Effect]) -> list[Effect]:
        if any(isinstance(effect, Plan) and effect.result for effect in effects):
            raise Cut("the program asks for a value that depends on data")
        return [effect for effect in effects if isinstance(effect, Signal)]

    def bind(self, core: Core, statement: Statement) -> Action:
        if isinstance(statement, Loop) and is_flat_register_loop(statement):
            return lambda line, shift: None
        action = super().bind(core, statement)
        if not (isinstance(statement, CallStatement) and statement.in_vector_function):
            return action

        def uncounted(line: int, shift: int) -> Any:
            self._steps_in_functions += 1
            return action(line, shift)

        return uncounted
