"""A table of numbers, as `np.savetxt` writes it, or a spreadsheet saves it again."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ascsim.dumps.dump_file import CELL_COST, DumpFile
from ascsim.dumps.model import Tensor, shown
from ascsim.dumps.precision import Precision
from ascsim.dumps.text.cells import LEAST_SIGNIFICANT, NUMBER, Cells, decimals_of, split, to_tensor

_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,8}[!?])")  # but not a spreadsheet's error, such as #DIV/0!
_PARTED_BY_SPACES = re.compile(r"\d\s+[-+\d]")
_JUDGED_LINES = 20


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Digits(NamedTuple):
    decimals: int
    significant: int


def read(file: DumpFile, text: str) -> list[str]:
    """Adds the file's tensor to `file` and names its format, if the whole file is one."""
    lines = _lines(text)
    # Paying for the cells of a log that is no table would leave too little for its reader.
    if not lines or not NUMBER.match(lines[0][1].lstrip('" ')):
        return []
    delimiter = _delimiter(lines)
    rows = _rows(file, lines, delimiter)
    may_be_cut = len(rows) > 1 and rows[-1].line == text.count("\n") + 1
    if not rows or _first_stray(rows, may_be_cut):
        return []
    width = len(rows[0].cells)
    for row in rows:
        if len(row.cells) != width and not (may_be_cut and row is rows[-1] and len(row.cells) < width):
            found = f"line {row.line} of its table has {len(row.cells)} numbers, and the first has {width}"
            raise file.damaged(found, "Save it again, with rows of one length")
    shape = (len(rows), width) if width > 1 else (len(rows),)
    cells = Cells([cell for row in rows for cell in row.cells], shape, len(rows) * width)
    if not text.endswith("\n") and (len(rows[-1].cells) < width or _is_cut(cells.texts)):
        cells.texts.pop()
        cells.mark_cut_off()
    if delimiter == "," and width == 2 and "." not in text and ", " not in text:
        cells.problems.append("its commas are read as parting two columns, and not as decimal commas")
    file.add(at_printed_precision(to_tensor(file, cells, None, rows[0].line), cells.texts))
    return ["table"]


def refuse_near_miss(file: DumpFile, text: str) -> None:
    """Raises an error that names the cell at fault, if a text that nothing could read is mostly rows of numbers."""
    lines = _lines(text)
    numeric = [each for each in lines[:_JUDGED_LINES] if not re.search(r"[^-+.,;\s\de\"()]", each[1], re.IGNORECASE)]
    if 2 * len(numeric) < min(len(lines), _JUDGED_LINES) or not numeric:
        return
    if stray := _first_stray(_rows(file, lines, _delimiter(numeric)), False):
        line, cell = stray
        found = f"`{shown(cell, 24)}`, which is no number" if cell else "an empty cell"
        way_out = "Write each number as in -1234.5 or nan, and put `#` before headings"
        raise file.damaged(f"line {line} of its table has {found}", way_out)


def at_printed_precision(tensor: Tensor, texts: list[str]) -> Tensor:
    return replace(tensor, precision=tensor.precision and (_printed_precision(texts) or tensor.precision))


def _printed_precision(texts: list[str]) -> Precision | None:
    return _fixed_precision(texts) or _trimmed_precision(texts)


def _lines(text: str) -> list[tuple[int, str]]:
    """Returns those that have more than separators and a comment, with their numbers."""
    lines = (_COMMENT.split(each, 1)[0].strip() if "#" in each else each.strip() for each in text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip(",; ")]


def _delimiter(lines: list[tuple[int, str]]) -> str:
    first = lines[0][1]
    return ";" if ";" in first else "," if "," in first and not _PARTED_BY_SPACES.search(first) else " "


def _rows(file: DumpFile, lines: list[tuple[int, str]], delimiter: str) -> list[_Row]:
    rows = []
    for number, line in lines:
        if delimiter == " ":
            cells = split(file, line)
        else:
            file.spend((line.count(delimiter) + 1) * CELL_COST, "the number of its values")
            cells = line.rstrip(delimiter + " ").split(delimiter)
        rows.append(_Row(number, [_unquoted(cell.strip()) for cell in cells]))
    return rows


def _unquoted(cell: str) -> str:
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _first_stray(rows: list[_Row], may_be_cut: bool) -> tuple[int, str] | None:
    """Returns the first cell that is no number, with its line. The last may be a piece of one, if `may_be_cut`."""
    for row in rows:
        for cell in row.cells[:-1] if may_be_cut and row is rows[-1] else row.cells:
            if not NUMBER.fullmatch(cell):
                return row.line, cell
    return None


def _is_cut(texts: list[str]) -> bool:
    """Whether the last number is no whole one, or is shorter than a format with fixed digits makes all others."""
    whole = _fixed_precision(texts[:-1]) if len(texts) > 2 else None
    return not NUMBER.fullmatch(texts[-1]) or (whole is not None and _fixed_precision(texts) != whole)


def _fixed_precision(texts: list[str]) -> Precision | None:
    """Returns that of `%.3f` or `%.18e`, if all the numbers have its digits. `%g` drops the zeros at their ends."""
    forms = decimals_of(texts)
    if len(forms) != 1:
        return None
    ((decimals, has_exponent),) = forms
    if has_exponent:
        return Precision(min(decimals + 1, 17), significant=True) if decimals else None
    is_padded = any(text.endswith("0") for text in texts)
    return Precision(decimals) if decimals and (is_padded or decimals > 1) else None


def _trimmed_precision(texts: list[str]) -> Precision | None:
    """Returns that of `%.3f` or `%.3g`, where the zeros at the numbers' ends were dropped, as a spreadsheet does.

    Most numbers then still stop at the same place. Short binary fractions, such as 0 and 1.25, may be exact and do not
    count; nor does a single number.
    """
    forms, rounded = set[_Digits](), Counter[_Digits]()
    for text, count in Counter(texts).items():
        if text[-1].isdigit():
            forms.add(digits := _digits(text))
            if float(text) * 256 % 1 > 0:
                rounded[digits] += count
    if not rounded:
        return None
    decimals, significant = max(each.decimals for each in forms), max(each.significant for each in forms)
    by_decimals = sum(count for each, count in rounded.items() if each.decimals == decimals)
    by_significant = sum(count for each, count in rounded.items() if each.significant == significant)
    least = max(2, rounded.total() // 2 + 1)
    # Numbers of one magnitude fit both readings. `%g` is the likelier one only at its usual digits.
    is_fixed = by_decimals > by_significant or (by_decimals == by_significant and significant < LEAST_SIGNIFICANT)
    if is_fixed and by_decimals >= least and decimals > 1:
        return Precision(decimals)
    if by_significant >= least and 2 < significant < LEAST_SIGNIFICANT:
        return Precision(significant, significant=True)
    return None


def _digits(text: str) -> _Digits:
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    return _Digits(len(fraction) - int(exponent or 0), len((whole + fraction).lstrip("+-0")))
