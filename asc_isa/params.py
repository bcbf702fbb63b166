"""The types of operands, and the parameters that take them."""

from __future__ import annotations

from typing import Any, NamedTuple

from asc_isa.dtypes import (
    BF16,
    BOOL,
    E1M2,
    E2M1,
    E4M3,
    E5M2,
    E8M0,
    F16,
    F32,
    HIF8,
    I4,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    DType,
    dtype_named,
)
from asc_isa.named import Named
from asc_isa.products import BLOCK, QUALIFIERS, VL, Space


class Generic(Named):
    """Stands for one column of an instruction's `types`."""

    T = 0
    U = 1
    V = 2
    W = 3

    def __str__(self) -> str:
        return self.name


T, U, V, W = Generic
Element = DType | Generic


class PointerType(NamedTuple):
    space: Space
    dtype: Any  # an Element; a pointer to void takes any

    def __str__(self) -> str:
        return f"{QUALIFIERS.get(self.space, self.space)} {self.dtype}*"


class RegisterType(NamedTuple):
    dtype: Any  # an Element
    size: int = VL
    special: str = ""  # the C name of a register that is not a vector of `dtype`

    def __str__(self) -> str:
        return self.special or f"vector_{'int4x2_t' if self.dtype is I4 else self.dtype}"


