"""Places that the user names from outside the trace, as with `--print`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from asc_isa.faults import Fault
from assembler.places import Place, place_in
from assembler.program import Program, Stream
from interpreter import observers
from interpreter.machine import Machine


class Watched(NamedTuple):
    stream: Stream
    place: Place


def final_places(program: Program, texts: Iterable[str]) -> list[Watched]:
    """Each place once if it is global, else on each core of the last kernel that has its names."""
    launch = next((launch for launch in reversed(program.launches) if not launch.is_host), program.launches[-1])
    watched = []
    for text in texts:
        found, faults = [], []
        for stream in launch.cores.values() or [launch.outer]:
            try:
                found.append(Watched(stream, place_in(stream.scope, text)))
            except Fault as fault:
                faults.append(fault)
        if not found:
            raise Fault(faults[0].code, f"in `{text}`: {faults[0].message}", found=faults[0].found, help=faults[0].help)
        watched += found[:1] if found[0].place.is_global else found
    return watched


def print_places(machine: Machine, watched: Iterable[Watched]) -> None:
    """Adds them to `machine.printed`, as they are now."""
    for stream, place in watched:
        core = next((core for core in machine.kernel_cores if core.stream is stream), None)
        if core is None and not (place.is_global and place.selection.constant):
            continue  # the run stopped before that core began
        try:
            selection = place.selection.evaluate(core.slots if core else [])
            access = observers.access_to(machine, core, selection)
        except Fault as fault:
            machine.report.add(fault, 0)
            continue
        with np.errstate(all="ignore"):
            sight = observers.Sight(place.name, selection, access, machine.checks)
        position = stream.position._replace(unit=None) if place.is_global else stream.position
        machine.printed.append(observers.printed(sight, 0, position))
