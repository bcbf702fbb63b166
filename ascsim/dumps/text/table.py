"""A table of numbers, as `np.savetxt` writes it."""

from __future__ import annotations

import re
from dataclasses import replace

from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.precision import Precision
from ascsim.dumps.text.cells import NUMBER, Cells, decimals_of, split, to_tensor

_GAP = re.compile(r"(?:^|[,;])\s*(?:[,;]|$)")


def read(file: DumpFile, text: str) -> list[str]:
    """Adds the file's tensor to `file` and names its format, if the whole file is one."""
    lines = [
        (number, line) for number, each in enumerate(text.split("\n"), 1) if (line := each.partition("#")[0].strip())
    ]
    if not lines:
        return []
    first = lines[0][1]
    delimiter = next((mark for mark in ";," if mark in first), " ")
    rows: list[list[str]] = []
    for number, line in lines:
        words = split(file, line.replace(delimiter, " "))
        is_last = number == lines[-1][0] and not text.endswith("\n")
        if not words or not all(map(NUMBER.fullmatch, words[:-1] if is_last and rows else words)):
            return []
        if delimiter != " " and not is_last and (_GAP.search(line) or line.count(delimiter) != len(words) - 1):
            return []
        if rows and len(words) != len(rows[0]) and not (is_last and len(words) < len(rows[0])):
            found = f"line {number} of its table has {len(words)} numbers, and the first has {len(rows[0])}"
            raise file.damaged(found, "Save it again, with rows of one length")
        rows.append(words)
    cells = Cells(
        [word for row in rows for word in row], (len(rows), len(rows[0])) if len(rows[0]) > 1 else (len(rows),)
    )
    cells.count = len(rows) * len(rows[0])
    if not text.endswith("\n") and (len(cells.texts) < cells.count or _is_cut(cells.texts)):
        cells.texts.pop()
        cells.mark_cut_off()
    if delimiter == "," and len(rows[0]) == 2 and "." not in text and ", " not in text:
        cells.problems.append("its commas are read as parting two columns, and not as decimal commas")
    tensor = to_tensor(file, cells, None, lines[0][0])
    file.add(replace(tensor, precision=tensor.precision and (_fixed_precision(cells.texts) or tensor.precision)))
    return ["table"]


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
