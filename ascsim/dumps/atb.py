"""ATB's tensor files: lines of `key=value` up to `$End=1`, and then the elements."""

from __future__ import annotations

import re

from ascsim.dumps.described import ACL_PACKED_TYPES, ACL_TYPES, add_described
from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.model import Dump

_LONGEST_HEADER = 1 << 16
_END = re.compile(rb"\n\$End=1\n", re.IGNORECASE)
_NUMBERS = re.compile(r"(?:[0-9]{1,19}(?:,[0-9]{1,19})*,?)?")


def read(file: DumpFile) -> Dump:
    head = file.data[:_LONGEST_HEADER]
    end = _END.search(head)
    if end is None and b"\r\n" in head[:32]:
        raise file.damaged("its line ends were changed, and with them its data", "Copy it again, in binary mode")
    if end is None:
        raise file.damaged("its ATB header is cut off: it has no line `$End=1`")
    values = dict(line.partition("=")[::2] for line in head[: end.start()].decode(errors="replace").split("\n"))

    def numbers(key: str) -> list[int]:
        if not _NUMBERS.fullmatch(values.get(key, "")):
            raise file.damaged(f"`{key}` in its ATB header is damaged")
        return [int(each) for each in values.get(key, "").split(",") if each]

    codes, layouts, place = numbers("dtype"), numbers("format"), numbers("$Object.data")
    if not codes or "dims" not in values:
        raise file.damaged("its ATB header has no `dtype` and `dims`, so it holds no tensor", "Name a tensor's file")
    if len(place) != 2 and numbers("$Object.Length") == [0]:
        raise file.error("ATB saved only the tensor's description", "Dump it again, with the tensors' data")
    offset, size = place if len(place) == 2 else (0, len(file.data) - end.end())
    dtype = (ACL_TYPES | ACL_PACKED_TYPES).get(codes[0])
    if dtype is None:
        file.note(f"its element type, number {codes[0]}, is not known, so it is read as bytes")
    start = end.end() + offset
    add_described(file, None, range(start, start + size), dtype, numbers("dims"), layouts[0] if layouts else None)
    stated = max([offset + size, *numbers("$Object.Length")])
    if (extra := len(file.data) - end.end() - stated) > 0:
        file.note(f"the last {extra:,} bytes belong to no tensor")
    return file.finish("atb")
