"""Runs each overload of the instructions that gather, sort, quantise and rearrange tiles once."""

import pytest
from harness import findings

from asc_isa import registry
from asc_isa.dtypes import U32
from asc_isa.params import ArrayType, Default, Location, TileType, ViewType

MODULES = ("gather", "generate", "partial", "printing", "quantise", "rearrange", "sort", "tables")
FORMS = {}
for instruction in registry.family("tile"):
    for overload in instruction.overloads() if instruction.module.split(".")[1] in MODULES else ():
        if not overload.refused:
            FORMS.setdefault(f"{overload.name}-{instruction.forms.index(overload.form)}", []).append(overload)

SHAPES = {
    "TCI tmp": "[1, 1024]",
    "TSORT32 dst": "[1, 128]",
    "TMRGSORT dst": "[1, 256] valid=[1, 64]",
    "TMRGSORT src": "[1, 256]",
    "TMRGSORT tmp": "[1, 128]",
    "THISTOGRAM dst": "[1, 256]",
    "THISTOGRAM idx": "[32, 1] layout=DN",
    "TGATHER tmp": "[1, 512] valid=[1, 32]",
    "TTRANS dst": "[32, 32]",
    "TTRANS tmp": "[32, 32]",
    "TDEINTERLEAVE src": "[1, 64]",
    "TCONCAT dst": "[1, 64]",
    "TCONCAT dstIdx": "[1, 32] valid=[1, 1]",
    "TGATHERB dst": "[1, 256]",
    "TSCATTER indexes": "[1, 32] valid=[1, 1]",
    "MGATHER indexes": "[1, 32] valid=[1, 1]",
    "MSCATTER indexes": "[1, 32] valid=[1, 1]",
    "TGATHER src0": "[1, 128]",
    "TGATHER dst": "[1, 128] valid=[1, 32]",
}
VALUES = {"blockLen": "64", "cmpMode": "EQ", "Exec": "Simt", "executedNumList": "taken"}


def declared(overload, param):
    name, dtype = f"{overload.name} {param.name}", param.type.dtype
    if dtype is None:
        by_index = name == "TGATHER tmp" and overload.form.tag == "index"
        dtype = overload.types[1] if by_index else U32 if name == "TGATHERB offset" else (*overload.types, U32)[0]
    if isinstance(param.type, ViewType):
        return f".view {param.name} = ({dtype}*)g_{param.name} shape=[32, 32]"
    location, shape = param.type.location or Location.MAT, SHAPES.get(name, "[1, 32]")
    if location is not Location.VEC:
        shape = "[32, 32] layout=NZ"
    elif overload.form.tag == "pattern":
        shape = "[1, 32]"
    elif name == "TGATHER tmp" and overload.form.tag == "compare":
        return ".tile Vec uint8_t tmp[1, 32] @ 65536"
    elif overload.form.tag == "mx" and param.name == "exp":
        shape = "[2, 32]"
    return f".tile {location} {dtype} {param.name}{shape} pad=Zero = bits(0)".replace(
        "bits(0)", "bits(0)" if dtype.is_float and not dtype.packed else "0"
    )


def operand(overload, param):
    is_fp4 = any(dtype.packed for dtype in overload.types)
    values = VALUES | {
        "byte": f"BYTE_{overload.types[0].size - 1}" if overload.types else "",
        "quant_type": "MXFP4_E2M1" if is_fp4 else "MXFP8",
        "mx_alg": "NvMxFp4E2M1" if is_fp4 else "NvMxFp8E4M3",
    }
    if isinstance(param.type, (TileType, ViewType)):
        return param.name
    value = values.get(param.name, [1] * param.type.length if isinstance(param.type, ArrayType) else 1)
    return f"{param.name}={value}" if param.option else str(value)


@pytest.mark.parametrize("overloads", FORMS.values(), ids=FORMS)
def test_every_overload_runs(overloads):
    lines = [f".gm uint8_t g_{name}[4096] = 0" for name in ("src", "dst", "indexes", "scratch", "tmp")]
    for overload in overloads:
        lines += [".launch", "uint16_t taken[4];"]
        lines += [declared(overload, p) for p in overload.params if isinstance(p.type, (TileType, ViewType))]
        operands = [operand(overload, p) for p in overload.params if p.default is Default.REQUIRED]
        lines.append(f"{overload.name} {', '.join(operands)}")
    form, product = overloads[0].form, str(overloads[0].products[-1])
    expected = {"out-of-bounds"} if form.tag == "compare" and product != "950" else set()  # it passes the end of `tmp`
    found = [f for f in findings("\n".join(lines), product) if f.severity != "note"]
    assert {f.code for f in found} == expected, "\n".join(map(str, found))
