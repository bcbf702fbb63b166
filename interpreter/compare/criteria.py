"""When two sets of elements count as equal: the user's tolerances, and the vendor's rules as presets."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from asc_isa.dtypes import BF16, E4M3, E5M2, F16, F32, DType
from asc_isa.faults import Code, Fault, did_you_mean
from asc_isa.numerics import Array
from interpreter.compare.elements import Errors

if TYPE_CHECKING:
    from interpreter.compare.comparison import Comparison


class AcceptanceRule(NamedTuple):
    """A `Criterion`, worked out for one element type."""

    text: str
    close: Callable[[Errors], Array] | None = None  # which elements are right although they are not the same
    ratio: float = 0  # the share of elements that may be wrong
    objection: Callable[[Comparison], str | None] = lambda comparison: None  # to the whole, however few are wrong

    def accepts(self, errors: Errors) -> Array:
        return errors.same | (self.close(errors) & errors.finite) if self.close else errors.same


EXACT = AcceptanceRule("bit for bit")


class Criterion(NamedTuple):
    """What the user asked for. With nothing, the comparison is bit for bit."""

    rtol: float | None = None
    atol: float | None = None
    ulp: int | None = None
    ratio: float | None = None
    preset: str | None = None

    def checked(self) -> Criterion:
        numbers: dict[str, Any] = {name: value for name, value in zip(self._fields[:4], self) if value is not None}
        for name, value in numbers.items():
            if not 0 <= value < (1 if name == "ratio" else float("inf")):
                span = "a share, from 0 to below 1" if name == "ratio" else "a finite number, 0 or more"
                raise Fault(Code.RANGE, f"{name} must be {span}", found=f"found {value}")
        if self.preset is not None and self.preset not in PRESETS:
            way_out = did_you_mean(self.preset, PRESETS) or f"use one of {', '.join(PRESETS)}"
            raise Fault(Code.UNKNOWN_NAME, f"no preset is called `{self.preset}`", help=way_out)
        if self.preset and numbers:
            way_out = f"give either the preset or {', '.join(numbers)}"
            raise Fault(Code.CONSTRAINT, "a preset is a whole rule, and takes no tolerance", help=way_out)
        return self

    def rule(self, dtype: DType) -> AcceptanceRule:
        if dtype.packed:  # its bytes are compared, and a distance between bytes means nothing
            return EXACT
        if self.preset:
            rule = PRESETS[self.preset](dtype)
            return rule._replace(text=f"{self.preset}: {rule.text}")
        if self == _NOTHING:
            return EXACT
        bounds = [f"{name} {value:g}" for name, value in zip(self._fields[:3], self) if value is not None]
        share = [f"ratio {self.ratio:g}"] if self.ratio else []
        return AcceptanceRule(
            ", ".join((bounds or [EXACT.text]) + share), self._close if bounds else None, self.ratio or 0
        )

    def _close(self, errors: Errors) -> Array:
        close = errors.certain <= (self.atol or 0) + (self.rtol or 0) * np.abs(errors.expected)
        return close if self.ulp is None else close | (errors.ulps <= min(self.ulp, 2**64 - 1))


_NOTHING = Criterion()


def _pto(dtype: DType) -> AcceptanceRule:
    eps, most_zeros = 1e-3, 1000

    def objection(comparison: Comparison) -> str | None:
        zeros = comparison.total(lambda e: (np.abs(e.actual) <= 1e-6) & (np.abs(e.expected) > 1e-6))
        if zeros <= most_zeros:
            return None
        return f"{zeros:,.0f} elements are unexpected zeros, where {most_zeros:,} may be"

    text = f"absolute or relative error {eps:g}, ratio {eps:g}"
    return AcceptanceRule(text, lambda e: e.certain <= eps * np.maximum(1, np.abs(e.expected)), eps, objection)


# rtol, atol, the cap on any one error, and the threshold of the earlier standard.
_CANN = {
    F16: (2**-9, 2**-9, 0.1, 2**-10),
    BF16: (2**-6, 2**-6, 1, 2**-7),
    F32: (2**-10, 2**-16, 0.01, 2**-13),
    E4M3: (2**-2, 2**-4, 1, 2**-3),
    E5M2: (2**-1, 2**-3, 0.1, 2**-2),
}


def _cann(dtype: DType) -> AcceptanceRule:
    if dtype not in _CANN:
        return EXACT
    rtol, atol, cap, _ = _CANN[dtype]

    def objection(comparison: Comparison) -> str | None:
        past = comparison.total(lambda e: (e.certain > cap) & ((e.ulps > 32) | ~e.finite))
        return f"{past:,.0f} of them past both {cap:g} and 32 ULP, where none may be" if past else None

    return Criterion(rtol, atol, ratio=0.01).rule(dtype)._replace(objection=objection)


def _cann_mere(dtype: DType) -> AcceptanceRule:
    if dtype not in _CANN:
        return EXACT
    threshold = _CANN[dtype][3]

    def relative(errors: Errors) -> Any:
        return np.where(errors.same, 0, errors.certain / (np.abs(errors.expected) + 1e-7))

    def objection(comparison: Comparison) -> str | None:
        mean = comparison.total(relative) / comparison.compared
        return None if mean < threshold else f"the mean relative error is {mean:.3g}, not below {threshold:.3g}"

    text = f"relative error below {10 * threshold:.3g}, and {threshold:.3g} on average"
    return AcceptanceRule(text, lambda errors: relative(errors) < 10 * threshold, 0, objection)


def _msprobe(dtype: DType) -> AcceptanceRule:
    def objection(comparison: Comparison) -> str | None:
        cosine = comparison.statistics.cosine
        return None if cosine is None or cosine > 0.99 else f"the cosine is {cosine:.6f}, not above 0.99"

    return AcceptanceRule(
        "absolute error below 0.001, cosine above 0.99", lambda errors: errors.certain < 0.001, 0, objection
    )


PRESETS: dict[str, Callable[[DType], AcceptanceRule]] = {
    "examples": Criterion(1e-6, 1e-9, ratio=1e-4).rule,
    "examples-loose": Criterion(1e-3, 1e-3, ratio=1e-3).rule,
    "pto": lambda dtype: _pto(dtype) if dtype.is_float else EXACT,
    "cann": _cann,
    "cann-mere": _cann_mere,
    "msprobe": _msprobe,
}
