"""What DumpTensor, DumpAccChkPoint and asc_dump print, in its three spellings."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from math import prod

from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.kernel import POSITIONS
from ascsim.dumps.text.brackets import Body, words_of
from ascsim.dumps.text.cells import MISSING, Cells, lines_with, stated_dtype, to_tensor


def _pattern(text: str) -> re.Pattern[str]:
    """Compiles a pattern in which each space matches a few spaces or none."""
    return re.compile(text.replace(" ", r"\s{0,8}"), re.IGNORECASE | re.ASCII)


_HEADER = _pattern(
    r"(?:\[(?P<kind>AI[VC]) Block (?P<block>\d{1,10})\] )?DumpTensor : desc = (?P<desc>-?\d{1,20}) , "
    r"addr = (?P<addr>(?:0x)?[0-9a-f]{1,16}) , data_type = (?P<type>\w{1,40}) , position = (?P<position>\w{1,20})"
    r"(?: , dump_size = (?P<size>\d{1,20}))?(?P<echo>\.)?"
)
_ANY_HEADER = _pattern(r"DumpTensor : d")
_CORE = _pattern(r"DumpHead : (?:(AI[VC])-(\d{1,10})|block_id = (\d{1,10}))?")
_OVERFLOW = _pattern(r"\brsv = 7\b")
_ECHOED_BODY = _pattern(r"DumpTensor(?: \(Part (\d{1,9})\))?: ")
_SHAPE_NOTE = _pattern(r"shape is \[((?:\d{1,10}, ){0,7}\d{1,10})\] , dumpSize is (\d{1,20})")
# How many lists after a header are tried, in case the first is another program's.
_ATTEMPTS = 4

_Core = tuple[str | None, int | None]


@dataclass
class _Record:
    line: int
    header: re.Match[str]
    core: _Core
    lines: list[str] = field(default_factory=list)  # up to the next header

    @property
    def key(self) -> tuple[object, ...]:
        return self.core, self.header["desc"]

    @property
    def spelling(self) -> str:
        if self.header["kind"] or self.header["addr"].lower().startswith("0x"):
            return "C"
        return "B" if self.header["size"] else "A"


def read(file: DumpFile, lines: list[str]) -> list[str]:
    """Adds the log's records to `file`, and names their formats."""
    problems = len(file.problems)
    records = _find_records(file, lines)
    unfinished = False
    for record in records:
        unfinished = _add(file, record, unfinished)
    formats = [f"dumptensor-text-{record.spelling}" for record in records]
    if not formats and len(file.problems) > problems:
        return ["dumptensor-text"]
    return formats


def _find_records(file: DumpFile, lines: list[str]) -> list[_Record]:
    """Returns the records that the kernel printed or, if there are none, the logger's copies of them."""
    marked = {index + 1 for word in ("dumptensor", "dumphead") for index in lines_with(word, lines)}
    file.spend(len(marked) * 2048, "the number of its records")
    headers = {n: _HEADER.search(lines[n - 1]) for n in marked if _ANY_HEADER.search(lines[n - 1])}
    only_echoes = all(header["echo"] for header in headers.values() if header)
    records: list[_Record] = []
    echoes: list[_Record] = []
    core: _Core = (None, None)
    overflowed: set[_Core] = set()
    body: list[str] | None = None
    for number, line in enumerate(lines, 1):
        if number not in marked:
            if body is not None:
                body.append(line.strip())
        elif header := headers.get(number):
            own_core = (header["kind"].lower(), int(header["block"])) if header["kind"] else core
            record = _Record(number, header, own_core, [line[header.end() :].strip()])
            if header["echo"] and not only_echoes:
                echoes.append(record)
            else:
                records.append(record)
                body = record.lines
        elif number in headers:
            file.note(f"line {number}: a DumpTensor header is cut off or damaged, so its record is not read")
            body = None
        elif head := _CORE.search(line):
            block = head[2] or head[3]
            core, body = (head[1] and head[1].lower(), int(block) if block else None), None
            if _OVERFLOW.search(line) and core not in overflowed:
                overflowed.add(core)
                name = f"{core[0] or 'block'}{core[1]}"
                file.note(f"line {number}: core {name} ran out of dump space, so its later records are absent")
        elif only_echoes and body is not None and (echo := _ECHOED_BODY.search(line)):
            _add_echoed(file, body, line[echo.end() :].strip(), int(echo[1] or 1))
    unmatched = Counter(record.key for record in records)
    for echo_record in echoes:
        unmatched[echo_record.key] -= 1
        if unmatched[echo_record.key] < 0:
            file.note(f"line {echo_record.line}: only the logger's copy of this record is here, and it is not read")
    return records


def _add_echoed(file: DumpFile, body: list[str], text: str, part: int) -> None:
    """The logger cuts a long body into parts anywhere, even inside a number."""
    while part > 1 and len(body) > 1 and not body[-1]:
        body.pop()
    if part > 1:
        file.spend(len(body[-1]) // 8, "the length of its lines")
        body[-1] += text
    else:
        body.append(text)


def _add(file: DumpFile, record: _Record, after_unfinished: bool) -> bool:
    """Adds the record's tensor, and says whether more of its lines could still come."""
    header, lines = record.header, [line for line in record.lines if line]
    dumped = int(header["size"]) if header["size"] else None
    note = next(filter(None, (_SHAPE_NOTE.search(lines[n]) for n in lines_with("dumpsize", lines))), None)
    shape = tuple(int(length) for length in note[1].split(",")) if note else None
    count = prod(shape) if shape else dumped
    body = _find_body(file, lines, count)
    if body is None:
        cells = Cells([], shape, count)
        if count != 0:
            cells.mark_cut_off()
    else:
        cells = body.cells(count, shape)
        # Only a list with a shape is printed without spaces.
        if shape is None and body.rank == 1 and (body.spaced or len(body.words) < 2):
            cells.shape = None
        if after_unfinished and any("," in line and words_of(file, line) for line in lines[body.end :]):
            cells.break_off(0, "the record is ambiguous: its lines are mixed with those of the one before")
    if shape and dumped is not None and dumped > prod(shape):
        cells.problems.append(f"only {count} of {dumped} dumped values were printed, to fit shape {list(shape)}")
    elif MISSING in cells.texts and not cells.problems:
        cells.problems.append(f"{cells.texts.count(MISSING)} of its {len(cells.texts)} cells were not dumped")
    dtype = stated_dtype(header["type"], cells)
    if record.spelling == "A" and any("." in text for text in cells.texts):
        cells.problems.append("this spelling's rounding is not documented, so it is judged from the digits")
    position = header["position"].upper()
    tensor = to_tensor(
        file,
        cells,
        dtype,
        record.line,
        desc=int(header["desc"]),
        core_kind=record.core[0],
        block=record.core[1],
        position=POSITIONS.get(int(position), position) if position.isdigit() else position,
        address=int(header["addr"], 16),
    )
    file.add(tensor)
    return cells.cut_off and not (body and body.closed)


def _find_body(file: DumpFile, lines: list[str], count: int | None) -> Body | None:
    bodies: list[Body] = []
    for start, line in enumerate(lines):
        if line.startswith("[") and (not bodies or start >= bodies[-1].end) and words_of(file, line[:64]):
            bodies.append(Body(file, lines, start))
            if bodies[-1].agrees_with(count):
                return bodies[-1]
            if len(bodies) == _ATTEMPTS or bodies[-1].elided:
                break
    return bodies[0] if bodies else None
