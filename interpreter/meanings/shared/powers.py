"""Powers as the vendor's libraries compute them, on values. The caller silences floating-point warnings."""

import numpy as np

from asc_isa.dtypes import F32
from asc_isa.numerics import Array
from interpreter.meanings.shared import arithmetic
from interpreter.meanings.shared.arithmetic import Function


def integer_power(base: Array, exponent: Array) -> Array:
    """It wraps. A negative exponent gives 0, except for a base of 1 or -1."""
    result = np.power(base.astype(np.uint64), np.abs(exponent.astype(np.int64)).astype(np.uint64)).astype(base.dtype)
    return np.where((exponent < 0) & (np.abs(base) != 1), 0, result)


def precise_power(base: Array, exponent: Array) -> Array:
    return np.power(base.astype(np.float64), exponent.astype(np.float64)).astype(np.float32)


def exp_of_product(base: Array, exponent: Array) -> Array:
    return arithmetic.exp(arithmetic.log(base) * exponent)


def with_special_cases(magnitude: Function) -> Function:
    """Makes a power of a positive base into one with the signs and the special cases of IEEE 754."""

    def power(base: Array, exponent: Array) -> Array:
        exact = precise_power(base, exponent)
        is_plain = np.isfinite(base) & (base != 0) & np.isfinite(exponent) & (exponent != 0) & ~np.isnan(exact)
        return np.where(is_plain, np.copysign(magnitude(np.abs(base), exponent), exact), exact)

    return power


power_on_950 = with_special_cases(arithmetic.without_subnormals(exp_of_product, F32))
