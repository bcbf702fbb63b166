"""Makes a tensor of printed numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from asc_isa.dtypes import DType, dtype_named
from ascsim.dumps.dump_file import CELL_COST, DumpFile
from ascsim.dumps.model import Tensor, shown
from ascsim.dumps.precision import Precision

MISSING = "-"
NUMBER = re.compile(r"[-+]?(?:[0-9]{1,400}(?:\.[0-9]{0,400})?(?:e[-+]?[0-9]{1,3})?|inf|nan)", re.IGNORECASE | re.ASCII)
_INTEGER = re.compile(r"[-+]?[0-9]+")
_ANY_DIGIT = str.maketrans("23456789", "11111111")
_FIXED_DECIMALS = ({2}, {4}, {6})  # the %f forms that the tools use
LEAST_SIGNIFICANT = 6  # %g, which drops trailing zeros


@dataclass
class Cells:
    """One record's numbers, still as text."""

    texts: list[str] = field(default_factory=list)
    shape: tuple[int, ...] | None = None
    count: int | None = None  # how many there should be
    cut_off: bool = False
    problems: list[str] = field(default_factory=list)

    def break_off(self, kept: int, problem: str) -> None:
        del self.texts[kept:]
        self.cut_off = True
        self.problems.append(problem)

    def mark_cut_off(self) -> None:
        total = "" if self.count is None else f" of {self.count}"
        self.break_off(len(self.texts), f"the record is cut off after {len(self.texts)}{total} values")


def split(file: DumpFile, text: str) -> list[str]:
    """The words of a line, which may be a very long one."""
    words = text.split(maxsplit=min(len(text), 2 * file.allowance // CELL_COST))  # far more than can be paid for
    file.spend(len(words) * CELL_COST, "the number of its values")
    return words


def lines_with(word: str, lines: Sequence[str]) -> list[int]:
    """The indexes of the lines that have this word in any case. Far quicker than a pattern, in a long log."""
    return [index for index, line in enumerate(lines) if word in line.lower()]


def stated_dtype(name: str, cells: Cells) -> DType | None:
    dtype = dtype_named(name.lower().removeprefix("dt_").replace("bf16", "bfloat16"))
    if dtype is None or dtype.packed or dtype.name == "void":
        cells.problems.append(f"type '{shown(name)}' is unknown, so the values are untyped")
        return None
    return dtype


def to_tensor(
    file: DumpFile, cells: Cells, dtype: DType | None, line: int, significant: bool = False, **facts: Any
) -> Tensor:
    """The tensor that starts at `line`. Its numbers show their precision; `significant` says that they are not %f."""
    texts = cells.texts
    integers = _integers(cells, dtype)
    if integers is not None:
        printed = np.array(integers, np.uint64 if max(integers, default=0) >= 1 << 63 else np.int64)
    else:
        printed = np.array([0.0 if text == MISSING else float(text) for text in texts], np.float64)
    tensor = Tensor(
        np.empty(0, np.uint8),
        shape=cells.shape,
        line=line,
        printed=printed,
        precision=None if integers is not None else _precision(texts, significant),
        missing=np.array([text == MISSING for text in texts]) if MISSING in texts else None,
        cut_off=len(texts) if cells.cut_off else None,
        problems=tuple(f"line {line}: {problem}" for problem in cells.problems),
    )
    return file.padded(replace(tensor, **facts).typed(dtype), cells.count or 0)


def _integers(cells: Cells, dtype: DType | None) -> list[int] | None:
    """The cells as integers, unless they are floats. One that its stated type cannot hold becomes missing."""
    if dtype is not None and dtype.is_float:
        return None
    texts = cells.texts
    values = [0 if text == MISSING else int(text) if _INTEGER.fullmatch(text) else None for text in texts]
    integers = [value or 0 for value in values]
    if dtype is None:
        low, high = min(integers, default=0), max(integers, default=0)
        fits = low >= -(1 << 63) and high < 1 << (63 if low < 0 else 64)
        return integers if fits and None not in values and "-0" not in texts else None
    low, high = dtype.low, dtype.high
    wrong = [place for place, value in enumerate(values) if value is None or not low <= value <= high]
    if wrong:
        first = shown(texts[wrong[0]], 24)
        cells.problems.append(f"{len(wrong)} of the values, such as {first}, are not {dtype} and count as missing")
    for place in wrong:
        texts[place], integers[place] = MISSING, 0
    return integers


def decimals_of(texts: Sequence[str]) -> Counter[tuple[int, bool]]:
    """Counts the finite numbers by the digits after their point, and by whether they have an exponent."""
    forms = Counter[tuple[int, bool]]()
    for pattern, count in Counter(" ".join(texts).lower().translate(_ANY_DIGIT).split()).items():
        if pattern[-1] not in "-fn":
            digits, exponent, _ = pattern.partition("e")
            forms[len(digits.partition(".")[2]), bool(exponent)] += count
    return forms


def _precision(texts: Sequence[str], significant: bool) -> Precision:
    # Only the pattern of the digits matters, and a record has few patterns.
    patterns = set(" ".join(texts).lower().translate(_ANY_DIGIT).split())
    finite = [text for text in patterns if text[-1] not in "-fn"]
    decimals = {-1 if "e" in text else len(text.partition(".")[2]) for text in finite}
    if not decimals and not significant:  # only infinities and NaNs
        return Precision(6)
    if decimals in _FIXED_DECIMALS and not significant:
        return Precision(decimals.pop())
    digits = (len(text.partition("e")[0].replace(".", "").lstrip("+-0")) for text in finite)
    return Precision(min(max([LEAST_SIGNIFICANT, *digits]), 17), significant=True)
