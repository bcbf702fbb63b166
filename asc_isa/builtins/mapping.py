"""How a builtin is declared: its C forms, and a function from one of its calls to calls of instructions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from asc_isa.dtypes import DType
from asc_isa.faults import not_simulated
from asc_isa.instruction import Form, Instruction, Overload
from asc_isa.products import Product


class Passed(NamedTuple):
    """An operand of the builtin, handed to an instruction without a look at its value."""

    name: str
    item: int | None = None  # which element of an array
    dtype: DType | None = None  # the element type that a pointer or a register is cast to
    further: int = 0  # bytes that are added to a pointer

    def cast(self, dtype: DType) -> Passed:
        return self._replace(dtype=dtype)

    def plus_bytes(self, count: int) -> Passed:
        return self._replace(further=self.further + count)

    def element(self, item: int) -> Passed:
        return self._replace(item=item)


class Typed(NamedTuple):
    """A value that the mapping has worked out: a scalar's bits, a config's word, or a raw on-chip address."""

    type: Any  # a `DType`, a `ConfigType` or a `PointerType`
    value: int


class Issued(NamedTuple):
    """A call of an instruction. An operand is `Passed`, `Typed`, a number, an enum's member, or a list of those."""

    name: str
    operands: tuple[Any, ...]
    options: dict[str, Any]
    into: Passed | None  # the register that takes its result, where the builtin has that as a parameter


def issued(name: str, *operands: Any, into: Passed | None = None, **options: Any) -> Issued:
    return Issued(name, operands, options, into)


class BuiltinCall:
    """One call, as a mapping sees it. Operands have been converted to their parameters' types, as in C++."""

    def __init__(self, overload: Overload, product: Product, value_of: Callable[[str], Any]) -> None:
        self.overload = overload
        self.product = product
        self.tag = overload.form.tag
        self.variant = overload.variant
        self._value_of = value_of

    @property
    def dtype(self) -> DType:
        """What T stands for."""
        return self.overload.types[0]

    def __getitem__(self, name: str) -> Passed:
        return Passed(name)

    def __contains__(self, name: str) -> bool:
        return name in self.overload.types_by_name

    def passed(self, *left_out: str) -> list[Passed]:
        """Returns all operands but these, in order."""
        return [Passed(param.name) for param in self.overload.positional if param.name not in left_out]

    def value(self, name: str) -> Any:
        """Returns an integer, a float's bits, an enum's member, an on-chip pointer's address, or a tuple of those.

        Ask only where the mapping depends on it: calls that differ in such a value are mapped afresh.
        """
        return self._value_of(name)

    def require(self, name: str, *modelled: Any) -> Any:
        """Returns the operand's value, and refuses the call if it is none of these."""
        value = self.value(name)
        if value not in modelled:
            choices = " or ".join(map(str, modelled))
            raise not_simulated(f"`{self.overload.name}` with `{name}` = {value}", help=f"it models {choices}")
        return value


# The builtin's result is that of the last call; an integer in place of the calls is a result that needs none.
Lowering = Callable[[BuiltinCall], Issued | Sequence[Issued] | int]


class Builtin(Instruction):
    """Declared as an instruction is. It has no rules and no meaning: those of the calls that it maps onto apply."""

    def __init__(
        self, name: str, summary: str, forms: Iterable[Form] = (Form(),), lower: Lowering | None = None, **details: Any
    ) -> None:
        super().__init__(name, summary, forms, **details)
        assert lower or self.refused, f"{name} must be mapped or refused"
        self.lower = lower


def same_as(name: str, **required: Any) -> Lowering:
    """For a builtin that takes an instruction's operands in the same order, and others that must have these values."""

    def lower(call: BuiltinCall) -> Issued:
        for param, value in required.items():
            if param in call:
                call.require(param, value)
        return issued(name, *call.passed(*required))

    return lower


def renamed(name: str, instruction: Instruction, variant: str = "") -> Builtin:
    """Returns a builtin that is this instruction under another name."""
    lower = same_as(instruction.name + variant)
    details = {key: getattr(instruction, key) for key in ("pipe", "products", "types", "unit", "refused")}
    return Builtin(name, instruction.summary, instruction.forms, lower, **details)
