"""Makes the lines for a call, whatever its dialect, and says which values the program then waits for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from asc_isa import registry
from asc_isa.builtins import registry as builtins_registry
from asc_isa.dtypes import U64
from asc_isa.faults import Code, Fault
from asc_isa.instruction import Overload
from asc_isa.params import ArrayType, PointerType, ViewType
from asc_isa.products import Pipe, Space, Unit
from ascsim.recording.lines.templates import Piece, joined, report_line
from ascsim.recording.spelling import builtins, matching
from ascsim.recording.spelling.operands import Address, InRegister, Items, Operand, addresses_in
from ascsim.recording.spelling.shapes import SentCall
from ascsim.recording.spelling.speller import Speller
from ascsim.recording.spelling.tile_operands import Declared

RESULT = "result"  # the name of a register that a call returns


class Wanted(NamedTuple):
    """A value that the program waits for: that of a variable of the live run, or else a constant."""

    variable: Piece | None
    type: Any = U64
    constant: int = 0


@dataclass
class CallLines:
    saved: list[Piece] = field(default_factory=list)
    live: list[Piece] = field(default_factory=list)  # these also put what the program waits for into variables
    wanted: dict[int, Wanted] = field(default_factory=dict)  # by the position of its first word in the answer
    is_assumed: bool = False  # the values may depend on data, so the trace must state them
    is_pure: bool = True  # they follow from the operands alone
    expression: Piece | None = None  # gives the result, and can stand in place of the variable that takes it
    moves_result: bool = False  # it copies a call's result, which is not used again, into a register
    names_its_ub: bool = True  # it writes no bytes of UB but those of buffers that are its operands
    texts: Sequence[int] = ()  # the number of each line's text, if they are a whole vector function from many sites

    @staticmethod
    def of(line: Piece) -> CallLines:
        return CallLines([line], [line])

    def add(self, line: Piece) -> None:
        self.saved.append(line)
        self.live.append(line)


def _builtin_overloads(name: str) -> tuple[Overload, ...]:
    is_of_an_api = name.startswith("asc_") or name.isupper()  # spares most programs the import of all builtins
    return () if is_of_an_api else builtins_registry.overloads_named(name)


@cache
def may_order_cores(name: str) -> bool:
    """Returns whether other cores may run, or have a hand in memory, because of a call with this name."""
    if overloads := _builtin_overloads(name):
        return any(each.pipe is Pipe.S and not each.unit for each in overloads)
    modules = {overload.instruction.module for overload in registry.overloads_named(name)}
    return bool(modules & {"sync.cores", "sync.counters", "sync.messages", "tile.fifo", "tile.sync"})


class CallWriter:
    """For one launch. `guessed_units` are its kinds of core, if the kernel does not state them."""

    def __init__(self, speller: Speller, guessed_units: set[Unit] | None = None) -> None:
        self._speller = speller
        self._guessed_units = guessed_units

    def lines(self, call: SentCall) -> CallLines:
        if call.name in ("copy", "move"):
            return self._register_copy(call)
        lines = CallLines()
        try:
            lowered = builtins.Lowered([(call.name, call.operands)])
            if overloads := _builtin_overloads(call.name):
                lowered = builtins.lower(overloads, self._speller.product, call.operands)
            for number, (name, operands) in enumerate(lowered.calls, 1):
                wants_result = call.wants_result and number == len(lowered.calls)
                self._add_call(lines, name, operands, call.answers if wants_result else None)
        except Fault as fault:
            return CallLines.of(Piece(report_line(fault)))
        if lowered.result is not None:
            lines.wanted[call.answers] = Wanted(None, constant=lowered.result)
        for operand in call.operands:
            is_unchanged = operand.answer is not None and operand.answer not in lines.wanted
            if is_unchanged and not isinstance(operand, (Declared, Items)):
                lines.wanted[operand.answer or 0] = Wanted(None, constant=operand.value())
        return lines

    def _register_copy(self, call: SentCall) -> CallLines:
        target, source = call.operands
        assert isinstance(target, InRegister) and isinstance(source, InRegister)
        declared = self._speller.registers[target.number].type  # it may be written through a reference of another type
        is_result = self._speller.registers[source.number].name == RESULT
        lines = CallLines(moves_result=call.name == "move" and is_result)
        lines.add(joined(*(self._speller.register(each.number, declared) for each in (target, source)), between=" = "))
        return lines

    def _add_call(self, lines: CallLines, name: str, given: Sequence[Operand], result_at: int | None) -> None:
        overloads = registry.overloads_named(name)
        here = [overload for overload in overloads if self._speller.product in overload.products]
        matched = matching.match(here or overloads, [operand for operand in given if not operand.is_result])
        if name.isupper():
            matched = matched.converted(only_generic=True)  # PTO's templates take a scalar as a tile's element type
        overload, pieces = matched.overload, matched.pieces()
        self._check_unit(overload)
        lines.names_its_ub &= _names_its_ub(matched)
        remarks = [remark for address in addresses_in(matched.operands) if (remark := address.remark())]
        ending = f"  # the program passed {remarks[0]}" if remarks else ""
        register = next((operand for operand in given if operand.is_result), None)
        result = register.spelt(None, False) if register else None
        call = _spelt(name, pieces)
        if overload is None or (result_at is None and all(each.answer is None for each in matched.operands)):
            lines.add(joined(_assigned(result, call), ending))
            lines.expression = call if result else None
            return

        before, after, variables = self._updates(lines, matched, pieces)
        if result_at is not None:
            result = self._speller.variable("value", overload.returns)
            lines.wanted[result_at] = Wanted(result, overload.returns)
        asking = [*before, joined(_assigned(result, _spelt(name, variables)), ending)]
        lines.live += asking + after
        # A vector function cannot get at data, and a tile goes where its fifo says.
        depends_on_data = overload.pipe is not Pipe.V or any(isinstance(each, Items) for each in matched.operands)
        lines.is_pure &= not (depends_on_data or after)
        if depends_on_data and not after:
            lines.saved += asking
            lines.is_assumed = True
            is_plain = result_at is not None and variables == pieces
            lines.expression = joined(name, "(", joined(*pieces, between=", "), ")") if is_plain else None
        else:
            lines.saved.append(joined(_assigned(result, call), ending))  # with plain values, which loops can roll up
            lines.expression = call if result else None

    def _updates(
        self, lines: CallLines, matched: matching.Matched, pieces: list[Piece]
    ) -> tuple[list[Piece], list[Piece], list[Piece]]:
        """Returns the lines before and after a call, and its operands, by which the live run learns what it updates."""
        before, after, variables = [], [], list(pieces)
        for at, (operand, param) in enumerate(zip(matched.operands, matched.params)):
            if operand.answer is None or param is None or not param.updated:
                continue
            if isinstance(operand, Declared):
                variable, fifo = self._speller.variable("address", U64), matched.operands[0]
                ring = fifo.ring if isinstance(fifo, Declared) and isinstance(operand.type, ViewType) else None
                origin = joined(" - addr(", ring, ")") if ring else ""
                after.append(joined(variable, " = addr(", operand.piece, ")", origin))
                lines.wanted[operand.answer] = Wanted(variable)
                continue
            variable = variables[at] = self._speller.variable(param.name, param.type)
            lines.wanted[operand.answer] = Wanted(variable, param.type)
            is_only_set = param.written or (matched.overload and matched.overload.name.startswith("asc_get_"))
            if not is_only_set:
                before.append(_assigned(variable, pieces[at]))
        return before, after, variables

    def _check_unit(self, overload: Overload | None) -> None:
        if self._guessed_units and overload and overload.unit and overload.unit not in self._guessed_units:
            message = f"`{overload.name}` needs a {overload.unit} core, and ascsim did not see that this kernel has one"
            raise Fault(Code.CONSTRAINT, message, help="mark the kernel `__vector__`, `__cube__` or `__mix__(1, 2)`")


def _names_its_ub(matched: matching.Matched) -> bool:
    """Other ways to reach UB are a raw address, a tile, and the address registers of a transposition."""
    if matched.overload is None or matched.overload.instruction.module.startswith(("tile.", "vector.layout")):
        return False
    for operand, param in zip(matched.operands, matched.params):
        wanted = param and (param.type.element if isinstance(param.type, ArrayType) else param.type)
        if isinstance(wanted, PointerType) and wanted.space in (Space.UB, None):
            items = operand.items if isinstance(operand, Items) else [operand]
            if not all(isinstance(item, Address) and item.target.buffer for item in items):
                return False
    return True


def _spelt(name: str, operands: list[Piece]) -> Piece:
    template, numbers, uses = joined(*operands, between=", ")
    return Piece(f"{name} {template}".rstrip(), numbers, uses)


def _assigned(target: Piece | None, value: Piece) -> Piece:
    return joined(target, " = ", value) if target else value
