"""Runs each overload of the cube once."""

import pytest
from cube.layouts import set_fmatrix, set_repeat
from harness import findings

from asc_isa import registry
from asc_isa.dtypes import VOID
from asc_isa.enums import QUANT_MODE, ConfigType, EnumType
from asc_isa.families.cube import stores
from asc_isa.params import PointerType

SETUP = set_fmatrix(4, 4) + "asc_set_l13d_padding (half)0\nasc_set_l0c_copy_prequant quant(1)\n"
SETUP_950 = set_repeat(4) + "asc_set_gm2l1_nz_para 1 | 1 << 16 | 16 << 32\n"
VALUES = {
    "size": 64, "len_burst": 4, "burst_dst_stride": 32, "n_size": 16, "n_dim": 64, "m_step": 4, "k_step": 2,
    "dst_stride": 8, "loop_dst_stride": 64, "channel_size": 64, "k_extension": 64, "m_extension": 16,
    **dict.fromkeys(["n_burst", "repeat", "n_value", "d_value", "nd_num", "m_size", "m", "k", "n"], 1),
    **dict.fromkeys(["left_height", "right_width", "x_step", "y_step", "filter_w", "filter_h"], 1),
}  # fmt: skip


def mode_for(overload):
    """The first quantisation that fits its types."""
    target, source = overload.types
    wanted = (str(source), "int8_t" if str(target) == "uint8_t" else str(target))
    fitting = [mode for mode, each in stores.CONVERSIONS.items() if (str(each.source), str(each.target)) == wanted]
    return "NoQuant" if target in (source, VOID) else next(iter(fitting), None)


def operand(overload, param):
    if isinstance(param.type, PointerType):
        return f"({param.type.dtype}*){str(param.type.space).lower()}"
    if isinstance(param.type, ConfigType):
        return "{config=0x10001}"
    if isinstance(param.type, EnumType) and param.name != "quant_pre":
        return f"{param.type}::{next(iter(param.type.values))}"
    if param.name == "quant_pre" and isinstance(param.type, EnumType):
        return mode_for(overload) or "NoQuant"
    if param.name == "quant_pre" and overload.types:
        return QUANT_MODE.values[mode_for(overload) or "NoQuant"]
    is_one = (param.name, overload.name[:18]) in (
        ("len_burst", "asc_copy_gm2l1_pad"),
        ("k_step", "asc_copy_gm2l1"),
        ("k_step", "asc_copy_gm2l1_syn"),
    )
    value = 32 if param.name == "size" and "_pad" in overload.name else VALUES.get(param.name, param.low or 0)
    return f"({param.type}){1 if is_one else value}"


def expected(overload):
    """The code of a form that no operands make work."""
    name, types = overload.name.removesuffix("_sync"), [str(type_) for type_ in overload.types]
    if name.startswith("asc_copy_l0c2"):
        return {None: "constraint", "DEQS16": "not-simulated"}.get(mode_for(overload))
    is_refused = (
        name == "asc_load_image_to_cbuf"
        or (name == "asc_copy_l12l0c" and types[0] != types[1])
        or (name == "asc_copy_l12l0b_trans" and str(overload.products[0]) == "950" and overload.types[0].bits == 32)
    )
    return "not-simulated" if is_refused or overload.refused else None


@pytest.mark.parametrize("instruction", registry.family("cube"), ids=str)
def test_runs(instruction):
    for overload in instruction.overloads():
        product = str(overload.products[-1])
        spaces = {str(p.type.space).lower() for p in overload.params if isinstance(p.type, PointerType)}
        text = "".join(f".{space} uint8_t {space}[{2048 if space == 'fb' else 32768}] = 0\n" for space in spaces)
        text += SETUP + SETUP_950 * (product == "950")
        text += f"{overload.name}({', '.join(str(operand(overload, param)) for param in overload.positional)})"
        codes = [finding.code for finding in findings(text, product) if finding.severity != "note"]
        assert codes == [code for code in [expected(overload)] if code], text
