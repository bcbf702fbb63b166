"""Reads how the compiler has laid out a program's structs, from its debugging information (DWARF)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from asc_isa.dtypes import BF16, BOOL, E4M3, E5M2, F16, VOID, DType, dtype_named

_STRUCTS = ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type")
_ALIASES = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type")
_FAMILIES = {4: "float", 5: "int", 6: "int", 7: "uint", 8: "uint", 16: "uint"}  # by their `DW_AT_encoding`
_BOOLEAN = 2
# They are instances of `Float` in include/ascsim/elements.h, with these bits of exponent and fraction.
_SMALL_FLOATS = {"5, 10": F16, "8, 7": BF16, "5, 2": E5M2, "4, 3": E4M3}


class Layout(NamedTuple):
    """A type: a number, a pointer, a struct, or an array of those."""

    kind: str  # "number", "pointer", "struct", "union", or "other" for what has no bytes that Python could give
    name: str
    size: int  # of one element
    element: DType = VOID  # of the number, or what the pointer points at
    fields: tuple[Field, ...] = ()
    shape: tuple[int, ...] = ()  # of an array

    @property
    def whole_size(self) -> int:
        return self.size * prod(self.shape)


class Field(NamedTuple):
    name: str
    layout: Layout
    offset: int  # in bytes
    bits: range | None = None  # of a bit field, counted from there


def bare_name(type_name: str) -> str:
    """Returns `Tiling` for `op::Tiling<4> const*`."""
    return re.split(r"[ *]", re.sub(r"<.*>|\(anonymous namespace\)", "", type_name).rpartition("::")[2])[0]


def structs_of(program: Path) -> list[Layout]:
    """Returns those that the program uses, apart from the standard library's."""
    with program.open("rb") as stream:
        units = ELFFile(stream).get_dwarf_info().iter_CUs()
        return list(dict.fromkeys(_layout(each) for unit in units for each in _definitions(unit.get_top_DIE())))


def _attribute(entry: Any, name: str, default: Any = None) -> Any:
    attribute = entry.attributes.get(f"DW_AT_{name}")
    return default if attribute is None else attribute.value


def _name(entry: Any) -> str:
    return str(_attribute(entry, "name", b"").decode(errors="replace"))


def _type(entry: Any) -> Any:
    """Returns the type that an entry refers to, without aliases; None for void."""
    while "DW_AT_type" in entry.attributes:
        entry = entry.get_DIE_from_attribute("DW_AT_type")
        if entry.tag not in _ALIASES:
            return entry
    return None


def _definitions(scope: Any) -> Iterator[Any]:
    for entry in scope.iter_children():
        is_struct = entry.tag in _STRUCTS and _attribute(entry, "byte_size")
        if (is_struct or entry.tag == "DW_TAG_namespace") and not re.match(r"(std|ascsim)$|_[_A-Z]", _name(entry)):
            if is_struct:
                yield entry
            yield from _definitions(entry)


def _element(entry: Any) -> DType | None:
    if entry.tag in _STRUCTS:
        small_float = re.match(r"Float<[a-z ]+, (\d+, \d+), ", _name(entry))
        return _SMALL_FLOATS.get(small_float[1]) if small_float else None
    if entry.tag == "DW_TAG_enumeration_type" and _type(entry):
        return _element(_type(entry))
    encoding = _attribute(entry, "encoding")
    bits = 8 * _attribute(entry, "byte_size", 0)
    return BOOL if encoding == _BOOLEAN else dtype_named(f"{_FAMILIES.get(encoding)}{bits}")


def _layout(entry: Any) -> Layout:
    name, size = _name(entry), _attribute(entry, "byte_size", 0)
    if element := _element(entry):
        return Layout("number", str(element), size, element)
    if entry.tag == "DW_TAG_pointer_type":
        target = _type(entry)
        element = (target and _element(target)) or VOID
        return Layout("pointer", f"{element}*", 8, element)
    if entry.tag == "DW_TAG_array_type":
        inner = _layout(_type(entry))
        extents = (_attribute(each, "count", _attribute(each, "upper_bound", -1) + 1) for each in entry.iter_children())
        return inner._replace(shape=(*extents, *inner.shape))
    if entry.tag in _STRUCTS and size:
        return Layout("union" if entry.tag == "DW_TAG_union_type" else "struct", name, size, VOID, (*_fields(entry),))
    return Layout("other", name, size)


def _fields(struct: Any) -> Iterator[Field]:
    """Yields those of its bases too."""
    for entry in struct.iter_children():
        offset = _attribute(entry, "data_member_location", 0)
        is_data = entry.tag in ("DW_TAG_member", "DW_TAG_inheritance") and not _attribute(entry, "declaration")
        if not (is_data and isinstance(offset, int)):
            continue
        layout, width = _layout(_type(entry)), _attribute(entry, "bit_size")
        if not _name(entry) and layout.kind == "struct":
            yield from (field._replace(offset=offset + field.offset) for field in layout.fields)
        elif width is None:
            yield Field(_name(entry), layout, offset)
        else:
            # DWARF counts from the struct's first bit, or from the highest bit of a storage unit.
            from_highest = 8 * _attribute(entry, "byte_size", layout.size) - _attribute(entry, "bit_offset", 0) - width
            first = _attribute(entry, "data_bit_offset", from_highest)
            yield Field(_name(entry), layout, offset, range(first, first + width))
