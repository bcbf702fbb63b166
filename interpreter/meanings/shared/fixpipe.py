"""The registers and the arithmetic of the fixpipe, through which every accumulator leaves L0C."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_isa.dtypes import E4M3, F16, HIF8, I4, I16, U32, U64, DType, Rounding
from asc_isa.families.cube.store_registers import OFFSET_AT, SCALE_BITS, SIGNED_AT
from asc_isa.families.system.control import ControlBit
from asc_isa.faults import not_simulated
from asc_isa.numerics import Array, encode
from asc_isa.products import Product, Space
from asc_isa.values import Pointer
from interpreter.plans.call_context import CallContext, Setting
from interpreter.plans.settings import control_bit, saturates_floats

_SHIFT_AT, _SHIFTS_AT = 32, 36
_TABLE_UNIT, _SLOPES_UNIT = 128, 64  # bytes

QUANT_WORD: Setting[int | None] = Setting("quantisation word", None)
TABLES = Setting("fixpipe tables", (0, 0, 0))  # where the slopes and the words lie, and the unit flag


def use_words(context: CallContext, words: Pointer) -> None:
    context.set(TABLES, (0, words.address // _TABLE_UNIT, 0))


def current_words(context: CallContext, operand: str | None = None) -> Pointer:
    """Returns the table with a quantisation word for each column."""
    return Pointer(Space.FB, U64, context.get(TABLES)[1] * _TABLE_UNIT, operand=operand)


def current_slopes(context: CallContext, operand: str) -> Pointer:
    """Returns the table with a ReLU slope for each column."""
    return Pointer(Space.SLOPES, U32, context.get(TABLES)[0] * _SLOPES_UNIT, operand=operand)


def saturates(context: CallContext, target: DType) -> bool:
    if target is E4M3 and saturates_floats(context) and control_bit(context, ControlBit.KEEP_FP8_NAN):
        raise not_simulated("saturation to fp8 that keeps NaN", help="clear bit 50 of the control register")
    return saturates_floats(context)


def scale_of(words: Array | int) -> Array:
    """Returns the float in the low half of each quantisation or ReLU word."""
    return np.asarray((np.asarray(words, np.uint64) & np.uint64(SCALE_BITS)).astype(np.uint32)).view(np.float32)


def _field(words: Array, at: int, width: int) -> Array:
    return np.asarray((words >> np.uint64(at)) & np.uint64((1 << width) - 1)).astype(np.int32)


class Fixpipe(NamedTuple):
    """One conversion of float or int32 accumulators. It works lane by lane, so its plans have `Flow.LANES`."""

    product: Product
    target: DType
    relu: bool = False
    hybrid: bool = False  # hifloat8 rounds by the hybrid rule, and not ties away from zero
    saturate: bool = False  # a narrow float's overflow gives its greatest value, and NaN gives 0

    def __call__(self, values: Array, words: Array | int | None = None, slopes: Array | int | None = None) -> Array:
        """The stored results. `words` are quantisation words that broadcast to `values`: without them it is a cast.

        `slopes` are the words of a leaky ReLU, whose floats scale the negative values instead.
        """
        with np.errstate(all="ignore"):
            if words is None:
                if slopes is not None:
                    values = np.where(values < 0, values.astype(np.float32) * scale_of(slopes), values)
                values = np.maximum(values, 0) if self.relu else values
                return self._floats(values, self.saturate) if self.target.is_float else encode(values, self.target)
            saturate = self.saturate or (self.target is F16 and values.dtype.kind == "i")  # DEQF16 always does
            words = np.asarray(words, np.uint64)
            if self.target is I16:  # only shifted, whatever the word's other fields say
                return _shifted_right(np.maximum(values, 0) if self.relu else values, words)
            values = self._shifted(values, words).astype(np.float32, copy=False)
            if self.relu:
                values = np.maximum(values, 0)
            scales = scale_of(words) if slopes is None else np.where(values < 0, scale_of(slopes), scale_of(words))
            scaled = values * scales
            if self.target.is_float:
                return self._floats(scaled, saturate)
            if self.target is I4:  # one to a byte
                return np.asarray(np.clip(_with_offset(scaled, words), -8, 7)).astype(np.int8)
            return _bytes(scaled, words).view(self.target.storage)

    def _shifted(self, values: Array, words: Array) -> Array:
        """On A2 and A3, a word can ask for int32 to be shifted right into an int16 first."""
        shifts = _field(words, _SHIFTS_AT, 1)
        if values.dtype.kind == "f" or self.product is Product.A950 or not shifts.any():
            return values
        return np.where(shifts, _shifted_right(values, words), values)

    def _floats(self, scaled: Array, saturate: bool) -> Array:
        if self.target is HIF8:
            return encode(scaled, HIF8, Rounding.HYBRID if self.hybrid else Rounding.NEAREST_AWAY, saturate)
        return encode(scaled, self.target, saturate=saturate)


def _shifted_right(values: Array, words: Array) -> Array:
    return encode(values >> (_field(words, _SHIFT_AT, 4) + 1), I16, saturate=True)


def _with_offset(scaled: Array, words: Array) -> Array:
    """Rounds to 9 bits, and adds the offset."""
    offset = (_field(words, OFFSET_AT, 9) ^ 256) - 256
    return np.asarray(np.nan_to_num(np.clip(np.rint(scaled), -256, 255)).astype(np.int32) + offset)


def _bytes(scaled: Array, words: Array) -> Array:
    """The word, and not the pointer, says whether to saturate to int8 or to uint8."""
    low = -128 * _field(words, SIGNED_AT, 1)
    return np.asarray(np.clip(_with_offset(scaled, words), low, low + 255)).astype(np.uint8)
