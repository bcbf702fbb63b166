"""The element types and their spellings. `asc_isa.numerics` converts between their bits and values."""

from __future__ import annotations

from asc_isa.named import Named


class Rounding(Named):
    NEAREST_EVEN = "to nearest, ties to even"
    NEAREST_AWAY = "to nearest, ties away from zero"
    DOWN = "towards minus infinity"
    UP = "towards plus infinity"
    ZERO = "towards zero"
    ODD = "to odd"
    HYBRID = "by hifloat8's hybrid rule"


# How the names of the C API's conversions spell them.
ROUNDING_SUFFIXES = {
    "_rn": Rounding.NEAREST_EVEN,
    "_rna": Rounding.NEAREST_AWAY,
    "_rd": Rounding.DOWN,
    "_ru": Rounding.UP,
    "_rz": Rounding.ZERO,
}
# And how the names of the compiler's builtins do.
CONVERSION_LETTERS = {**dict(zip("rafcz", ROUNDING_SUFFIXES.values())), "o": Rounding.ODD}


class DType:
    """One element type. There is one object per type, so `is` compares them."""

    __slots__ = ("aliases", "bits", "is_float", "name", "signed", "size", "storage")

    def __init__(self, name: str, kind: str, bits: int, storage: str, *aliases: str) -> None:
        self.name = name
        self.bits = bits  # of one value
        self.size = max(bits // 8, 1)  # bytes of one C element; a 4-bit type packs two values, low nibble first
        self.is_float = kind == "float"
        self.signed = kind != "unsigned"
        self.storage = storage  # NumPy's type for an element in memory: raw codes where it has no such type
        self.aliases = aliases

    @property
    def packed(self) -> bool:
        return self.bits < 8

    @property
    def printed_name(self) -> str:
        """As NumPy and the vendor's dumps spell it."""
        names = [name for name in (*self.aliases, self.name) if not name.endswith("_t")]
        return next((name for name in names if name[-1].isdigit() or "float" in name), names[0])

    @property
    def low(self) -> int:
        """The least value of an integer type."""
        return -(1 << (self.bits - 1)) if self.signed else 0

    @property
    def high(self) -> int:
        """The greatest value of an integer type."""
        return 1 if self is BOOL else (1 << (self.bits - self.signed)) - 1

    def wrap(self, value: int) -> int:
        """Returns `value` as a C cast to this integer type leaves it."""
        return int(value != 0) if self is BOOL else (value - self.low) % (1 << self.bits) + self.low

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return dtype_named, (self.name,)


BOOL = DType("bool", "unsigned", 8, "u1")
I4 = DType("int4b_t", "signed", 4, "u1", "int4x2_t", "int4_t", "int4")
I8 = DType("int8_t", "signed", 8, "i1", "int8", "char", "signed char")
U8 = DType("uint8_t", "unsigned", 8, "u1", "uint8", "unsigned char")
I16 = DType("int16_t", "signed", 16, "<i2", "int16", "short")
U16 = DType("uint16_t", "unsigned", 16, "<u2", "uint16", "unsigned short")
I32 = DType("int32_t", "signed", 32, "<i4", "int32", "int")
U32 = DType("uint32_t", "unsigned", 32, "<u4", "uint32", "unsigned", "unsigned int")
I64 = DType("int64_t", "signed", 64, "<i8", "int64", "long", "long long")
U64 = DType("uint64_t", "unsigned", 64, "<u8", "uint64", "size_t", "uintptr_t", "unsigned long", "unsigned long long")
F16 = DType("half", "float", 16, "<f2", "float16", "float16_t", "aclfloat16")
BF16 = DType("bfloat16_t", "float", 16, "<u2", "bfloat16")
F32 = DType("float", "float", 32, "<f4", "float32", "float32_t")
F64 = DType("double", "float", 64, "<f8", "float64")
E4M3 = DType("fp8_e4m3fn_t", "float", 8, "u1", "float8_e4m3_t", "float8_e4m3fn", "float8_e4m3")
E5M2 = DType("fp8_e5m2_t", "float", 8, "u1", "float8_e5m2_t", "float8_e5m2")
E8M0 = DType("fp8_e8m0_t", "float", 8, "u1", "float8_e8m0_t", "float8_e8m0fnu", "float8_e8m0")
HIF8 = DType("hifloat8_t", "float", 8, "u1", "hifloat8")
E2M1 = DType("fp4x2_e2m1_t", "float", 4, "u1", "float4_e2m1x2_t", "float4_e2m1fn", "float4_e2m1")
E1M2 = DType("fp4x2_e1m2_t", "float", 4, "u1", "float4_e1m2x2_t", "float4_e1m2")
VOID = DType("void", "unsigned", 8, "u1")  # only pointers have it

DTYPES = (BOOL, I4, I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64, E4M3, E5M2, E8M0, HIF8, E2M1, E1M2)
FLOAT8 = (E4M3, E5M2, HIF8)
UNSIGNED_OF_SIZE = {1: U8, 2: U16, 4: U32, 8: U64}
SPELLINGS = {spelling: dtype for dtype in (*DTYPES, VOID) for spelling in (dtype.name, *dtype.aliases)}


def dtype_named(name: str) -> DType | None:
    """The type with this C, PTO or NumPy name, in any letter case."""
    return SPELLINGS.get(name.lower())
