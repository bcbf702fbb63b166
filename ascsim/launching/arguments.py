"""Checks a call's arguments against the C++ parameters, and packs them as the program takes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from asc_isa.dtypes import U8, VOID
from asc_isa.faults import did_you_mean
from ascsim.launching.layouts import Field, Layout, bare_name
from ascsim.launching.signatures import Parameter, Signature
from ascsim.launching.values import RAW_MEMORY, HostArray, host_array, is_null, kind_of, number_bytes, raw_bytes

_WORD = 8  # bytes: of a pointer, and of the pieces in which the program gets its arguments


class _Pointer(NamedTuple):
    """Where an array's address goes, once it has one."""

    holder: bytearray
    offset: int
    array: HostArray


class Arguments:
    """Raises `TypeError` or `ValueError`, which names the parameter."""

    def __init__(
        self,
        signature: Signature,
        values: Sequence[Any],
        named: Mapping[str, Any],
        structs: Callable[[], Sequence[Layout]],
    ) -> None:
        self._structs = structs  # slow at first, and only a dict needs them
        self._pointers: list[_Pointer] = []
        self._packed = [self._argument(*each) for each in _matched(signature, values, named)]

    @property
    def arrays(self) -> list[HostArray]:
        return [pointer.array for pointer in self._pointers]

    def words(self, address_of: Callable[[HostArray], int]) -> list[int]:
        """Returns the arguments, after it has put each array's address into the argument or the struct that has it."""
        for holder, offset, array in self._pointers:
            holder[offset : offset + _WORD] = address_of(array).to_bytes(_WORD, "little")
        return [word for each in self._packed for word in memoryview(each + bytes(-len(each) % _WORD)).cast("Q")]

    def _argument(self, parameter: Parameter, value: Any) -> bytearray:
        if parameter.kind == "other":
            raise TypeError(f"`{parameter.name}` is {parameter.type_name}, which Python cannot pass")
        packed, name = bytearray(parameter.size), parameter.name
        layout = Layout(parameter.kind, parameter.type_name, parameter.size, parameter.element)
        if isinstance(value, Mapping) and parameter.kind == "struct":
            layout = self._struct_for(value, layout, name)
        self._fill(packed, 0, layout, value, name)
        return packed

    def _fill(self, holder: bytearray, offset: int, layout: Layout, value: Any, name: str) -> None:
        size = layout.whole_size
        if isinstance(value, RAW_MEMORY) and (layout.shape or layout.kind not in ("number", "pointer")):
            holder[offset : offset + size] = _of_size(raw_bytes(value, name).tobytes(), size, layout, name)
        elif layout.shape:
            item = layout._replace(shape=layout.shape[1:])
            for at, each in enumerate(_items(value, layout.shape[0], name)):
                self._fill(holder, offset + at * item.whole_size, item, each, f"{name}[{at}]")
        elif layout.kind == "number":
            holder[offset : offset + size] = number_bytes(value, layout.element, name)
        elif layout.kind == "pointer":
            self._point(holder, offset, layout, value, name)
        elif isinstance(value, Mapping) and layout.kind != "other":
            for field in _given_fields(layout, value, name):
                self._fill_field(holder, offset + field.offset, field, value[field.name], f"{name}.{field.name}")
        else:
            takes = "a dict, a ctypes structure or bytes"
            raise TypeError(f"`{name}` is the struct {layout.name}, and takes {takes}, not {kind_of(value)}")

    def _fill_field(self, holder: bytearray, offset: int, field: Field, value: Any, name: str) -> None:
        if field.bits is None:
            self._fill(holder, offset, field.layout, value, name)
            return
        dtype, width = field.layout.element, len(field.bits)
        number = int.from_bytes(number_bytes(value, dtype, name), "little", signed=dtype.signed)
        least = -(1 << width - 1) if dtype.signed else 0
        if not least <= number < least + (1 << width):
            raise ValueError(f"`{name}` has {width} bits, which cannot hold {number}")
        bits = number % (1 << width) << 8 * offset + field.bits.start
        holder[:] = (int.from_bytes(holder, "little") | bits).to_bytes(len(holder), "little")

    def _point(self, holder: bytearray, offset: int, pointer: Layout, value: Any, name: str) -> None:
        if is_null(value):
            return
        if isinstance(value, Mapping) and pointer.element in (VOID, U8):
            layout = self._struct_for(value, pointer, name)
            struct = bytearray(layout.size)
            self._fill(struct, 0, layout, value, name)
            array = HostArray(name, np.frombuffer(struct, np.uint8), VOID, (layout.size,))
        else:
            array = host_array(value, pointer.element, name)
            self._check_size(array, pointer, value)
        if array.bytes.size:  # an empty tensor's pointer is null on a device too
            self._pointers.append(_Pointer(holder, offset, array))

    def _check_size(self, array: HostArray, pointer: Layout, value: Any) -> None:
        """Bytes for a pointer to a struct must be a whole number of them."""
        if isinstance(value, RAW_MEMORY) and _names_a_struct(pointer):
            sizes = {each.size for each in self._structs() if bare_name(each.name) == bare_name(pointer.name)}
            if sizes and all(array.bytes.size % size for size in sizes):
                _of_size(array.bytes.tobytes(), min(sizes), pointer, array.name)

    def _struct_for(self, value: Mapping[str, Any], declared: Layout, name: str) -> Layout:
        """Returns the struct that the parameter names, or for `GM_ADDR` the one that has the dict's keys as fields."""
        structs = [each for each in self._structs() if each.kind in ("struct", "union")]
        if _names_a_struct(declared):
            named = [each for each in structs if bare_name(each.name) == bare_name(declared.name)]
            structs = [each for each in named if declared.kind == "pointer" or each.size == declared.size] or structs
        else:
            structs = [each for each in structs if any(field.name in value for field in each.fields)]
        if not structs:
            raise ValueError(f"`{name}` fits no struct that the program uses; check its keys, or pass bytes")
        differences = {each: len({field.name for field in each.fields} ^ value.keys()) for each in structs}
        nearest = [each for each in structs if differences[each] == min(differences.values())]
        if not differences[nearest[0]] and len({(each.size, each.fields) for each in nearest}) > 1:
            names = " and ".join(sorted(each.name for each in nearest))
            raise ValueError(f"`{name}` fits the structs {names}, which differ; pass a ctypes structure or bytes")
        return nearest[0]


