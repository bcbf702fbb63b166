"""An address that stands for many, so that what the rules and a meaning make of one call holds for others too.

It allows sums, differences and comparisons. Each comparison is answered for the address at hand, and is noted as a
condition on the others. Any other use raises `NotYetKnown`.
"""

from __future__ import annotations

from typing import Any, NoReturn

from asc_isa.faults import NotYetKnown

END = 1 << 32  # open addresses lie below this
NONE = -1  # the index of the 0 that ends a list of addresses

Condition = tuple[int, int, int, int]  # the difference of the addresses at two indices lies between two bounds


def hold(conditions: list[Condition], addresses: list[int]) -> bool:
    for plus, minus, low, high in conditions:  # noqa: SIM110 (`all` takes three times as long)
        if not low <= addresses[plus] - addresses[minus] <= high:
            return False
    return True


class AddressUses:
    """What has been asked about the open addresses of one call."""

    def __init__(self, addresses: list[int], multiples: list[int]) -> None:
        self.addresses = list(addresses)  # those at hand
        self.multiples = [*multiples, 0]  # their alignments
        self.needed: set[int] = set()  # the indices of those whose own value was asked for
        self._bounds: dict[tuple[int, int], tuple[int, int]] = {}

    def restrict(self, plus: int, minus: int, low: int, high: int) -> None:
        least, most = self._bounds.get((plus, minus), (0 if minus == NONE else -END, 0 if plus == NONE else END))
        if low > least or high < most:
            self._bounds[plus, minus] = max(low, least), min(high, most)

    def conditions(self) -> list[Condition]:
        return [(*indices, *bounds) for indices, bounds in self._bounds.items()]


class OpenAddress:
    """The open address at index `plus`, less that at `minus`, plus `offset`."""

    __slots__ = ("_uses", "minus", "offset", "plus")

    def __init__(self, uses: AddressUses, plus: int, minus: int = NONE, offset: int = 0) -> None:
        self._uses = uses
        self.plus = plus
        self.minus = minus
        self.offset = offset

    def _refuse(self, *others: Any, **options: Any) -> NoReturn:
        self._uses.needed |= {self.plus, self.minus} - {NONE}
        raise NotYetKnown

    __index__ = __int__ = __float__ = __hash__ = __format__ = __str__ = __array__ = __array_ufunc__ = _refuse
    __mul__ = __rmul__ = __floordiv__ = __truediv__ = __divmod__ = __rshift__ = __lshift__ = __and__ = __or__ = _refuse

    def __add__(self, other: Any) -> Any:
        if type(other) is int:
            return OpenAddress(self._uses, self.plus, self.minus, self.offset + other)
        if type(other) is not OpenAddress:
            self._refuse()
        added, taken = {self.plus, other.plus} - {NONE}, {self.minus, other.minus} - {NONE}
        is_doubled = self.plus == other.plus != NONE or self.minus == other.minus != NONE
        added, taken, offset = added - taken, taken - added, self.offset + other.offset
        if is_doubled or len(added) > 1 or len(taken) > 1:
            self._refuse()
        if not added and not taken:
            return offset
        return OpenAddress(self._uses, max(added, default=NONE), max(taken, default=NONE), offset)

    __radd__ = __add__

    def __neg__(self) -> OpenAddress:
        return OpenAddress(self._uses, self.minus, self.plus, -self.offset)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mod__(self, divisor: Any) -> int:
        multiples = self._uses.multiples
        if type(divisor) is not int or multiples[self.plus] % divisor or multiples[self.minus] % divisor:
            self._refuse()
        return self.offset % divisor

    def __abs__(self) -> OpenAddress:
        return self if self >= 0 else -self

    def __ge__(self, other: Any) -> bool:
        difference = self - other
        if type(difference) is int:
            return difference >= 0
        uses, plus, minus, least = self._uses, difference.plus, difference.minus, -difference.offset
        holds = uses.addresses[plus] - uses.addresses[minus] >= least
        uses.restrict(plus, minus, *((least, END) if holds else (-END, least - 1)))
        return holds

    def __lt__(self, other: Any) -> bool:
        return not self >= other

    def __gt__(self, other: Any) -> bool:
        return self >= other + 1

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __eq__(self, other: Any) -> bool:
        return self >= other and self <= other

    def __bool__(self) -> bool:
        return self != 0
