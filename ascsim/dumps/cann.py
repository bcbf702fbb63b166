"""CANN's dumps of an operator or an exception: a length, a `DumpData` message in protobuf, and the tensors' bytes.

The few fields are read here, since the protobuf package would need the vendor's schema.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from asc_isa import dtypes
from ascsim.dumps.described import add_described
from ascsim.dumps.dump_file import MAX_RANK, DumpFile
from ascsim.dumps.model import Dump

_HEADER_AT = 8
_FIELD_COST = 1024
_VARINT, _FIXED64, _BYTES, _FIXED32 = 0, 1, 2, 5  # protobuf's wire types
_TYPE, _LAYOUT, _SHAPE = 1, 2, 3  # the fields that inputs and outputs share
# The message numbers its types otherwise than ACL does.
_TYPES = {
    **dict(enumerate((dtypes.F32, dtypes.F16, dtypes.I8, dtypes.U8, dtypes.I16, dtypes.U16), 1)),
    **dict(enumerate((dtypes.I32, dtypes.I64, dtypes.U32, dtypes.U64, dtypes.BOOL, dtypes.F64), 7)),
    **dict(enumerate((dtypes.BF16, dtypes.I4), 27)),
    **dict(enumerate((dtypes.HIF8, dtypes.E5M2, dtypes.E4M3, dtypes.E8M0), 33)),
    **dict(enumerate((dtypes.E2M1, dtypes.E1M2), 39)),
}


class _Kind(NamedTuple):
    name: str
    field: int  # of `DumpData`
    size: int  # its own field for the number of its bytes
    is_tensor: bool


# In the order in which their bytes follow the header.
_KINDS = (
    _Kind("input", 4, 5, True),
    _Kind("output", 3, 6, True),
    _Kind("buffer", 5, 3, False),
    _Kind("workspace", 8, 3, False),
)


class _Message:
    """The fields in some bytes of the file. One that is absent is 0, or empty."""

    def __init__(self, file: DumpFile, span: range) -> None:
        self._file, self._at, self._end = file, span.start, span.stop
        self.numbers: dict[int, list[int]] = defaultdict(list)
        self.spans: dict[int, list[range]] = defaultdict(list)

    def read(self) -> _Message:
        while self._at < self._end:
            self._file.spend(_FIELD_COST, "the length of its header")
            field, wire_type = divmod(self.varint(), 8)
            if wire_type == _VARINT:
                self.numbers[field].append(self.varint())
            elif wire_type in (_BYTES, _FIXED32, _FIXED64):
                span = self._take(self.varint() if wire_type == _BYTES else 4 if wire_type == _FIXED32 else 8)
                self.spans[field].append(span)
            else:
                raise self._damaged()
        return self

    def packed_numbers(self) -> list[int]:
        numbers: list[int] = []
        while self._at < self._end and len(numbers) <= MAX_RANK:
            numbers.append(self.varint())
        return numbers

    def number(self, field: int) -> int:
        return self.numbers[field][-1] if self.numbers[field] else 0

    def varint(self) -> int:
        value = 0
        for shift in range(0, 64, 7):
            byte = self._file.data[self._take(1).start]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise self._damaged()

    def _take(self, count: int) -> range:
        if self._at + count > self._end:
            raise self._damaged()
        self._at += count
        return range(self._at - count, self._at)

    def _damaged(self) -> Exception:
        return self._file.damaged(f"its header is damaged at byte {self._at}")


def read(file: DumpFile) -> Dump:
    offset = _HEADER_AT + int.from_bytes(file.data[:_HEADER_AT], "little")
    if offset > len(file.data):
        raise file.damaged(f"its header is cut off: it ends at byte {offset}, and the file at {len(file.data)}")
    header = _Message(file, range(_HEADER_AT, offset)).read()
    for kind in _KINDS:
        for number, span in enumerate(header.spans[kind.field]):
            name, entry = f"{kind.name}.{number}", _Message(file, span).read()
            data = range(offset, offset := offset + entry.number(kind.size))
            if kind.is_tensor:
                _add_tensor(file, name, data, entry)
            else:
                add_described(file, name, data, None, None, None)
    if offset < len(file.data):
        file.note(f"the last {len(file.data) - offset:,} bytes belong to no tensor")
    return file.finish("cann")


def _add_tensor(file: DumpFile, name: str, data: range, entry: _Message) -> None:
    """An exception dump of a kernel's arguments states neither types nor layouts, and often no shapes."""
    code, shape = entry.number(_TYPE), None
    if code and code not in _TYPES:
        file.note(f"the element type of `{name}`, number {code}, is not known, so it is read as bytes")
    for span in entry.spans[_SHAPE][-1:]:
        dims = _Message(file, span).read()
        shape = dims.numbers[1] + [each for packed in dims.spans[1] for each in _Message(file, packed).packed_numbers()]
    if code and data.start == data.stop and (shape is None or 0 not in shape):
        return file.note(f"`{name}` was dumped without its data")
    add_described(file, name, data, _TYPES.get(code), shape, entry.number(_LAYOUT) if code else None)
