"""Logs the later passes of a loop as copies of an earlier one, where running them could give nothing else."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from asc_isa.instruction import Instruction
from assembler.program import Branch, CallStatement, Loop, Statement, StatementList
from assembler.support.limits import IN_FORCE
from assembler.values.expr import Expr
from interpreter.chip.core import Core, Frame
from interpreter.chip.signals import Effect, Signal
from interpreter.plans.effects import Action
from interpreter.run.binding import ENTERED
from interpreter.timing.event_log import LaneWriter, Repeat
from interpreter.timing.log_limit import too_many_calls

_FEWEST_COPIED = 64  # calls; fewer are run as quickly
_LAST_TRY = 12  # the pass by which a loop has settled, if it ever does


class SteadyLoops:
    """Those of one machine. `room` returns how many more events its logs may have."""

    def __init__(self, room: Callable[[], int]) -> None:
        self._room = room
        self._steady: dict[Loop, bool] = {}
        self._may_order_cores: set[Instruction] = set()

    def note(self, instruction: Instruction, effects: list[Effect]) -> None:
        """Takes what a meaning has answered, which tells whether the instruction may signal to another core."""
        has_signals = any(isinstance(each, Signal) and (each.sent_by or each.holds) for each in effects)
        if instruction.module != "sync.pipes" and (has_signals or instruction.module.startswith("sync.")):
            self._may_order_cores.add(instruction)

    def is_steady(self, loop: Loop) -> bool:
        if loop.original not in self._steady:
            self._steady[loop.original] = _is_steady(loop)
        return self._steady[loop.original]

    def bind(self, core: Core, loop: Loop, writers: list[LaneWriter], as_usual: Action) -> Action:
        """Two passes always run. The loop is run `as_usual` if the others are too few to be worth copying."""
        has_loops = any(isinstance(each, Loop) for each in loop.body.statements)
        calls_in_a_pass = _FEWEST_COPIED if has_loops else len(loop.body.statements)
        copier = None

        def enter(line: int, shift: int) -> Any:
            nonlocal copier
            counters = loop.passes.evaluate(core.slots)
            if (len(counters) - 2) * calls_in_a_pass < _FEWEST_COPIED:
                return as_usual(line, shift)
            copier = copier or _Copier(core, loop, writers, partial(self._may_copy, loop))
            return copier.enter(counters)

        return enter

    def _may_copy(self, loop: Loop, events: int) -> bool:
        """Other cores count the signals that they get, so a loop that sends any must run."""
        calls = (each for each in loop.walk() if isinstance(each, CallStatement))
        if any(call.overload.instruction in self._may_order_cores for call in calls):
            return False
        if events > self._room():
            raise too_many_calls(IN_FORCE.get())
        return True


def _is_steady(loop: Loop) -> bool:
    """Whether all its passes make the same calls, at addresses in global memory that move in equal strides."""
    counters = {loop.slot, loop.slot + 1}

    def is_linear(offset: Expr) -> bool:
        terms = [term for _, term in offset.terms[1]] if offset.terms else [offset]
        return all(term.read_from is not None or counters.isdisjoint(term.uses) for term in terms)

    def is_the_same(statement: Statement) -> bool:
        if isinstance(statement, CallStatement):
            is_plain = not (statement.targets or statement.in_vector_function) and is_linear(statement.gm_offset)
            return is_plain and all(counters.isdisjoint(each.uses) for each in statement.varying.values())
        return isinstance(statement, (Loop, Branch)) and all(
            counters.isdisjoint(each.uses) for each in statement.exprs()
        )

    return bool(loop.body.statements) and all(map(is_the_same, loop.walk()))


class _Mark(NamedTuple):
    """How things stand between two passes."""

    events: int
    steps: int
    state: tuple[dict[Any, Any], list[int]]  # the core's settings, and the signals that nothing has waited for yet


class _Copier:
    """Runs a steady loop on one core until two passes in a row have logged the same, and copies the rest.

    `may_copy` is asked with the number of events that the copies would add.
    """

    def __init__(self, core: Core, loop: Loop, writers: list[LaneWriter], may_copy: Callable[[int], bool]) -> None:
        self._core, self._loop, self._writers, self._may_copy = core, loop, writers, may_copy
        self._log = writers[0].log
        self._marks: list[_Mark] = []
        self._body, end_of_pass = StatementList(), Statement()
        for statement in zip(loop.body.statements, loop.body.lines, loop.body.extra_offsets):
            self._body.append(*statement)
        self._body.append(end_of_pass, loop.body.lines[0])
        core.actions[end_of_pass] = self._end_pass

    def enter(self, counters: range) -> Any:
        self._core.frames.append(frame := Frame(self._body, self._loop, counters))
        frame.start_pass(0, self._core.slots)
        self._marks = []
        self._mark()
        return ENTERED

    def _mark(self) -> None:
        """Only a core with no call in a queue has logged all that it waits for."""
        core = self._core
        pending = [sum(1 for _ in signal.leftovers()) for signal in core.signals.values()]
        if core.blocked or max(pending, default=0) > 1:
            self._marks = []
        else:
            self._marks.append(_Mark(len(self._log), core.machine.steps, (dict(core.settings), pending)))

    def _end_pass(self, line: int, shift: int) -> Any:
        frame = self._core.frames[-1]
        if frame.number > _LAST_TRY:
            return None
        self._mark()
        if len(self._marks) < 3:
            return None
        first, second, last = self._marks[-3:]
        repeat = Repeat(second.events, last.events, len(frame.counters) - frame.number - 1)
        is_settled = second.state == last.state and second.events - first.events == repeat.length
        if not (is_settled and repeat.added and self._is_like_the_pass_before(repeat)):
            return None
        if not self._may_copy(repeat.added):
            return None
        self._log.add_copies(repeat)
        for writer in self._writers:
            writer.add_copies(repeat)
        self._core.machine.steps += (last.steps - second.steps) * repeat.copies
        frame.counters = frame.counters[: frame.number + 1]
        return ENTERED  # so that the scheduler looks at the frame again

    def _is_like_the_pass_before(self, repeat: Repeat) -> bool:
        own_events = sum(writer.count_since(repeat.start - repeat.length) for writer in self._writers)
        return own_events == 2 * repeat.length and self._log.is_like_the_events_before(repeat)
