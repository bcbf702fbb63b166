"""Moving tiles and views."""

from typing import Any

from asc_isa.dtypes import U16, U64, VOID
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction
from asc_isa.params import Default, Location, Param, gm, option, tile, view
from asc_isa.products import BLOCK, MEMORIES, ONLY_950
from asc_isa.rules import Breach, rule
from asc_isa.tiles import PLAIN, Tile


def _address(call: Call) -> str:
    return "Addr" if "Addr" in call else "addr"


@rule(Code.OUT_OF_BOUNDS, "the tile must lie inside its memory")
def inside_memory(call: Call) -> Breach | None:
    moved, address = call["obj"], call[_address(call)]
    space = moved.pointer.space
    size = MEMORIES[call.product][space].size
    if address + moved.size > size:
        found = f"its {moved.size} bytes end at {address + moved.size}, and {space} has {size}"
        return Breach(_address(call), found, "use a lower address or a smaller tile")
    return None


def _moved(call: Call) -> dict[str, Any]:
    moved, address = call["obj"], call[_address(call)]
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
        Form(
            (tile("obj", None, None, updated=True, multiple=1), option("Addr", U64, Default.REQUIRED, multiple=BLOCK)),
            "tile",
            rules=(inside_memory,),
        ),
        Form((view("obj", updated=True), gm("addr", VOID, pinned=True)), "view"),
    ],
    rebinds=_moved,
)

_ALIASES = (tile("dst", None, None, updated=True, multiple=1), tile("src", None, None, multiple=1))


@rule(Code.NO_OVERLOAD, "`dst` and `src` must have the same location")
def same_location(call: Call) -> Breach | None:
    target, source = call["dst"].location, call["src"].location
    return None if target is source else Breach("dst", f"found {target} for {source}")


@rule(Code.CONSTRAINT, "`dst` and `src` must have the same number of bytes, and both or neither have fractals")
def same_bytes(call: Call) -> Breach | None:
    target, source = call["dst"], call["src"]
    if target.size == source.size and (target.layout in PLAIN) == (source.layout in PLAIN):
        return None
    return Breach("dst", f"found {target.size} bytes in {target.layout} for {source.size} in {source.layout}")


TRESHAPE = Instruction(
    "TRESHAPE",
    "Move `dst` onto the bytes of `src`. Nothing is copied.",
    [Form(_ALIASES)],
    rules=(same_location, same_bytes),
    rebinds=lambda call: {"dst": call["dst"].at(call["src"].pointer.address)},
)


def _subview(call: Call) -> dict[str, Tile]:
    source, row, col = call["src"], call["rowIdx"], call["colIdx"]
    elements = row * source.cols + col if source.is_row_major else row + col * source.rows
    return {"dst": call["dst"].at(source.pointer.plus(elements).address)}


TSUBVIEW = Instruction(
    "TSUBVIEW",
    "Move `dst` to the element [rowIdx, colIdx] of `src`. Nothing is copied, and `dst` keeps its own strides.",
    [Form((*_ALIASES, Param("rowIdx", U16), Param("colIdx", U16)))],
    rules=[same_location],
    notes=["As on the device, the address is that of a plain layout, even where `src` has fractals."],
    rebinds=_subview,
)


def scale_address(operand: Tile) -> int:
    """Where the cube unit looks for the MX scales of a Left or Right tile."""
    return operand.pointer.address // 16


TGET_SCALE_ADDR = Instruction(
    "TGET_SCALE_ADDR",
    "Move a tile of MX scales to where the cube unit looks for those of `src`: a sixteenth of its address.",
    [
        Form((tile("dst", scales, None, updated=True), tile("src", operand, None)))
        for scales, operand in ((Location.SCALE_LEFT, Location.LEFT), (Location.SCALE_RIGHT, Location.RIGHT))
    ],
    products=ONLY_950,
    rebinds=lambda call: {"dst": call["dst"].at(scale_address(call["src"]))},
)
