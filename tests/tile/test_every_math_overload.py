"""Every overload computes on small whole numbers, and is compared with the same formula in double precision."""

import ml_dtypes
import numpy as np
import pytest
from harness import run_silently
from tile_harness import gives

from asc_isa import registry
from asc_isa.dtypes import BF16, E1M2, E2M1, E4M3, E5M2, HIF8, I4
from asc_isa.params import Location, TileType
from asc_isa.products import Product

MODULES = ("elementwise", "with_scalar", "fused", "composed", "reductions", "positions", "expansions", "comparison")
ROWS, COLS, SCALAR, OLD = 3, 19, 2, 3
FIRST, SECOND = np.random.default_rng(1).integers(1, 5, (2, ROWS, COLS))
FACTORS = np.where(np.arange(COLS) % 7, 1, FIRST)
BITS = np.packbits(FIRST > 2, axis=1, bitorder="little")

BINARY = {
    "ADD": np.add,
    "SUB": np.subtract,
    "MUL": np.multiply,
    "DIV": np.divide,
    "MAX": np.maximum,
    "MIN": np.minimum,
    "FMOD": np.fmod,
    "REM": np.remainder,
    "POW": np.power,
    "SHL": np.left_shift,
    "SHR": np.right_shift,
    "EXPDIF": lambda a, b: np.exp(a - b),
}
BITWISE = {"AND": np.bitwise_and, "OR": np.bitwise_or, "XOR": np.bitwise_xor, "NOT": np.invert}
OTHERS = {
    "TSUBRELU": lambda a, b: np.maximum(a - b, 0),
    "TPRELU": lambda a, b: np.where(a > 0, a, a * b),
    "TLRELU": lambda a, b: np.where(a > 0, a, a * b),
    "TMULADDDST": lambda a, b: a * b + OLD,
    "TAXPY": lambda a, b: a * b + OLD,
    "TFUSEDMULADD": lambda a, b: a * OLD + b,
    "TFUSEDMULADDRELU": lambda a, b: np.maximum(a * OLD + b, 0),
    "TABS": np.abs,
    "TRELU": lambda a: np.maximum(a, 0),
    "TNEG": np.negative,
    "TEXP": np.exp,
    "TLOG": np.log,
    "TSQRT": np.sqrt,
    "TRSQRT": lambda a: a**-0.5,
    "TRECIP": lambda a: 1 / a,
    "TEXPANDS": lambda a: np.full((ROWS, COLS), a),
    "TROWEXPAND": lambda a: np.repeat(a, COLS, 1),
    "TCOLEXPAND": lambda a: np.repeat(a[:1], ROWS, 0),
    "TPAIRREDUCESUM": lambda a: np.hstack([a[:, :-1].reshape(ROWS, -1, 2).sum(2), np.full((ROWS, 10), OLD)]),
    "TSEL": lambda mask, a, b: np.where(FIRST > 2, a, b),
    "TSELS": lambda mask, a, b: np.where(FIRST > 2, a, b),
}
SIGNED = ("TPRELU", "TLRELU", "TABS", "TRELU", "TFUSEDMULADDRELU")
APPROXIMATE = ("EXP", "LOG", "SQRT", "POW")


def numpy_type(dtype):
    return np.dtype(ml_dtypes.bfloat16 if dtype is BF16 else dtype.storage)


def operand(name, param):
    if param.name in ("selMask", "mask"):
        return BITS
    if not isinstance(param.type, TileType):
        return np.array(SCALAR)
    if name.startswith("TCMP"):  # A2 and A3 leave the spare bits of a last byte undefined
        return (FIRST if param.name == "src0" else SECOND)[:, :16]
    if name == "TROWEXPAND" or (name.startswith("TROWEXPAND") and param.name == "src1"):
        return SECOND[:, :1]
    if name.startswith("TCOLEXPAND") and param.name == "src1":
        return SECOND[:1]
    if param.name in ("src1", "exp"):
        return SECOND - 1 if "POW" in name else SECOND
    return FACTORS if name.endswith("PROD") else FIRST - 2 * (name in SIGNED)


