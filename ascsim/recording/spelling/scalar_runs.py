"""Spells the scalar unit's loads and stores, as runtime/scalar_runs.cpp sends them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from asc_isa.dtypes import BOOL, U8, UNSIGNED_OF_SIZE, VOID, DType
from asc_isa.products import QUALIFIERS, Space
from ascsim.recording.lines.numbers import PLAIN
from ascsim.recording.lines.templates import Piece, joined
from ascsim.recording.spelling.calls import CallLines
from ascsim.recording.spelling.holes import Number, Numbers, element
from ascsim.recording.spelling.operands import NOWHERE
from ascsim.recording.spelling.speller import Speller, Target

LONGEST_LIST = 16  # more elements do not stand in a line


class ScalarRun(NamedTuple):
    """What one line has loaded or stored in one buffer, between two calls."""

    use: str  # .load, .store, or .kept: the bits that a store to a bit field leaves alone
    target: Target
    dtype: DType
    stride: int  # 0 if the elements have indices instead


def read_run(speller: Speller, use: str, tag: str, size: int, stride: int) -> ScalarRun:
    """Only the size of an access is known, so it has the buffer's type wherever that fits."""
    dtype = UNSIGNED_OF_SIZE[size]
    target = speller.target(tag, dtype if dtype.size < 8 else VOID)  # 8 bytes are often part of a struct
    declared = target.dtype
    if declared not in (VOID, BOOL) and not declared.packed:
        is_copy_of_elements = stride == 1 and declared is not U8 and declared.size < dtype.size
        if declared.size == dtype.size or is_copy_of_elements:
            dtype = declared
    return ScalarRun(use, target, dtype, stride)


def short_run(speller: Speller, fields: Sequence[str], numbers: Numbers) -> CallLines:
    """Returns the lines of one that is sent as a call. Its numbers are its offset, and the value of each access."""
    _, use, tag, *sizes = fields
    size, count, stride = map(int, sizes)
    run, offset = read_run(speller, use, tag, size, stride), numbers.take()
    words = [numbers.take() for _ in range(count)]
    elements = [element(word, run.dtype, at) for word in words for at in range(0, size, run.dtype.size)]
    last = offset.plus((len(elements) - 1) * stride * run.dtype.size) if elements[1:] else None
    return lines_of(run, offset, slice_between(run, offset, last), listed(elements), is_one=not last)


def listed(elements: Sequence[Piece]) -> Piece:
    return elements[0] if len(elements) == 1 else joined("[", joined(*elements, between=", "), "]")


def slice_between(run: ScalarRun, first: Number, last: Number | None) -> Piece:
    """Takes the offsets of the elements at both ends, or of the only one."""
    size = run.dtype.size
    rest = first.remainder(size)
    if last is None:
        return Piece(PLAIN, (first.plus(-rest).hole(size),))
    step = f":{run.stride}" if run.stride > 1 else ""
    return Piece(f"{PLAIN}:{PLAIN}{step}", (first.plus(-rest).hole(size), last.plus(size - rest).hole(size)))


def lines_of(run: ScalarRun, offset: Number, subscript: Piece, values: Piece, is_one: bool) -> CallLines:
    """The live run does not compare the values of a load, so any will do there."""
    saved = _line(run, offset, subscript, values, is_one)
    return CallLines([saved], [saved if run.use == ".store" else _line(run, offset, subscript, Piece("0"), is_one)])


def _line(run: ScalarRun, offset: Number, subscript: Piece, values: Piece, is_one: bool) -> Piece:
    target, dtype, rest = run.target, run.dtype, offset.remainder(run.dtype.size)
    if target.buffer is None:
        address = rest if target.space else NOWHERE
        base = Piece(f"(({QUALIFIERS[target.space or Space.GM]} {dtype}*){address:#x})")
    elif rest:
        base = joined(f"(({dtype}*)((uint8_t*)", target.buffer, f" + {rest}))")
    else:
        base = target.buffer if dtype is target.dtype else joined(f"(({dtype}*)", target.buffer, ")")
    ending = " if_defined" if run.use == ".kept" else ""
    if target.space is None:
        ending += f"  # the program used {'a freed pointer' if target.is_freed else 'no device pointer'}"
    directive = ".load " if run.use != ".store" else "" if is_one else ".store "
    return joined(directive, base, "[", subscript, "] = ", values, ending)