def _names_a_struct(layout: Layout) -> bool:
    return layout.element is VOID and bare_name(layout.name) != "void"


def _matched(signature: Signature, values: Sequence[Any], named: Mapping[str, Any]) -> Iterator[tuple[Parameter, Any]]:
    names = [each.name for each in signature.parameters]
    if len(values) > len(names):
        raise TypeError(f"{signature} takes {len(names)} arguments, not {len(values)}")
    rest = names[len(values) :]
    for name in named.keys() - set(rest):
        raise TypeError(f"{signature} " + (f"gets `{name}` twice" if name in names else f"has no parameter `{name}`"))
    if missing := [name for name in rest if name not in named]:
        raise TypeError(f"{signature} gets no argument for {_quoted(missing)}")
    return zip(signature.parameters, [*values, *(named[name] for name in rest)])


def _given_fields(struct: Layout, value: Mapping[str, Any], name: str) -> list[Field]:
    """A dict must give every field, since one that is forgotten would silently be zero; of a union, exactly one."""
    names = [field.name for field in struct.fields]
    for key in value.keys() - set(names):
        way_out = did_you_mean(str(key), names) or f"it has {_quoted(names)}"
        raise ValueError(f"`{name}` is the struct {struct.name}, which has no field `{key}`; {way_out}")
    if struct.kind == "union" and len(value) != 1:
        raise ValueError(f"`{name}` is a union, and takes one of {_quoted(names)}")
    if struct.kind != "union" and (missing := [each for each in names if each not in value]):
        raise ValueError(f"`{name}` is the struct {struct.name}, and lacks {_quoted(missing)}")
    return [field for field in struct.fields if field.name in value]


def _items(value: Any, count: int, name: str) -> Sequence[Any]:
    """As in C, an array's further elements are zeros."""
    if not isinstance(value, (list, tuple, range, np.ndarray)) or getattr(value, "shape", None) == ():
        raise TypeError(f"`{name}` is an array, and takes a list, not {kind_of(value)}")
    if len(value) > count:
        raise ValueError(f"`{name}` has {count} elements, not {len(value)}")
    return list(value)


def _of_size(data: bytes, size: int, layout: Layout, name: str) -> bytes:
    if len(data) != size:
        way_out = "check the fields' types and the padding, or pass a dict"
        raise ValueError(f"`{name}` is {layout.name}, which needs {size} bytes, not {len(data)}; {way_out}")
    return data


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
