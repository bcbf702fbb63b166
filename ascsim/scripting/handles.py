"""What a Python kernel holds in its variables, and how Python values are spelt in a trace."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa.dtypes import DType
from asc_isa.numerics import dtype_from, dtype_of_numpy

if TYPE_CHECKING:
    from ascsim.scripting.recorder import Recorder

_WORD = re.compile(r"[^\W\d]\w*(::\w+)*")


def element_type(dtype: Any) -> DType:
    """Returns the element type with this C, PTO or NumPy name, or this NumPy type."""
    found = dtype_from(dtype)
    if found is None:
        raise ValueError(f"{dtype!r} is no element type; use a name such as 'half', 'float32' or 'int8_t'")
    return found


def checked_name(text: Any) -> str:
    if not (isinstance(text, str) and _WORD.fullmatch(text)):
        raise ValueError(f"{text!r} is not a name")
    return text


def spelt(value: Any) -> str:
    """Returns an operand as trace text. A string is a name, such as an enum's; a NumPy scalar keeps its type."""
    if isinstance(value, Handle):
        return value._text
    if isinstance(value, (bool, np.bool_)):
        return str(bool(value)).lower()
    if isinstance(value, np.generic) and (dtype := dtype_of_numpy(value.dtype)):
        number = float(value) if dtype.is_float else int(value)
        bits = f"bits({int(np.asarray(value).view(f'u{dtype.size}')):#x})"
        return f"({dtype}){bits if math.isnan(number) else repr(number)}"
    if isinstance(value, (int, float)):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{checked_name(name)}={spelt(item)}" for name, item in value.items()) + "}"
    if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim == 1):
        return "[" + ", ".join(map(spelt, value)) + "]"
    if isinstance(value, str):
        return checked_name(value)
    raise TypeError(f"{type(value).__name__} cannot be an operand; declare data with `gm`, `ub` or `reg` first")


def _grouped(value: Any) -> str:
    text = spelt(value)
    return f"({text})" if " " in text else text


def _operator(symbol: str, reflected: bool = False) -> Callable[[Handle, Any], Handle]:
    def apply(self: Handle, other: Any) -> Handle:
        other = other.item() if isinstance(other, np.integer) else other
        left, right = (other, self) if reflected else (self, other)
        first = spelt(left) if symbol == "+" and getattr(left, "_is_pointer", False) else _grouped(left)
        return Handle(self._recorder, f"{first} {symbol} {_grouped(right)}", self._is_pointer)

    return apply


def _both_ways(symbol: str) -> tuple[Callable[[Handle, Any], Handle], Callable[[Handle, Any], Handle]]:
    return _operator(symbol), _operator(symbol, reflected=True)


class Handle:
    """A buffer, register, tile, view or variable of a `Recorder`, or an expression of them.

    `buf + n` is a pointer; `buf[i]` and `buf[i] = v` are the scalar unit's load and store; `m[r, c]` is a window;
    `buf[a:b]` is a place for `expect` and `print`. `int()`, `float()` and `if` run the kernel so far to get a value.
    """

    __array_ufunc__ = None  # so that NumPy's scalars leave `n + buf` to us

    def __init__(self, recorder: Recorder, text: str, is_pointer: bool = False) -> None:
        self._recorder = recorder
        self._text = text
        self._is_pointer = is_pointer

    def __repr__(self) -> str:
        return f"<ascsim handle {self._text}>"

    __add__, __radd__ = _both_ways("+")
    __sub__, __rsub__ = _both_ways("-")
    __mul__, __rmul__ = _both_ways("*")
    __truediv__, __rtruediv__ = _both_ways("/")
    __mod__, __rmod__ = _both_ways("%")
    __and__, __rand__ = _both_ways("&")
    __or__, __ror__ = _both_ways("|")
    __xor__, __rxor__ = _both_ways("^")
    __lshift__, __rlshift__ = _both_ways("<<")
    __rshift__, __rrshift__ = _both_ways(">>")
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")
    __eq__, __ne__ = _operator("=="), _operator("!=")  # type: ignore[assignment]
    __hash__ = object.__hash__
    __iter__ = None

    def __neg__(self) -> Handle:
        return Handle(self._recorder, f"-{_grouped(self)}")

    def _element(self, index: Any) -> str:
        def part(item: Any) -> str:
            if isinstance(item, slice):
                bounds = ("" if bound is None else spelt(bound) for bound in (item.start, item.stop, item.step))
                return ":".join(bounds).removesuffix(":")
            return spelt(item.item() if isinstance(item, np.integer) else item)

        owner = self._text if self._text.isidentifier() else f"({self._text})"
        return f"{owner}[{', '.join(map(part, index if isinstance(index, tuple) else (index,)))}]"

    def __getitem__(self, index: Any) -> Handle:
        element = self._element(index)
        if isinstance(index, (slice, tuple)):
            return Handle(self._recorder, element)
        return self._recorder._new_variable(element)  # loaded now, as Python reads it, and not where it is next used

    def __setitem__(self, index: Any, value: Any) -> None:
        self._recorder._emit(f"{self._element(index)} = {spelt(value)}")

    def assign(self, value: Any = None, **fields: Any) -> None:
        """Sets a variable, copies a register, or sets fields: `config.assign(l1_width=8)`, `t.assign(valid=[2, 8])`."""
        if value is not None:
            self._recorder._emit(f"{self._text} = {spelt(value)}")
        for name, item in fields.items():
            self._recorder._emit(f"{self._text}.{checked_name(name)} = {spelt(item)}")

    def cast(self, dtype: Any) -> Handle:
        """A pointer or register with another element type, or a scalar converted as C does."""
        target = str(element_type(dtype))
        if self._recorder._is_register(self._text):
            target = f"vector_{target}"
        elif self._is_pointer:
            target += "*"
        return Handle(self._recorder, f"({target}){_grouped(self)}", self._is_pointer)

    @property
    def address(self) -> Handle:
        return Handle(self._recorder, f"addr({self._text})")

    def __bool__(self) -> bool:
        return self._is_pointer or bool(self._recorder._value_of(self._text))

    def __int__(self) -> int:
        return int(self._recorder._value_of(self._text))

    __index__ = __int__

    def __float__(self) -> float:
        return float(self._recorder._value_of(self._text))