MASK_REGISTER = RegisterType(U8, VL // 8, "vector_bool")
UNALIGNED_REGISTER = RegisterType(U8, BLOCK, "vector_align")


class Opaque(Named):
    """Types that no number converts to."""

    ADDRESS_REGISTER = "addr_reg"  # a byte offset; like a variable, it is read when the call is issued
    FIFO = "TPipe"  # a `Fifo`


ADDRESS_REGISTER, FIFO = Opaque


class ArrayType(NamedTuple):
    element: Any
    length: int | None = None
    used: int = 0  # where any length is allowed: how many elements the call reads

    def __str__(self) -> str:
        return f"{self.element}[{self.length or ''}]"


class TableType(NamedTuple):
    """The type of a `.table`, and of a slice of one."""

    dtype: Any  # a DType; None takes any

    def __str__(self) -> str:
        return f"a table of {self.dtype or 'numbers'}"


class Location(Named):
    """Where a tile lives: PTO's TileType."""

    VEC = "Vec"
    MAT = "Mat"
    LEFT = "Left"
    RIGHT = "Right"
    ACC = "Acc"
    BIAS = "Bias"
    SCALING = "Scaling"
    SCALE_LEFT = "ScaleLeft"
    SCALE_RIGHT = "ScaleRight"


class TileType(NamedTuple):
    location: Location | None  # None takes any
    dtype: Any = None  # an Element; None takes any

    def __str__(self) -> str:
        return f"Tile<{self.location or 'any'}, {self.dtype or 'any'}>"


class ViewType(NamedTuple):
    dtype: Any = None  # an Element; None takes any

    def __str__(self) -> str:
        return f"GlobalTensor<{self.dtype or 'any'}>"


class Default(Named):
    """Defaults that are not values."""

    REQUIRED = "required"
    LOOP_PASSES = "the pass numbers of the enclosing loops"  # as many as the array takes, outermost first


class Param(NamedTuple):
    """One parameter of a form.

    A meaning or a rule gets its operand as: an int (integers, bool, configs, addr_reg), a `Scalar` (floats), a
    member's name (enums), a `Pointer` (pointers and registers), a `Tile`, a `View`, or a tuple of these.
    """

    name: str
    type: Any  # an Element, an `EnumType`, a `ConfigType`, or one of the types above
    low: int | None = None  # the documented range, where it is narrower than the type's
    high: int | None = None
    multiple: int | None = None  # of an integer, or of an address: there, the memory's alignment by default
    default: Any = Default.REQUIRED
    option: bool = False  # given only by name: a template argument in C++
    updated: bool = False  # a reference that the call changes: takes a variable, or a value whose update is dropped
    written: bool = False  # a register that the call writes, and so a reference in C; with `updated`: never read
    bit_mask: bool = False  # takes -1 and ~0 for all ones
    pinned: bool = False  # see `Overload.relocatable`
    window_of: str | None = None  # for a view: the tile whose valid size `m[r0, c0]` has

    def bound(self, types: tuple[DType, ...]) -> Param:
        """Returns this parameter with the generic types filled in."""
        filled = fill_in(self.type, types)
        return self if filled is self.type else self._replace(type=filled)

    def __str__(self) -> str:
        default = "" if self.default is Default.REQUIRED else f" = {self.default}"
        return f"{self.type}{'&' if self.updated or self.written else ''} {self.name}{default}"


def fill_in(type_: Any, types: tuple[Any, ...]) -> Any:
    """Returns the type with T, U, V and W replaced by these element types."""
    if isinstance(type_, Generic):
        return types[type_.value]
    if isinstance(type_, ArrayType):
        return type_._replace(element=fill_in(type_.element, types))
    if isinstance(type_, (PointerType, RegisterType, TileType, ViewType)) and isinstance(type_.dtype, Generic):
        return type_._replace(dtype=types[type_.dtype.value])
    return type_


def pointer(name: str, space: Space, dtype: Element = T, **details: Any) -> Param:
    return Param(name, PointerType(space, dtype), **details)


def ub(name: str, dtype: Element = T, **details: Any) -> Param:
    return pointer(name, Space.UB, dtype, **details)


def gm(name: str, dtype: Element = T, **details: Any) -> Param:
    return pointer(name, Space.GM, dtype, **details)


def vector(name: str, dtype: Element = T, *, written: bool = False) -> Param:
    return Param(name, RegisterType(dtype), written=written)


def mask(name: str = "mask", *, written: bool = False) -> Param:
    return Param(name, MASK_REGISTER, written=written)


def flag(name: str) -> Param:
    return Param(name, BOOL)


def tile(name: str, location: Location | None = Location.VEC, dtype: Element | None = T, **details: Any) -> Param:
    return Param(name, TileType(location, dtype), **details)


def view(name: str, dtype: Element | None = None, *, window_of: str | None = None, **details: Any) -> Param:
    return Param(name, ViewType(dtype), window_of=window_of, **details)


def option(name: str, type_: Any, default: Any, **details: Any) -> Param:
    return Param(name, type_, default=default, option=True, **details)


# The compiler's own names of vector registers end in these.
_SHORT_NAMES = {
    **{f"{'s' if dtype.signed else 'u'}{dtype.bits}": dtype for dtype in (I8, U8, I16, U16, I32, U32, I64, U64)},
    **{"f16": F16, "bf16": BF16, "f32": F32, "hif8": HIF8, "f8e4m3": E4M3, "f8e5m2": E5M2, "f8e8m0": E8M0},
    **{"s4x2": I4, "f4e2m1x2": E2M1, "f4e1m2x2": E1M2},
}
# Every C name of a register type, but for `vector_` followed by an element type's name.
REGISTER_NAMES: dict[str, RegisterType | Opaque] = {
    "vector_bool": MASK_REGISTER,
    **dict.fromkeys(("vector_align", "vector_load_unalign", "vector_store_unalign"), UNALIGNED_REGISTER),
    **dict.fromkeys(("addr_reg", "iter_reg", "vector_address"), ADDRESS_REGISTER),
    **{f"vector_{name}": RegisterType(dtype) for name, dtype in _SHORT_NAMES.items()},
}


def register_type_named(name: str) -> RegisterType | Opaque | None:
    name = name.lower()
    if name in REGISTER_NAMES:
        return REGISTER_NAMES[name]
    dtype = dtype_named(name.removeprefix("vector_")) if name.startswith("vector_") else None
    return RegisterType(dtype) if dtype and dtype.name != "void" else None
