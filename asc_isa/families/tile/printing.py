"""Printing from a kernel."""

from asc_isa.instruction import Form, Instruction
from asc_isa.params import Location, option, tile, view
from asc_isa.products import A2_A3
from asc_isa.tile_enums import PRINT_FORMAT

_FORMAT = option("Format", PRINT_FORMAT, "Width8_Precision4")

TPRINT = Instruction(
    "TPRINT",
    "Show a tile's valid region or a view, as `.print` does.",
    [
        Form((tile("src", dtype=None), _FORMAT)),
        Form((view("src", pinned=True), _FORMAT)),
        *(
            Form((tile("src", location, None), view("tmp"), _FORMAT), products=products)
            for location, products in ((Location.VEC, None), (Location.ACC, None), (Location.MAT, A2_A3))
        ),
    ],
    notes=[
        "It only observes: it orders nothing, and leaves `tmp` alone. It is a dump point for `--against`.",
        "On a device it also waits for all pipes, so there it can hide a race that ascsim still reports.",
    ],
)
