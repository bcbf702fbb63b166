"""Places that the user names from outside the trace, as with `--print`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from asc_isa.faults import Fault
from assembler.program import CoreProgram, Program
from assembler.values.places import Place, place_in
from interpreter.chip.core import Core
from interpreter.chip.state import Printed
from interpreter.observe.directives import printed
from interpreter.observe.place_view import view_place
from interpreter.run.scheduler import Machine


class PlaceOnCore(NamedTuple):
    """A place, with the core whose names it uses."""

    core_program: CoreProgram
    place: Place

    def core(self, machine: Machine) -> Core | None:
        return next((core for core in machine.kernel_cores if core.program is self.core_program), None)

    def has_begun(self, machine: Machine) -> bool:
        """False if it needs a core that the run stopped before."""
        return bool(self.core(machine) or (self.place.is_global and self.place.selection.constant))


def final_places(program: Program, texts: Iterable[str]) -> list[PlaceOnCore]:
    """Resolves places for the end of a run: a global one once, any other on each core of the last kernel."""
    launch = next((launch for launch in reversed(program.launches) if not launch.is_host), program.launches[-1])
    places = []
    for text in texts:
        found, faults = [], []
        for core_program in launch.cores.values() or [launch.outer]:
            try:
                found.append(PlaceOnCore(core_program, place_in(core_program.scope, text)))
            except Fault as fault:
                faults.append(fault)
        if not found:
            raise Fault(faults[0].code, f"in `{text}`: {faults[0].message}", found=faults[0].found, help=faults[0].help)
        places += found[:1] if found[0].place.is_global else found
    return places


def look(machine: Machine, core: Core | None, core_program: CoreProgram, place: Place) -> Printed:
    """The place as it is now. Without a core, it must be in global memory."""
    with np.errstate(all="ignore"):
        view = view_place(machine, core, place.name, place.selection.evaluate(core.slots if core else []))
    return printed(view, 0, core_program.position._replace(unit=None) if place.is_global else core_program.position)


def print_places(machine: Machine, places: Iterable[PlaceOnCore]) -> None:
    """Adds the places' values to `machine.printed`. Those of a core that never began are left out."""
    for each in places:
        try:
            if each.has_begun(machine):
                machine.printed.append(look(machine, each.core(machine), *each))
        except Fault as fault:
            machine.report.add(fault, 0)
