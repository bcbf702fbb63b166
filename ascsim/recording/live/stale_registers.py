"""Tells whether a vector function could have seen what an earlier one left in a register.

The live run's functions share their registers, where each has its own in the saved trace. The two runs are the same if
every function sets a register before it reads it. Which registers a call reads and sets is taken from its plans.
"""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import Any

from asc_isa.families.reg import squeeze, unaligned
from asc_isa.instruction import Call, Overload
from asc_isa.params import UNALIGNED_REGISTER
from asc_isa.products import Space
from asc_isa.values import Buffer, Pointer
from ascsim.recording.live.statements import UnitStatements
from ascsim.recording.spelling.calls import RESULT
from assembler.program import Assign, CallStatement, Program, Statement
from interpreter.chip.signals import Effect
from interpreter.plans.effects import Control, DataDependent, Plan
from interpreter.plans.regions import Region, is_whole_register
from interpreter.run.scheduler import Machine

_LEAVE_NO_TAIL = (unaligned.PRIME, unaligned.LOAD_NEXT, unaligned.FLUSH, squeeze.FLUSH_SQUEEZED)


def _registers_among(operands: Mapping[str, Any]) -> dict[str, Buffer]:
    pointers = ((name, value) for name, value in operands.items() if isinstance(value, Pointer))
    return {name: value.buffer for name, value in pointers if value.space is Space.REGISTER and value.buffer}


def _key(overload: Overload, operands: Mapping[str, Any]) -> Hashable:
    return overload, frozenset(_registers_among(operands).items())


def _distinct(calls: bytes) -> list[int]:
    """Returns a function's variants in the order of their first calls, and again in that of their last."""
    variants = array("I", calls)
    return [*dict.fromkeys(variants), *reversed(dict.fromkeys(reversed(variants)))]


def _registers_in(regions: Iterable[Region]) -> set[Buffer]:
    return {each.pointer.buffer for each in regions if each.pointer.space is Space.REGISTER and each.pointer.buffer}


class RegisterNotingMachine(Machine):
    """Notes what each instruction's plans have done with each choice of registers."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._read: dict[Hashable, set[Buffer]] = {}  # by any plan
        self._written_whole: dict[Hashable, set[Buffer]] = {}  # by every plan
        self._stored: set[Buffer] = set()
        self._loaded: set[Buffer] = set()

    def adapt(self, call: Call, context: Any, effects: list[Effect]) -> list[Effect]:
        if not _registers_among(call.operands):
            return effects
        key = _key(call.overload, call.operands)
        if not any(isinstance(effect, DataDependent) for effect in effects) or len(effects) > 1:
            self._note(key, [effect for effect in effects if isinstance(effect, Plan)])
        return [self._noting(key, effect) if isinstance(effect, DataDependent) else effect for effect in effects]

    def _noting(self, key: Hashable, effect: DataDependent) -> DataDependent:
        def then(*controls: Control) -> Plan | Sequence[Plan]:
            made = effect.then(*controls)
            self._note(key, [made] if isinstance(made, Plan) else made)
            return made

        self._read.setdefault(key, set()).update(_registers_in(effect.controls))
        return effect._replace(then=then)

    def _note(self, key: Hashable, plans: Sequence[Plan]) -> None:
        reads, writes = [each for plan in plans for each in plan.reads], [each for p in plans for each in p.writes]
        self._read.setdefault(key, set()).update(_registers_in(reads))
        whole = _registers_in(filter(is_whole_register, writes))
        self._written_whole[key] = self._written_whole.get(key, whole) & whole
        if any(each.pointer.space is Space.UB for each in writes):
            self._stored |= _registers_in(reads)
        if any(each.pointer.space is Space.UB for each in reads):
            self._loaded |= _registers_in(writes)

    def has_kept_functions_apart(self, unit: UnitStatements) -> bool:
        """After a launch: whether these cores' functions have done what they will with registers of their own."""
        # A load stays behind a store from the same register. The saved trace may load a result straight into another.
        if unit.functions_run is None or any(each.name.startswith(RESULT) for each in self._stored & self._loaded):
            return False
        names, slots = unit.names_of_local_registers(), unit.slots_of_address_registers()
        functions = (chain.from_iterable(map(unit.walk, _distinct(calls))) for calls in unit.functions_run)
        return all(self._sets_before_reading(function, names, slots) for function in functions)

    def _sets_before_reading(self, function: Iterable[Statement], names: Set[str], address_slots: Set[int]) -> bool:
        """Takes the statements of a function that has run, and which registers are those of functions."""
        unset_names, unset_slots, holding_tails = set(names), set(address_slots), set[Buffer]()
        for statement in function:
            if any(expr.uses & unset_slots for expr in statement.exprs()):
                return False
            if isinstance(statement, Assign):
                unset_slots.discard(statement.slot)
            if not isinstance(statement, CallStatement):
                continue
            unset_slots -= {target.slot for target in statement.targets.values()}
            instruction, key = statement.overload.instruction, _key(statement.overload, statement.fixed)
            types = {param.name: param.type for param in statement.overload.params}
            for name, register in _registers_among(statement.fixed).items():
                if types.get(name) == UNALIGNED_REGISTER:
                    # Only the state of its stream says which bytes it holds, and a flush ends that.
                    is_set = instruction is not unaligned.LOAD_NEXT
                    holding_tails.add(register)
                    if instruction in _LEAVE_NO_TAIL:
                        holding_tails.remove(register)
                else:
                    is_set = register in self._written_whole.get(key, ()) and register not in self._read[key]
                if register.name in unset_names and not is_set:
                    return False
                unset_names.discard(register.name)
        return not any(register.name in names for register in holding_tails)
