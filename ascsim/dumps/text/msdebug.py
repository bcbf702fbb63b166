"""The memory reads in a session of the msDebug debugger."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from asc_isa.dtypes import DType
from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.text.cells import NUMBER, Cells, split, stated_dtype, to_tensor

_FLAGS = re.IGNORECASE | re.ASCII
_PROMPT = re.compile(r"\(msdebug\)\s*(?P<read>(?:x|me\w{0,4}\s+read)\b[^#]*)?", _FLAGS)
_FOCUS = re.compile(r"CoreId\s(\d{1,10}),\s*Type\s(ai[vc])", _FLAGS)
_ROW = re.compile(r"\s*0x([0-9a-f]{1,16}):\s*\{", _FLAGS)
_HEX = re.compile(r"0x[0-9a-f]{1,16}", _FLAGS)
_OPTION = re.compile(r"\s(?:-([mfcs])\s{0,8}|--([mfcs])[-a-z]{1,16}[=\s]{1,8})[\"']?([\w\[\]]{1,40})", _FLAGS)


@dataclass
class _Read:
    line: int
    options: dict[str, str] | None  # by first letter; None for rows with no command
    core: re.Match[str] | None
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # each an address and its lines

    def number(self, option: str) -> int | None:
        try:
            return int((self.options or {})[option], 0)
        except (KeyError, ValueError):
            return None


def read(file: DumpFile, lines: list[str]) -> list[str]:
    """Adds the session's reads to `file`, and names their format."""
    reads: list[_Read] = []
    current = core = None
    for number, line in enumerate(lines, 1):
        if prompt := _PROMPT.search(line):
            current = None
            if prompt["read"]:
                options = {
                    (short or long).lower(): value for short, long, value in _OPTION.findall(prompt["read"][:1024])
                }
                current = _Read(number, options, core)
                reads.append(current)
        elif row := _ROW.match(line):
            if current is None:
                current = _Read(number, None, core)
                reads.append(current)
            current.rows.append((int(row[1], 16), [line[row.end() :]]))
        elif current and current.rows and "}" not in current.rows[-1][1][-1]:
            current.rows[-1][1].append(line)  # a long row that the terminal wrapped
        else:
            core = _FOCUS.search(line) or core
    for each in reads:
        if each.rows:
            _add(file, each)
        else:
            file.note(f"line {each.line}: this read shows no values in braces (use a format like -f float16[])")
    return ["msdebug-memory-read"] if reads else []


def _add(file: DumpFile, read: _Read) -> None:
    cells, options = Cells(), read.options or {}
    dtype = stated_dtype(options["f"].removesuffix("[]"), cells) if "f" in options else None
    rows, row_bytes = read.number("c"), read.number("s")
    per_row = row_bytes // dtype.size if dtype and row_bytes else None
    cells.count = rows * per_row if rows and per_row else None
    first = read.rows[0][0]
    step = per_row and row_bytes
    for index, (address, pieces) in enumerate(read.rows):
        text, closed, _ = " ".join(pieces).partition("}")
        words = [_decimal(word, dtype) for word in split(file, text if closed else pieces[0])]
        words = words if closed else words[:-1]
        per_row = per_row or len(words)
        step = step or address - first or (per_row * dtype.size if dtype else None)
        short = len(words) < per_row and closed and index < len(read.rows) - 1
        misplaced = address != first + index * (step or 0) or (index and address <= first)
        if misplaced or short or len(words) > per_row or not all(map(NUMBER.fullmatch, words)):
            kept = len(cells.texts)
            cells.break_off(kept, f"the row at {address:#x} is damaged or out of place, so only {kept} values are read")
            break
        cells.texts += words
        if not closed:
            cells.mark_cut_off()
            break
    if not cells.cut_off and len(cells.texts) < (cells.count or 0):
        cells.mark_cut_off()
    tensor = to_tensor(
        file,
        cells,
        dtype,
        read.line,
        significant=True,
        position=options["m"].upper() if "m" in options else None,
        address=first,
        physical_core=int(read.core[1]) if read.core else None,
        core_kind=read.core[2].lower() if read.core else None,
    )
    file.add(tensor)


def _decimal(word: str, dtype: DType | None) -> str:
    """The debugger shows unsigned integers in hexadecimal."""
    return str(int(word, 16)) if _HEX.fullmatch(word) and not (dtype and dtype.is_float) else word
