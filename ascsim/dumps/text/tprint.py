"""What PTO's TPRINT prints, on a device and in the CPU simulator."""

from __future__ import annotations

import re
from itertools import takewhile
from math import prod
from typing import Any

from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.text.cells import NUMBER, Cells, lines_with, split, stated_dtype, to_tensor

_FLAGS = re.IGNORECASE | re.ASCII
_HEADER = re.compile(r"\[TPRINT\s|TPRINT\s{1,8}(\d{1,10})x(\d{1,10})\s*$", _FLAGS)
_TYPE = re.compile(r"Data\sType:\s*(\w{1,40})", _FLAGS)
_LENGTHS = r"Shape:\s*\[((?:\d{1,10},\s*){1,4}\d{1,10})\]"
_SHAPE = re.compile(rf"{_LENGTHS}(?:,\s*Valid\s{_LENGTHS})?", _FLAGS)
_DECORATION = re.compile(r"[-|\s]*|\s*Batch\s*\[[\d,\s]*\]:\s*", _FLAGS)
_CORE = re.compile(r"=> (Logical Block|Vec|Cube) (\d{1,10})", _FLAGS)
_TILELANG_TAG = re.compile(r"DumpTensor\s\[desc=(\d{1,20})\]\sUB\stile", _FLAGS)
_INTEGER_WIDTH = 8


def read(file: DumpFile, lines: list[str]) -> list[str]:
    """Adds the log's records to `file`, and names their formats."""
    marked = lines_with("tprint", lines)
    file.spend(len(marked) * 2048, "the number of its records")
    headers = [(index, found) for index in marked if (found := _HEADER.search(lines[index]))]
    facts: dict[str, Any] = {"is_from_tprint": True}
    starts = [index for index, _ in headers]
    for before, (index, header), end in zip([0, *starts], headers, [*starts[1:], len(lines)]):
        facts |= _core_named_in(lines[before:index])
        tag = _TILELANG_TAG.search(lines[index - 1]) if index else None
        facts["desc"] = int(tag[1]) if tag else None
        body = list(takewhile(lambda line: "dumptensor" not in line.lower(), lines[index + 1 : end]))
        ends_file = index + 1 + len(body) == len(lines)
        if header[1]:
            cells = read_rows(file, body, (int(header[1]), int(header[2])), ends_file)
            file.add(to_tensor(file, cells, None, index + 1, **facts))
        else:
            _add_device_record(file, lines[index], body, index + 1, ends_file, facts)
    return ["tprint-cpu" if header[1] else "tprint-npu" for _, header in headers]


def _core_named_in(lines: list[str]) -> dict[str, Any]:
    """The runtime puts a line before each core's output. Returns what the last of those says."""
    found = next(filter(None, (_CORE.search(line) for line in reversed(lines) if "=> " in line)), None)
    if found is None:
        return {}
    return {"core_kind": {"vec": "aiv", "cube": "aic"}.get(found[1].lower()), "block": int(found[2])}


def _add_device_record(
    file: DumpFile, header: str, body: list[str], line: int, ends_file: bool, facts: dict[str, Any]
) -> None:
    type_name = _TYPE.search(header)
    start, shapes = next(((n, found) for n, text in enumerate(body, 1) if (found := _SHAPE.search(text))), (0, None))
    if type_name is None or shapes is None:
        file.note(f"line {line}: a TPRINT header is cut off or damaged, so its record is not read")
        return
    shape, valid = (tuple(map(int, text.split(","))) if text else None for text in shapes.groups())
    cells = read_rows(file, body[start:], shape or (), ends_file)
    file.add(to_tensor(file, cells, stated_dtype(type_name[1], cells), line, valid_shape=valid, **facts))


def read_rows(file: DumpFile, lines: list[str], shape: tuple[int, ...], ends_file: bool) -> Cells:
    count, columns = prod(shape), shape[-1]
    cells = Cells([], shape, count)
    before_damage = None  # the number of cells before a skipped line that may have been a row
    for number, line in enumerate(lines, 1):
        if _DECORATION.fullmatch(line):
            continue
        words = split(file, line.replace("|", " "))
        numbers = sum(1 for word in words if NUMBER.fullmatch(word))
        if len(cells.texts) == count:
            if numbers == len(words) == columns:
                cells.problems.append("the record is ambiguous: more rows follow than its shape has")
            break
        if ends_file and number == len(lines) and len(words) <= columns and all(map(NUMBER.fullmatch, words[:-1])):
            whole = numbers == columns and not ends_inside_number(line, (cells.texts or words)[0])
            cells.texts += words if whole else words[:-1]
        elif numbers == len(words) == columns:
            cells.texts += words
        elif numbers == len(words) < columns and not any(lines[number : number + 2]):
            cells.texts += words[:-1]
            break
        elif before_damage is None and (2 * numbers >= columns or "..." in line):
            before_damage = len(cells.texts)
    if len(cells.texts) < count:
        cells.texts = cells.texts[:before_damage]
        cells.mark_cut_off()
    return cells


def ends_inside_number(line: str, model: str) -> bool:
    """Whether a last line with no line end was cut. Cells have a fixed width and a fixed number of decimals."""
    last = line.split()[-1]
    if line[-1].isspace() or last[-1].isalpha():
        return False
    if "." in model:
        return len(last.partition(".")[2]) < len(model.partition(".")[2])
    return len(line) - len(line[: -len(last)].rstrip()) < _INTEGER_WIDTH + (len(line.split()) > 1)
