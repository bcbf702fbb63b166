"""Logs each vector function of the 950 as one event. Its loops are counted, not run."""

from __future__ import annotations

from functools import lru_cache

from asc_isa.instruction import Call
from asc_isa.products import Pipe
from assembler.program import CallStatement, Loop
from assembler.values.expr import Slots, Unset
from interpreter.timing.event_log import NO_EVENT, EventLog, LaneWriter
from interpreter.timing.work import Passes, Work


def is_flat_register_loop(loop: Loop) -> bool:
    body = loop.body.statements
    return bool(body) and all(
        isinstance(each, CallStatement) and each.in_vector_function and not each.takes_literals for each in body
    )


@lru_cache(maxsize=4096)
def _function(passes: tuple[Passes, ...]) -> Work:
    return Work("vector function", Pipe.V, passes=passes)


class VectorFunctions:
    """Of one core. A function's event is issued at its start, and gets its work when the next begins."""

    def __init__(self, log: EventLog, writer: LaneWriter, slots: Slots) -> None:
        self._log, self._writer, self._slots = log, writer, slots
        self._event = NO_EVENT
        self._passes: list[Passes] = []
        self._calls: dict[tuple[CallStatement, int | None], Call] = {}

    def open(self, line: int, shift: int) -> None:
        self.close()
        self._event = self._writer.issue(_function(()), line)

    def close(self) -> None:
        if self._event != NO_EVENT:
            self._log.works[self._event] = _function(tuple(self._passes))
        self._event, self._passes = NO_EVENT, []

    def add_call(self, statement: CallStatement) -> None:
        self._passes.append(Passes(1, (self._call(statement),)))

    def add_loop(self, loop: Loop, line: int, shift: int) -> None:
        if counters := loop.passes.evaluate(self._slots):
            self._slots[loop.slot : loop.slot + 2] = counters[0], 0
            body = [each for each in loop.body.statements if isinstance(each, CallStatement)]
            self._passes.append(Passes(len(counters), tuple(map(self._call, body))))
            for statement in body:
                self.forget_results(statement)

    def forget_results(self, statement: CallStatement) -> None:
        for target in statement.targets.values():
            self._slots[target.slot] = None

    def _call(self, statement: CallStatement) -> Call:
        """Of the operands that vary, only the stride between blocks has a bearing on the time."""
        expr = statement.varying.get("block_stride")
        try:
            stride = expr.evaluate(self._slots) if expr else None
        except Unset:
            stride = None
        if (statement, stride) not in self._calls:
            operands = {"block_stride": stride, **statement.fixed}
            self._calls[statement, stride] = Call(statement.overload, statement.product, operands)
        return self._calls[statement, stride]
