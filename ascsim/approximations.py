"""Tells of the library calls whose arithmetic is not the vendor's, where a result may be off because of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from asc_isa.faults import Code
from assembler.support.findings import Finding, Related
from interpreter.memory.causes import APPROXIMATION
from interpreter.run.scheduler import Machine

_MOST_STEPS_FOLLOWED = 100_000  # marked data takes the slowest path
_MOST_NAMED = 3
_NOT_FOLLOWED = "this library call may have had a hand in them, and its last bits may differ from a chip's"
_UNSEEN = "ascsim does not take the vendor's arithmetic steps for this call, so its last bits may differ from a chip's"


def blame_approximations(machine: Machine, follow: Callable[[], Iterable[Finding]]) -> None:
    """Adds such calls to the mismatches of a finished run. `follow` runs it again, with their results marked."""
    if not (machine.approximations and machine.report.has_code(Code.MISMATCH)):
        return
    mismatches = [finding for finding in machine.report.findings if finding.code == Code.MISMATCH]
    if machine.steps > _MOST_STEPS_FOLLOWED:
        for finding in mismatches:
            finding.related += _approximating_calls(machine, _NOT_FOLLOWED)
        return
    followed = {(finding.line, finding.message): finding.related for finding in follow()}
    for finding in mismatches:
        related = followed.get((finding.line, finding.message), ())
        finding.related += _one_for_each_call(note for note in related if note.message == APPROXIMATION)


def remarks_on_approximations(machine: Machine) -> list[str]:
    """Returns what to tell a program whose own check has failed: we cannot see which values it compared."""
    places = [note.source for note in _approximating_calls(machine) if note.source]
    return [f"{place.file}:{place.line}: {_UNSEEN}" for place in places]


def _approximating_calls(machine: Machine, message: str = "") -> tuple[Related, ...]:
    """Returns the first few such calls that have run."""
    source = machine.program.source
    notes = (Related(line, message, source.origin(line), source.line(line)) for line in machine.approximations)
    return _one_for_each_call(notes)


def _one_for_each_call(notes: Iterable[Related]) -> tuple[Related, ...]:
    first: dict[object, Related] = {}
    for note in notes:
        first.setdefault(note.source or note.line, note)
    return tuple(first.values())[:_MOST_NAMED]
