"""One core of the live run: has the machine run each batch of its calls, and reads what the program asks for."""

from __future__ import annotations

from array import array

from ascsim.recording.live.answers import Question
from ascsim.recording.live.launch import RecordedCore, RecordedLaunch
from ascsim.recording.live.polling import Polling
from ascsim.recording.live.statements import BrokenRule, CoreStatements, UnitStatements
from assembler.lowering.recorded import YIELD
from assembler.program import StatementList
from interpreter.chip.core import Core, Frame
from interpreter.run.scheduler import Machine

_END_OF_TURN = StatementList()
_END_OF_TURN.append(YIELD, 0)


class LiveCore:
    def __init__(
        self, machine: Machine, core: Core, recorded: RecordedCore, launch: RecordedLaunch, unit: UnitStatements
    ) -> None:
        self.recorded = recorded
        self.unit = unit
        self.polling = Polling()
        self.is_asking = False
        self.answer: list[int] = []
        self.merged_calls = self.merged_lines = 0  # what the batch has lost to whole functions
        self._core = core
        self._launch = launch
        self._statements = CoreStatements(machine, core, unit)
        self._questions: dict[int, Question] = {}
        self._frame: Frame | None = None  # of the batch
        self._split_function: tuple[array[int], int, int] | None = None  # and its calls and numbers in the batch

    def end_function(self, length: int, is_long: bool) -> None:
        """Takes the end of a vector function of so many calls. That leaves out its lines that are no calls."""
        batch, earlier = self.recorded.batch, self.recorded.unrolled
        before = length - len(batch)  # in earlier batches
        calls = earlier.variants[-before:] + batch.variants if before > 0 else batch.variants[-length:]
        if not self._launch.variants[calls[0]].opens_function:
            self.unit.functions_run = None
            return
        if is_long and before > 0:
            self._split_function = calls, len(batch), len(batch.numbers)
        elif is_long and (whole := self._launch.merge_function(batch, calls)):
            self.merged_calls += length - 1
            self.merged_lines += whole.lines
            calls = batch.variants[-1:]
        if self.unit.functions_run is not None:
            self.unit.functions_run.add(calls.tobytes())

    def keep_batch(self) -> None:
        """After the machine has issued it. A function that took several batches is saved like its other runs."""
        if self._split_function:
            (function, count, width), self._split_function = self._split_function, None
            self.recorded.unrolled.take(self.recorded.batch, count, width)
            self._launch.merge_function(self.recorded.unrolled, function)
        self._launch.keep_batch(self.recorded)

    def issue_batch(self) -> None:
        """Raises `BrokenRule`, and then keeps the batch up to the call that breaks it."""
        batch = self.recorded.batch
        self._statements.numbers[:] = batch.numbers
        try:
            self._frame = self._statements.issue(batch.variants)
        except BrokenRule as broken:
            self._launch.drop_after(self.recorded, batch.variants.index(broken.variant or 0) + 1)
            raise

    def read_answer(self) -> bool:
        """Reads the values that the program waits for. Returns whether the trace assumes them."""
        batch, variants = self.recorded.batch, self._launch.variants
        number = batch.variants[-1]
        if number not in self._questions:
            self._questions[number] = Question(variants[number], variants, self.unit.builder.scope)
        question = self._questions[number]
        self.is_asking, self.answer = False, question.answer(self._core.slots, batch)
        if question.is_assumed:
            self._core.frames.append(Frame(_END_OF_TURN))  # as the `.assume` will in a replay
        return question.is_assumed

    def drop_what_has_not_run(self) -> None:
        """After an error has stopped the machine. The call that was being issued stays."""
        frames = self._core.frames
        if self._frame and self._frame in frames and not self._core.scalar.queue:
            issued = self._frame.at + (self._frame is frames[-1])
            self._launch.drop_after(self.recorded, max(issued, 1))
