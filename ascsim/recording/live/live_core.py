"""One core of the live run: has the machine run each batch of its calls, and reads what the program asks for."""

from __future__ import annotations

from array import array
from itertools import accumulate

from asc_isa.dtypes import U8
from asc_isa.products import Space
from asc_isa.values import Pointer
from ascsim.recording.live.answers import Question
from ascsim.recording.live.functions import VectorFunctions
from ascsim.recording.live.launch import RecordedCore, RecordedLaunch
from ascsim.recording.live.polling import Polling
from ascsim.recording.live.shared_memory import mark_defined
from ascsim.recording.live.statements import BrokenRule, CoreStatements, UnitStatements
from ascsim.recording.spelling.scalar_runs import ScalarRun
from assembler.lowering.recorded import YIELD
from assembler.program import StatementList
from interpreter.chip.core import Core, Frame
from interpreter.run.scheduler import Machine

UB, SSBUFFER = Pointer(Space.UB, U8, 0), Pointer(Space.SSBUF, U8, 0)
_END_OF_TURN = StatementList()
_END_OF_TURN.append(YIELD, 0)


class LiveCore:
    def __init__(
        self,
        machine: Machine,
        core: Core,
        recorded: RecordedCore,
        launch: RecordedLaunch,
        unit: UnitStatements,
        functions: VectorFunctions,
    ) -> None:
        self.recorded = recorded
        self.unit = unit
        self.polling = Polling()
        self.is_asking = False
        self.answer: list[int] = []
        self.long_functions: list[range] = []  # in the batch
        self.long_stores: list[ScalarRun] = []  # these have no live lines
        self._core = core
        self._launch = launch
        self._functions = functions
        self._statements = CoreStatements(machine, core, unit)
        self._questions: dict[int, Question] = {}
        self._frame: Frame | None = None  # of the batch
        self._merged: list[range] = []  # the batch's calls that are one statement there

    def issue_batch(self) -> None:
        """Raises `BrokenRule`, and then keeps the batch up to the call that breaks it."""
        batch, numbers = self.recorded.batch, self._statements.numbers
        self._merged = []
        if self.long_functions:
            calls = self._with_functions_merged()
        else:
            calls, numbers[:] = batch.variants, batch.numbers
        try:
            self._frame = self._statements.issue(calls)
        except BrokenRule as broken:
            self._launch.drop_after(self.recorded, self._calls_in(calls.index(broken.variant or 0) + 1))
            raise
        if self.long_stores:
            self._define_stores()

    def _with_functions_merged(self) -> array[int]:
        batch, numbers, calls, done = self.recorded.batch, self._statements.numbers, array("I"), 0
        firsts = list(accumulate(map(self._launch.variants.widths.__getitem__, batch.variants), initial=0))
        del numbers[:]
        for function in self.long_functions:
            start, stop = function.start, function.stop
            merged = self._functions.as_one_call(
                batch.variants[start:stop], batch.numbers[firsts[start] : firsts[stop]]
            )
            if merged:
                calls += batch.variants[done:start]
                calls.append(merged[0].number)
                numbers += batch.numbers[firsts[done] : firsts[start]]
                numbers.extend(merged[1])
                self._merged.append(function)
                done = stop
        self.long_functions.clear()
        numbers += batch.numbers[firsts[done] :]
        return calls + batch.variants[done:]

    def _calls_in(self, statements: int) -> int:
        """Returns how many calls of the batch its first statements stand for."""
        for function in self._merged:
            if function.start < statements:
                statements += len(function) - 1
        return statements

    def _define_stores(self) -> None:
        """The calls before a store have run, or else do not touch its bytes, so this need not wait for them."""
        for run in self.long_stores:
            if run.target.space is Space.GM:
                name = self._launch.speller.allocations[run.tag].name
                start = self._core.machine.program.globals[name].buffer.pointer
            else:
                start = (UB if run.target.space is Space.UB else SSBUFFER).plus_bytes(run.target.address)
            mark_defined(self._core.memory_of(start), run.region(start))
        self.long_stores.clear()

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
            self._launch.drop_after(self.recorded, self._calls_in(max(issued, 1)))
