"""Moving tiles and views."""

from typing import Any

from asc_isa.dtypes import U64, VOID
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Param, gm, tile, view
from asc_isa.products import BLOCK, MEMORIES
from asc_isa.rules import Breach, rule


@rule("out-of-bounds", "the tile must lie inside its memory")
def inside_memory(call: Call) -> Breach | None:
    moved, address = call["obj"], call["addr"]
    space = moved.pointer.space
    size = MEMORIES[call.product][space].size
    if address + moved.size > size:
        found = f"its {moved.size} bytes end at {address + moved.size}, and {space} has {size}"
        return Breach("addr", found, "use a lower address or a smaller tile")
    return None


def _moved(call: Call) -> dict[str, Any]:
    moved, address = call["obj"], call["addr"]
    return {"obj": moved.at(address) if call.tag == "tile" else moved._replace(pointer=address.cast(moved.dtype))}


TASSIGN = Instruction(
    "TASSIGN",
    "Move a tile to a byte address of its memory, or a view to a pointer.",
    [
        Form(
            (tile("obj", None, None, updated=True, multiple=1), Param("addr", U64, multiple=BLOCK)),
            "tile",
            rules=(inside_memory,),
        ),
        Form((view("obj", updated=True), gm("addr", VOID, pinned=True)), "view"),
    ],
    rebinds=_moved,
)
