"""One plan for calls that differ only in their on-chip addresses.

What lets a plan at one address take the fast path is kept here for each access and address. So a call whose operands
have each been seen before takes it, in whatever combination they come.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Any

from assembler.program import CallStatement
from assembler.support.caches import BoundedCache
from assembler.values.open_address import NONE, OpenAddress
from interpreter.chip.core import Core
from interpreter.engine import fast_path
from interpreter.engine.execute import BoundPlan, Invocation
from interpreter.memory.access import Access
from interpreter.memory.cells import Cell
from interpreter.plans.effects import Action, Plan
from interpreter.plans.regions import Region

_MOST_ADDRESSES = 1 << 16  # of one access
_REGION_FIELDS = ("reads", "writes", "scratch", "passed_over")


class _Visited:
    """An access at one address, which is in bounds, and where a clean call changes no taint."""

    __slots__ = ("base", "cell", "valid_in_epoch", "view")

    def __init__(self, base: int, cell: Cell, view: Any, epoch: int) -> None:
        self.base = base
        self.cell = cell
        self.view = view
        self.valid_in_epoch = epoch


_Visits = BoundedCache[int, _Visited]  # by the open address


def _regions_of(plan: Plan) -> tuple[Region, ...]:
    return (*plan.reads, *plan.writes, *plan.scratch, *plan.passed_over)


def can_move(plan: Plan) -> bool:
    """Whether each of the plan's regions lies at a fixed distance from one open address, or from none."""
    addresses: list[Any] = [region.pointer.address for region in _regions_of(plan)]
    return all(type(each) is not OpenAddress or each.minus == NONE for each in addresses)


class MovingPlan(BoundPlan):
    """A plan that was made for open addresses. It is moved to those in `addresses` whenever it is issued.

    Once a call of it has had to wait in a queue, it must not be issued again.
    """

    def __init__(
        self, core: Core, statement: CallStatement, plan: Plan, addresses: list[int], on_taint: Callable[[], None]
    ) -> None:
        self._addresses = addresses
        self._on_taint = on_taint  # told of a call that only a plan of its own could repeat on the fast path
        self._has_fast_path = False
        self._open: dict[Region, OpenAddress] = {}
        copies = {region: copy(region) for region in _regions_of(plan)}  # other plans of the call may share them
        for region in copies.values():
            if isinstance(address := region.pointer.address, OpenAddress):
                self._open[region] = address
        self._move_regions()
        fields: dict[str, Any] = {name: [copies[each] for each in getattr(plan, name)] for name in _REGION_FIELDS}
        super().__init__(core, statement, plan._replace(**fields))
        self._moving = [
            (at, access, self._open[access.region].plus, _Visits(_MOST_ADDRESSES))
            for at, access in enumerate(self.on_chip)
            if access.region in self._open
        ]
        self.in_place = [access for access in self.on_chip if access.region not in self._open]

    def _move_regions(self) -> None:
        for region, address in self._open.items():
            region.pointer = region.pointer.at(self._addresses[address.plus] + address.offset)

    def submit(self, invocation: Invocation) -> None:
        self._move_regions()
        for _, access, _, _ in self._moving:
            access.base = access.region.pointer.address
        super().submit(invocation)

    def allow_fast_path(self, only_on_line: int) -> None:
        if only_on_line:
            self.valid_in_epoch = -1
            return self._on_taint()
        super().allow_fast_path(0)
        if self._has_fast_path:
            for at, access, index, visited in self._moving:
                known = visited.get(self._addresses[index])
                if known is None or known.valid_in_epoch != self.machine.epoch:
                    self._note_visit(access, self.cells[at], index, visited)

    def _note_visit(self, access: Access, cell: Cell, index: int, visited: _Visits) -> _Visited:
        known = _Visited(access.base, cell, self.kernel.view_of(access), self.machine.epoch)
        access.add_dependent(known)
        return visited.keep(self._addresses[index], known)

    def _first_visit(self, access: Access, index: int, visited: _Visits) -> _Visited | None:
        """Bytes that are in bounds and clean stay so, whether the call reads or writes them."""
        start = self._addresses[index] + self._open[access.region].offset
        if not access.lowest <= start <= access.highest or self.plan.scratch:
            return None
        if self.machine.checks and not access.is_clean(start):
            return None
        access.base, pattern = start, self.patterns[self.accesses.index(access)]
        assert pattern is not None
        return self._note_visit(access, access.memory.shadow.cell(pattern, start), index, visited)

    def action(self) -> Action:
        machine, addresses, moving, run = self.machine, self._addresses, self._moving, fast_path.action_for(self)
        self._has_fast_path = fast_path.is_possible(self)

        def moved(line: int, shift: int) -> Any:
            epoch = machine.epoch
            if self.valid_in_epoch != epoch:
                return self.issue(line, shift)
            cells, views = self.cells, self.kernel.views
            for at, access, index, visited in moving:
                known = visited.get(addresses[index])
                if known is None or known.valid_in_epoch != epoch:
                    known = self._first_visit(access, index, visited)
                    if known is None:
                        return self.issue(line, shift)
                access.base, cells[at], views[at] = known.base, known.cell, known.view
            return run(line, shift)

        return moved if self._has_fast_path else run
