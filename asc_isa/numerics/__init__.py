"""Bit-exact conversion between the stored form of every element type and its values.

A stored array has the NumPy type `dtype.storage`: numbers where NumPy has the type, raw codes otherwise. A 4-bit type
holds two values in each byte, low nibble first. No function here emits a floating-point warning.
"""

from asc_isa.numerics.arithmetic import fused_multiply_add, ulp_distance
from asc_isa.numerics.conversion import convert, decode, encode
from asc_isa.numerics.formats import (
    Array,
    as_signed,
    as_unsigned,
    largest,
    pack_bits,
    pack_nibbles,
    unpack_bits,
    unpack_nibbles,
)
from asc_isa.numerics.numpy_types import dtype_from, dtype_of_numpy, from_numpy, to_numpy
from asc_isa.numerics.rounding import round_to_integral
from asc_isa.numerics.scalars import (
    decode_scalar,
    encode_scalar,
    nearest_double,
    number_text,
    round_to_odd,
    stored_scalar,
)

__all__ = [
    "Array",
    "as_signed",
    "as_unsigned",
    "convert",
    "decode",
    "decode_scalar",
    "dtype_from",
    "dtype_of_numpy",
    "encode",
    "encode_scalar",
    "from_numpy",
    "fused_multiply_add",
    "largest",
    "nearest_double",
    "number_text",
    "pack_bits",
    "pack_nibbles",
    "round_to_integral",
    "round_to_odd",
    "stored_scalar",
    "to_numpy",
    "ulp_distance",
    "unpack_bits",
    "unpack_nibbles",
]
