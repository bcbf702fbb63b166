from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

from asc_isa.families.tile.printing import TPRINT
from asc_isa.instruction import Call
from asc_isa.tiles import Tile
from asc_isa.values import View
from assembler.values.places import Selection
from interpreter.chip.core import Core
from interpreter.chip.dumps import Dumped
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning
from interpreter.meanings.system.dump import named
from interpreter.observe import directives
from interpreter.observe.place_view import PlaceView
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action


def _places(shown: Tile | View) -> Iterator[tuple[str, Selection]]:
    """Yields the places to print, with their names: one for a tile, and one for each contiguous run of a view."""
    if isinstance(shown, Tile):
        yield str(shown.pointer.buffer), Selection(shown, shown.dtype, range(prod(shown.stored_valid)))
    elif prod(shown.shape):
        offsets = regions.strided(shown.pointer, shown.shape, shown.strides).element_offsets()
        for run in np.split(offsets, np.flatnonzero(np.diff(offsets) != 1) + 1):
            yield named(Selection(shown.pointer.plus(int(run[0])), shown.dtype, range(len(run))))


def _as_printed(shown: Tile | View) -> tuple[str, Selection]:
    """Returns the elements that a device prints, in their order: all of a tile, and the rows of an NZ view."""
    if isinstance(shown, Tile):
        shown = shown._replace(valid=(shown.rows, shown.cols))
        return str(shown.pointer.buffer), Selection(shown, shown.dtype, range(prod(shown.stored_valid)))
    if shown.layout == "NZ":
        shape, strides = ((first, rows, inner, columns, last) for first, columns, rows, inner, last in shown[1:3])
        shown = shown._replace(shape=shape, strides=strides)
    return f"the view of {shown.pointer.buffer}", Selection(shown, shown.dtype, range(prod(shown.shape)))


@meaning(TPRINT)
def show(call: Call, context: CallContext) -> Signal:
    places, dumped = list(_places(call["src"])), Dumped(call["src"], None, int(call["Format"][-1]))

    def bind(core: Core) -> Action:
        def act(line: int, shift: int) -> None:
            def keep(view: PlaceView) -> None:
                core.machine.printed.append(directives.printed(view, line, core.position))

            for name, selection in places:
                directives.observe(core, name, selection, keep)
            if core.machine.on_dump:
                directives.observe(core, *_as_printed(call["src"]), core.machine.on_dump(core, line, dumped))

        return act

    return Signal(bind)
