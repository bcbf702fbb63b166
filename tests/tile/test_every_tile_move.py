"""Runs each overload of the instructions that move and multiply tiles once, with operands that it must accept."""

import pytest
from harness import findings

from asc_isa import registry
from asc_isa.dtypes import F16, U64
from asc_isa.params import Default, Location, TileType, ViewType

MODULES = ("loads", "stores", "moves", "matmul", "configuration")
FORMS = {}
for instruction in registry.family("tile"):
    for overload in instruction.overloads() if instruction.module.split(".")[1] in MODULES else ():
        FORMS.setdefault(f"{overload.name}-{instruction.forms.index(overload.form)}", []).append(overload)


def declared(overload, param):
    location, dtype = param.type.location, param.type.dtype or (overload.types or [F16])[0]
    locations = {other.name: other.type.location for other in overload.params if isinstance(other.type, TileType)}
    shape, options = "[64, 64]", ""
    if location is Location.SCALING or locations.get("dst") is Location.SCALING:
        shape, dtype = "[1, 64]", param.type.dtype or U64
    elif location is Location.BIAS or locations.get("dst") is Location.BIAS:
        shape = "[1, 64]"
    elif Location.SCALE_LEFT in (location, locations.get("dst")) and location is not Location.SCALE_RIGHT:
        shape, options = "[64, 2]", "layout=ZZ fractal=32"
    elif Location.SCALE_RIGHT in (location, locations.get("dst")):
        shape, options = "[2, 64]", "layout=NN fractal=32"
    elif location is Location.MAT and ("IMG2COL" in overload.name or "FMATRIX" in overload.name):
        shape = f"[1, {2 * dtype.size}, 8, 8, {32 // dtype.size}]"
        options = "layout=NC1HWC0 fmap_h=8 fmap_w=8 channel_size=64 dst_stride=4"
    elif param.name == "dst" and "tmp" in locations:
        options = "layout=ZZ fractal=32"
    elif location is Location.MAT and locations.get("src") is Location.ACC:
        options = f"layout=NZ fractal={1024 if dtype.size == 4 else 512}"
    elif param.name in ("dst0", "dst1") or (location is Location.MAT and overload.form.tag == "operand"):
        options = "layout=NZ"
    address = 32768 * [name for name, where in locations.items() if where is location].index(param.name)
    return f".tile {location} {dtype} {param.name}{shape} @ {address} {options} = {'0' if dtype is U64 else '1'}"


@pytest.mark.parametrize("overloads", FORMS.values(), ids=FORMS)
def test_every_overload_runs(overloads):
    lines = []
    for overload in overloads:
        lines.append(".launch")
        operands = []
        for param in overload.params:
            if isinstance(param.type, TileType):
                lines.append(declared(overload, param))
            elif isinstance(param.type, ViewType):
                lines.append(
                    f".view {param.name} = ({param.type.dtype or (overload.types or [F16])[0]}*)g shape=[64, 64]"
                )
            if param.name == "FmatrixMode":
                operands.append("FmatrixMode=FMATRIX_A_AUTO")
            elif param.default is Default.REQUIRED:
                operands.append(param.name if isinstance(param.type, (TileType, ViewType)) else "0")
        lines.append(f"{overload.name} {', '.join(operands)}")
    found = findings("\n".join([".gm uint8_t g[32768] = 0", *lines]), str(overloads[0].products[-1]))
    assert [finding for finding in found if finding.severity != "note"] == []
