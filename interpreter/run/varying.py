"""Issues a call whose operands vary, without asking its meaning again for each new value.

The first few sets of values get an action each. After that the scalars and on-chip addresses are left open, as far as
the rules and the meaning allow: see `assembler.values.open_operands`. The plan is then filled in before each call.
"""

from __future__ import annotations

from collections.abc import Hashable, ItemsView
from typing import Any, NamedTuple

from asc_isa.faults import Fault
from assembler.program import CallStatement
from assembler.support.caches import BoundedCache
from assembler.values.open_address import Condition, hold
from assembler.values.open_operands import MOST_CACHED_CALLS, MOST_VARIANTS, OpenCall
from interpreter.chip.core import Core
from interpreter.engine.moving import MovingPlan, can_move
from interpreter.plans.effects import Action, Plan
from interpreter.plans.operands import Filler, fillers_of
from interpreter.run.calls import Answer, action_of, ask_meaning, under_settings

MOST_BY_VALUE = 4  # sets of values, as with buffers that take turns
_MOST_TAINTED_CALLS = 8


class _Variant(NamedTuple):
    """An action for open operands, and when it holds."""

    asked: ItemsView[Any, Any]  # of the settings
    conditions: list[Condition]
    fillers: list[Filler]
    action: Action


class VaryingCall:
    """A statement with varying operands on one core. `issue` is the action that suits it at present."""

    def __init__(self, core: Core, statement: CallStatement) -> None:
        self._core = core
        self._statement = statement
        self._tainted_calls = 0
        self._by_value = self._action_by_value()
        self.issue = self._by_value
        if statement.takes_many_values:
            self._open()

    def _action_by_value(self) -> Action:
        core, statement, slots = self._core, self._statement, self._core.slots
        key_of, tiles_in = statement.key, statement.tiles_in
        actions = BoundedCache[Hashable, Action](MOST_CACHED_CALLS)
        last_tiles: Any = ()
        chosen: Any = None

        def new_action(key: Hashable) -> Action:
            if len(actions) == MOST_BY_VALUE and self.issue is self._by_value:
                statement.takes_many_values = True
                self._open()
            return actions.keep(key, under_settings(core, statement, statement.values(slots)))

        def by_key(line: int, shift: int) -> Any:
            key = key_of(slots)
            return (actions.get(key) or new_action(key))(line, shift)

        def by_tiles(line: int, shift: int) -> Any:
            nonlocal last_tiles, chosen
            assert tiles_in is not None
            if (tiles := tiles_in(slots)) != last_tiles:
                key = key_of(slots)
                chosen, last_tiles = actions.get(key) or new_action(key), tiles
            return chosen(line, shift)

        return by_tiles if tiles_in else by_key

    def _open(self) -> None:
        core, operands, by_value = self._core, self._statement.open_operands, self._by_value
        if not operands.names:
            self.issue = by_value
            return
        machine, slots, settings = core.machine, core.slots, core.settings.items()
        key_of, locate, addresses = operands.key, operands.pointers and operands.locate, operands.new_addresses()
        variants = BoundedCache[Hashable, list[_Variant]](MOST_CACHED_CALLS)

        def issue(line: int, shift: int) -> Any:
            # A call that may wait in a queue, or that a watcher may keep, needs a plan that stays as it is.
            if core.blocked or machine.watchers or (locate and not locate(slots, addresses)):
                return by_value(line, shift)
            for asked, conditions, fillers, action in variants.get(key := key_of(slots), ()):
                if (not asked or asked <= settings) and (not conditions or hold(conditions, addresses)):
                    for buffer, value_in in fillers:
                        buffer[0] = value_in(slots)
                    outcome = action(line, shift)
                    if core.blocked:
                        variants.clear()
                    return outcome
            if operands is not self._statement.open_operands:  # another core has closed some
                self._open()
            elif variant := self._new_variant(addresses):
                variants.keep(key, [variant, *variants.get(key, ())][:MOST_VARIANTS])
            elif operands is self._statement.open_operands:
                return by_value(line, shift)
            return self.issue(line, shift)

        self.issue = issue

    def _close(self, names: set[str] | frozenset[str]) -> None:
        self._statement.open_operands = self._statement.open_operands.closing(names)
        self._open()

    def _note_taint(self) -> None:
        self._tainted_calls += 1
        if self._tainted_calls == _MOST_TAINTED_CALLS:
            self._close(set(self._statement.open_operands.pointers))

    def _new_variant(self, addresses: list[int]) -> _Variant | None:
        """Asks the rules and the meaning. Returns None if the call has a fault, or if operands had to be closed."""
        core, statement = self._core, self._statement
        operands = statement.open_operands
        call = operands.call(core.slots, addresses)
        try:
            if any(call.faults()):
                return None
            answer = None if call.needed() else ask_meaning(core, call)
            needed = call.needed() if answer is None else self._needed_by(call, answer)
        except Exception:  # it has needed a value. A bug of its own shows again when it gets one
            answer, needed = None, call.needed() or set(operands.names)
        if answer is None or needed:
            self._close(needed)
            return None
        if answer.fault:
            return None

        def moving(plan: Plan) -> MovingPlan:
            return MovingPlan(core, statement, plan, addresses, self._note_taint)

        try:
            action = action_of(core, statement, call, answer, moving if operands.pointers else None)
        except Fault:
            return None
        fillers = fillers_of(call, operands)
        return _Variant(answer.context.asked.items(), call.uses.conditions(), fillers, action)

    def _needed_by(self, call: OpenCall, answer: Answer) -> set[str]:
        """Returns the open operands that the answer has looked at, or could look at later."""
        operands, context = self._statement.open_operands, answer.context
        if answer.fault:
            return call.needed()
        hash(tuple(context.changed.values()))  # an open address in a setting counts as looked at
        needed = call.needed() | operands.scalars.keys() - call.refilled.keys()
        if context.updated or not all(isinstance(effect, Plan) and can_move(effect) for effect in answer.effects):
            needed |= operands.pointers.keys()
        return needed