def results(name, dtype, values):
    """By parameter name, in wide types."""
    stem = name.removeprefix("TROWEXPAND").removeprefix("TCOLEXPAND").removeprefix("T").removesuffix("S")
    if name in OTHERS or stem in BINARY:
        return {"dst": (OTHERS.get(name) or BINARY[stem])(*values)}
    if stem in BITWISE:
        bits = [value.astype(numpy_type(dtype)).view(f"u{dtype.size}") for value in values]
        return {"dst": BITWISE[stem](*bits).view(numpy_type(dtype))}
    if stem == "CMP":
        other = values[1] if name == "TCMP" else values[1].flat[0]
        return {"dst": np.packbits(values[0] == other, axis=1, bitorder="little")}
    axis, method = int(name.startswith("TROW")), name[4:].lower()
    found, extreme = (getattr(values[0], m)(axis, keepdims=True) for m in (method, method.removeprefix("arg")))
    return {"dst": found, "dstIdx": found, "dstVal": extreme}


def check(overload):
    name, dtype, on_950 = overload.name, overload.types[0], Product.A950 in overload.products
    params = [p for p in overload.params if not p.option]
    words = {"isBinary": "true", "mode": "EQ", "cmpMode": "EQ"}
    given = {p: operand(name, p) for p in params if p.name not in (*words, "tmp", "dst", "dstVal", "dstIdx")}
    wanted = results(name, dtype, list(given.values()))

    def stored(param, values):
        return values.astype(numpy_type(param.type.dtype)) if param.type.dtype else values

    sources = {p.name: stored(p, values) for p, values in given.items() if isinstance(p.type, TileType)}
    expected = {p.name: stored(p, wanted[p.name]) for p in params if p.name in wanted}
    if name in ("TMULADDDST", "TAXPY", "TFUSEDMULADD", "TFUSEDMULADDRELU", "TPAIRREDUCESUM"):
        sources["dst"] = np.full_like(expected["dst"], OLD)
    tmp = f"{dtype} tmp[16, 128]" + (f" valid=[{ROWS}, {COLS}]" if "XOR" in name or "POW" in name else "")
    texts = [words.get(p.name) or (str(SCALAR) if p in given and p.name not in sources else p.name) for p in params]
    spreads = name in ("TEXPANDS", "TANDS", "TORS", "TXORS")
    is_noted = spreads or (name == "TCMPS" and dtype.size == 2 and not dtype.is_float)
    gives(
        overload.products[0].value,
        f"{name} {', '.join(texts)}" + ", PrecisionType=HIGH_PRECISION" * ("POW" in name and dtype is BF16),
        expected,
        notes=["disputed"] * (is_noted and not on_950),
        columns=["src", "src1"] if name.startswith("TROWEXPAND") else (),
        tolerance="ulp=4" if dtype.is_float and any(word in name[-6:] for word in APPROXIMATE) else "",
        before=f".tile Vec {'uint8_t tmp[16, 128]' if name == 'TPRELU' else tmp}",
        **sources,
    )


INSTRUCTIONS = [i for i in registry.family("tile") if i.module.removeprefix("tile.") in MODULES and not i.refused]


@pytest.mark.parametrize("instruction", INSTRUCTIONS, ids=repr)
def test_values(instruction):
    for overload in instruction.overloads():
        if overload.params[0].type.location is Location.VEC:
            check(overload)


def test_every_type_fills_a_whole_tile_in_l1():
    for overload in registry.overloads_named("TEXPANDS"):
        if overload.params[0].type.location is Location.MAT:
            dtype = overload.types[0]
            run_silently(f"""
                .l1 {dtype} raw[1024] @ 0
                .tile Mat {dtype} t[32, 32] @ 0 valid=[3, 3] layout=NZ
                TEXPANDS t, 7
                .expect raw = 7
            """)


def zeros_and_ones(dtype):
    one = {I4: 1, E1M2: 4, E2M1: 2, E4M3: 0x38, E5M2: 0x3C, HIF8: 0x08}.get(dtype)
    if one is None:
        return [0, 1] * 4
    return f'hex("{bytes(([one << 4] if dtype.packed else [0, one]) * 4).hex()}")'


def test_every_conversion_keeps_the_values_that_all_types_have():
    for overload in registry.overloads_named("TCVT"):
        source, target = overload.types
        words = {"mode": "CAST_RINT", "satMode": "ON"}
        run_silently(
            f"""
            .tile Vec {source} src[2, 64] valid=[2, 4] = {zeros_and_ones(source)}
            .tile Vec {target} dst[2, 128] valid=[2, 4]
            .tile Vec int32_t tmp[2, 64]
            TCVT {", ".join(words.get(p.name, p.name) for p in overload.params if not p.option)}
            .expect dst = {zeros_and_ones(target)}
            """,
            overload.products[0].value,
        )
