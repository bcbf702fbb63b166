"""Breakpoints and watchpoints."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import numpy as np

from asc_isa.faults import Code, Fault, did_you_mean
from ascsim.debugging.elements import Elements, held_by
from ascsim.debugging.variables import Variable
from assembler.program import CallStatement, Program, Statement, StatementList
from assembler.values.places import Place
from interpreter.chip.core import Core
from interpreter.observe.place_view import access_to
from interpreter.run.scheduler import Machine


def _bodies(program: Program) -> Iterator[StatementList]:
    waiting = [
        core_program.body for launch in program.launches for core_program in (launch.outer, *launch.cores.values())
    ]
    while waiting:
        yield (body := waiting.pop())
        waiting += [inner for statement in set(body.statements) for inner in statement.bodies()]


def _is_path_suffix(short: str, long: str) -> bool:
    parts = PurePath(short).parts
    return bool(parts) and PurePath(long).parts[-len(parts) :] == parts


class Breakpoint:
    """Stops before a line of the trace, each line from a C++ `file:line`, or each call of an instruction."""

    def __init__(self, program: Program, text: str) -> None:
        file, _, number = text.rpartition(":")
        if not (number.isdecimal() and len(number) < 12):
            self.description, self.lines = text, _lines_of_instruction(program, text)
        elif not file or _is_path_suffix(file, program.source.name):
            line = _next_line_that_runs(program, int(number))
            moved = f", the first that runs from {int(number)} on" if line != int(number) else ""
            self.description, self.lines = f"line {line}{moved}", {line}
        else:
            self.description, self.lines = text, _lines_of_source(program, file, int(number))


def _next_line_that_runs(program: Program, line: int) -> int:
    later = min((each for body in _bodies(program) for each in body.lines if each >= line), default=0)
    if not later:
        found = f"the trace has {program.source.line_count:,} lines"
        raise Fault(Code.RANGE, f"nothing runs on line {line} or after it", found=found, help="`list` shows the trace")
    return later


def _lines_of_source(program: Program, file: str, number: int) -> set[int]:
    origins = {line: program.source.origin(line) for body in _bodies(program) for line in body.lines}
    files = {origin.file for origin in origins.values() if origin}
    named = {each for each in files if _is_path_suffix(file, each)}
    if not named:
        way_out = f"its `.loc` lines name {', '.join(sorted(files)[:8])}" if files else "it has no `.loc` lines"
        raise Fault(Code.UNKNOWN_NAME, f"no line of the trace comes from `{file}`", help=way_out)
    numbers = {line: origin.line for line, origin in origins.items() if origin and origin.file in named}
    if number not in numbers.values():
        nearest = sorted(sorted(set(numbers.values()), key=lambda other: abs(other - number))[:3])
        way_out = f"the nearest that do: {', '.join(map(str, nearest))}"
        raise Fault(Code.RANGE, f"no line of the trace comes from {file}:{number}", help=way_out)
    return {line for line, other in numbers.items() if other == number}


def instruction_names(program: Program) -> dict[Statement, set[str]]:
    """Returns the names by which `break` finds each call: its own, and that without `_sync`."""
    calls = {each for body in _bodies(program) for each in set(body.statements) if isinstance(each, CallStatement)}
    return {call: {call.overload.name, call.overload.name.removesuffix("_sync")} for call in calls}


def _lines_of_instruction(program: Program, name: str) -> set[int]:
    names = instruction_names(program)
    chosen = {call for call, own in names.items() if name.lower() in map(str.lower, own)}
    if not chosen:
        way_out = did_you_mean(name, set().union(*names.values())) or "give a line, a FILE:LINE or an instruction"
        raise Fault(Code.UNKNOWN_INSTRUCTION, f"the trace never calls `{name}`", help=way_out)
    return {line for body in _bodies(program) for each, line in zip(body.statements, body.lines) if each in chosen}


class Watchpoint:
    """Stops when some bytes, or whether they are defined, or a variable has changed. The bytes are chosen once."""

    def __init__(self, machine: Machine, core: Core | None, place: Place, text: str) -> None:
        self.description = text + (
            f" on {core.position}" if core and core.position.unit and not place.is_global else ""
        )
        self._machine, self._place, self._core_program = machine, place, core.program if core else None
        self.core_program = None if place.is_global else self._core_program  # of the core that it belongs to
        access = access_to(machine, core, place.selection.evaluate(core.slots if core else []))
        if access is None:
            return
        if access.region.footprint is None:
            raise Fault(Code.RANGE, f"`{text}` has no elements", help="the end of a slice is left out")
        self._held = held_by(access, access.base, core, machine.checks)
        offsets = self._held.offsets
        self._where: Any = slice(offsets[0], offsets[-1] + 1) if access.region.footprint.dense else offsets
        self._defined = b"\xff" * len(offsets) if machine.checks else b""

    def _core(self) -> Core | None:
        machine = self._machine
        return next(
            (core for core in (*machine.cores, *machine.kernel_cores) if core.program is self._core_program), None
        )

    def _memory(self) -> Any:
        pointer = self._held.pointer
        if self._place.is_global:
            return self._machine.gm.of(pointer)
        core = self._core()
        return core and core.own_memory(pointer)

    def sample(self) -> Any:
        """Something that compares equal while the place is unchanged; None while it does not exist."""
        if self._place.is_variable:
            core = self._core()
            try:
                return core and (self._place.selection.evaluate(core.slots).holder,)
            except Fault:
                return (None,)
        memory = self._memory()
        if memory is None:
            return None
        is_tracked = self._machine.checks and not memory.all_clean
        return memory.data[self._where].tobytes(), memory.known[self._where].tobytes() if is_tracked else self._defined

    def change(self, before: Any, after: Any) -> tuple[Elements | Variable, Elements | Variable]:
        """Returns the old and the new values of the elements that differ between two samples."""
        if self._place.is_variable:
            return Variable(self._place.name, before[0]), Variable(self._place.name, after[0])
        old, new = (
            self._held._replace(
                data=np.frombuffer(data, np.uint8),
                missing=np.frombuffer(known or b"\xff" * len(data), np.uint8) != 0xFF,
            )
            for data, known in (before, after)
        )
        size = self._place.dtype.size
        differs = ((old.data != new.data) | (old.missing != new.missing)).reshape(-1, size).any(axis=1)
        chosen = np.repeat(differs if differs.any() else ~differs, size)
        return old.part(chosen).elements(), new.part(chosen).elements()
