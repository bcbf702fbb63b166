"""What the runtime logs when a core faults or hangs."""

from __future__ import annotations

import re
from typing import NamedTuple

from ascsim.dumps.dump_file import DumpFile

_FLAGS = re.IGNORECASE | re.ASCII
_HEAD = re.compile(
    r"(?:an exception of|an error of|the error is|there is an?) ([\w +]{1,60}?)\s*, core id is (\d{1,9})", _FLAGS
)
_LONGEST_RECORD = 4000
_CAUSE = re.compile(r"errorStr:\s*(.*?)\s*(?:fixp_error0|subErrType|\[FUNC:|$)", _FLAGS | re.MULTILINE)
_BLOCK = re.compile(r"\bblk:\s*(\d{1,9}),\s*sublk:\s*(\d{1,9})", _FLAGS)
_COUNTERS = re.compile(r"pc start:\s*((?:0x)?[0-9a-f]{1,16}),\s*current:\s*((?:0x)?[0-9a-f]{1,16})", _FLAGS)
_KERNEL = re.compile(r"fault kernel_name=([\w.$]{1,300})", _FLAGS)


class DeviceFault(NamedTuple):
    line: int  # of the log
    kind: str  # in the runtime's words, such as "aivec error"
    physical_core: int
    block: int | None  # the 950's runtime does not log it
    sub_block: int | None
    cause: str  # in the runtime's words
    kernel: str | None
    code_offset: int | None  # of the instruction, in bytes from the kernel's start


def faults_in(file: DumpFile, text: str) -> list[DeviceFault]:
    heads = list(_HEAD.finditer(text)) if "core id is" in text else []
    file.spend(len(heads) * _LONGEST_RECORD, "the number of its records")
    kernels = set(_KERNEL.findall(text)) if heads else set()
    faults, line, counted_to = [], 1, 0
    for head, end in zip(heads, [*(each.start() for each in heads[1:]), len(text)]):
        record = text[head.end() : min(end, head.end() + _LONGEST_RECORD)]
        line, counted_to = line + text.count("\n", counted_to, head.start()), head.start()
        cause, block, counters = (pattern.search(record) for pattern in (_CAUSE, _BLOCK, _COUNTERS))
        offset = int(counters[2], 16) - int(counters[1], 16) if counters else -1
        faults.append(
            DeviceFault(
                line,
                head[1],
                int(head[2]),
                int(block[1]) if block else None,
                int(block[2]) if block else None,
                cause[1] if cause else "",
                next(iter(kernels)) if len(kernels) == 1 else None,
                offset if offset >= 0 else None,
            )
        )
    return faults
