"""What TileLang's PTO backend prints for global memory. Its dump of a tile is a TPRINT with a tag before it."""

from __future__ import annotations

import re

from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.text.cells import NUMBER, Cells, lines_with, split, stated_dtype, to_tensor
from ascsim.dumps.text.tprint import ends_inside_number

_HEADER = re.compile(
    r"DumpTensor\s\[desc=(\d{1,20})\]\s(?:UB\stile|GM\stensor,\s*dtype=(\w{1,40}),\s*dumpSize=(\d{1,10}),\s*dim=(\d))",
    re.IGNORECASE | re.ASCII,
)


def read(file: DumpFile, lines: list[str]) -> list[str]:
    """Adds the log's records to `file`, and names their format."""
    marked = lines_with("dumptensor [desc", lines)
    file.spend(len(marked) * 2048, "the number of its records")
    formats = []
    for index, end in zip(marked, [*marked[1:], len(lines)]):
        header = _HEADER.search(lines[index])
        if header is None:
            file.note(f"line {index + 1}: a DumpTensor header is cut off or damaged, so its record is not read")
        elif header[2]:
            cells = _read_rows(file, lines[index + 1 : end], int(header[3]), end == len(lines), header[4] > "1")
            dtype = stated_dtype(header[2], cells)
            file.add(to_tensor(file, cells, dtype, index + 1, desc=int(header[1]), position="GM"))
        else:
            continue
        formats.append("tilelang")
    return formats


def _read_rows(file: DumpFile, lines: list[str], count: int, ends_file: bool, is_matrix: bool) -> Cells:
    """All rows are as long as the first, apart from the last."""
    cells, columns, before_damage = Cells([], None, count), 0, None
    for number, line in enumerate(lines, 1):
        words = split(file, line)
        numbers = sum(1 for word in words if NUMBER.fullmatch(word))
        left = count - len(cells.texts)
        if not left or "tprint" in line.lower():
            break
        if words and numbers == len(words) == min(columns or numbers, left):
            is_cut = ends_file and number == len(lines) and ends_inside_number(line, (cells.texts or words)[0])
            columns = columns or numbers
            cells.texts += words[:-1] if is_cut else words
        elif before_damage is None and 2 * numbers >= max(len(words), 1):
            before_damage = len(cells.texts)
    if len(cells.texts) < count:
        cells.texts = cells.texts[:before_damage]
        cells.mark_cut_off()
    elif is_matrix and columns and count % columns == 0:
        cells.shape = (count // columns, columns)
    return cells
