"""Writes what a session has recorded as a trace, with its data in files beside it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from asc_isa.dtypes import U8, DType
from asc_isa.numerics import Array
from ascsim.recording.lines.find_loops import Block, RolledCore, core_ranges, spelt_lines
from ascsim.recording.lines.templates import Local, Sum, Text
from ascsim.recording.live.host import HostLine, Transfer, runs
from ascsim.recording.live.launch import Launch, Stream
from ascsim.recording.live.memory import Allocation
from ascsim.recording.live.operands import decimal
from ascsim.recording.live.session import Session
from ascsim.tensors import data_file_prefix, save_trace
from assembler.support.source import Origin
from assembler.syntax.headers import FORMAT_VERSION

_LONGEST_LIST = 16  # more elements go to a file
_MOST_RUNS = 64  # of defined elements in one read


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _uses(shapes: Iterable[Any]) -> Iterator[Local]:
    for shape in dict.fromkeys(shapes):
        yield from _uses(shape.body) if isinstance(shape, Block) else shape.uses


class Writer:
    def __init__(self, session: Session, origins: Sequence[Origin | None], path: Path) -> None:
        self._session = session
        self._origins = origins
        self._path = path
        self._lines: list[str] = []
        self._origin: Origin | None = None
        self._files: dict[str, tuple[Array, DType]] = {}
        self._names: dict[str, dict[tuple[DType, bytes], str]] = {}  # of those files, by their stem and contents

    def write(self, heading: str) -> None:
        session = self._session
        self._lines += [f"# {_printable(heading)}", f".ascsim {FORMAT_VERSION}", f".product {session.product}", ""]
        for allocation in session.globals.declared:
            self._declare(allocation)
        # What the host read before its last launch or write may have decided those.
        last_act = max(
            (at for at, event in enumerate(session.events) if getattr(event, "defined", None) is None), default=0
        )
        for at, event in enumerate(session.events):
            if isinstance(event, Launch):
                self._launch(event)
                continue
            if not at or isinstance(session.events[at - 1], Launch):
                self._lines += ["", ".host"]
                self._origin = None
            self._locate(event.site, "")
            if isinstance(event, HostLine):
                self._lines.append(event.text)
            elif event.defined is None:
                self._lines.append(f".set {self._assignment(event.allocation, event.start, event.data, '')}")
            else:
                self._read(event, is_acted_on=at < last_act)
        if session.cut:
            self._lines.append(f"# The recording stops here: {session.cut.reason}.")
        save_trace(self._path, "\n".join([*self._lines, ""]), self._files)

    def _locate(self, site: int | None, indent: str) -> None:
        origin = None if site is None else self._origins[site]
        if origin and origin != self._origin:
            file = re.sub(r'(["\\])', r"\\\1", _printable(origin.file))
            self._lines.append(f'{indent}.loc "{file}" {origin.line}')
            self._origin = origin

    def _data(self, allocation: Allocation, data: Array, dtype: DType, role: str) -> str:
        bits = data.view(f"<u{dtype.size}")
        if (bits == bits[0]).all():
            return decimal(int(bits[0]), dtype)
        if len(bits) <= _LONGEST_LIST:
            return f"[{', '.join(decimal(each, dtype) for each in bits.tolist())}]"
        stem = f"{data_file_prefix(self._path)}.{allocation.name}{role}"
        names = self._names.setdefault(stem, {})
        next_name = f"{stem}.{len(names) + 1}.npy" if names else f"{stem}.npy"
        name = names.setdefault((dtype, hashlib.sha256(data.data).digest()), next_name)
        self._files.setdefault(name, (data.view(dtype.storage), dtype))
        return f'file("{name}")'

    def _assignment(self, allocation: Allocation, start: int, data: Array, role: str) -> str:
        """`PLACE = DATA`."""
        dtype, place = allocation.dtype, allocation.name
        if start % dtype.size or len(data) % dtype.size:
            dtype, place = U8, f"((uint8_t*){place})"
        if len(data) < allocation.size:
            place += f"[{start // dtype.size}:{(start + len(data)) // dtype.size}]"
        return f"{place} = {self._data(allocation, data, dtype, role)}"

    def _declare(self, allocation: Allocation) -> None:
        if allocation.written.all():
            data = self._data(allocation, allocation.data, allocation.dtype, "")
            return self._lines.append(f"{allocation.declaration()} = {data}")
        self._lines.append(allocation.declaration())
        for start, end in runs(allocation.written):
            self._lines.append(f".set {self._assignment(allocation, start, allocation.data[start:end], '')} recorded")

    def _read(self, read: Transfer, is_acted_on: bool) -> None:
        assert read.defined is not None
        defined, size = read.defined, read.allocation.dtype.size
        if not (read.start % size or len(defined) % size or defined.all()):
            defined = defined.reshape(-1, size).all(axis=1).repeat(size)
        spans = list(runs(defined))
        for start, end in spans[:_MOST_RUNS]:
            assignment = self._assignment(read.allocation, read.start + start, read.data[start:end], ".out")
            self._lines.append(f".expect {assignment} recorded")
        if len(spans) > _MOST_RUNS:
            self._lines.append(f"# {len(spans) - _MOST_RUNS} more runs of defined elements are not compared.")
        if is_acted_on:
            self._lines.append(f".assume {self._assignment(read.allocation, read.start, read.data, '.out')}")

    def _launch(self, launch: Launch) -> None:
        self._lines.append("")
        self._locate(launch.site, "")
        self._lines.append(f".launch {launch.name} blocks={launch.blocks}")
        for first, size, *columns in core_ranges([self._rolled(launch, stream) for stream in launch.streams]):
            unit, declarations = first.heading
            self._lines += ["", f".core {unit} {first.number}" + f"..{first.number + size}" * (size > 1)]
            self._declare_locals(declarations, "")
            sums = [(a, ((b, "block_idx"),) * bool(b) + ((c, "sub_block_idx"),) * bool(c)) for a, b, c in zip(*columns)]
            self._body(Block(tuple(shape for shape, _ in first.nodes), 1, (), None), sums)

    def _rolled(self, launch: Launch, stream: Stream) -> RolledCore:
        nodes = launch.roller.roll(stream.nodes)
        used = dict.fromkeys(_uses(shape for shape, _ in nodes))
        arrays = [
            placed.local
            for placed in launch.speller.layout.arrays.values()
            if placed.local in used or (placed.local in stream.arrays and placed.space.unit is stream.unit)
        ]
        others = [local for local in used if local not in arrays and not local.in_vector_function]
        heading = stream.unit, arrays + others
        return RolledCore(heading, stream.number, stream.block_idx, stream.sub_block_idx, nodes)

    def _declare_locals(self, declarations: Sequence[Local], indent: str) -> None:
        for _, group in groupby(declarations, lambda local: local if local.rest else local.directive):
            first, *others = group
            self._locate(first.site, indent)
            self._lines.append(indent + ", ".join([str(first), *(other.name for other in others)]))

    def _body(self, block: Block, sums: Sequence[Sum]) -> None:
        for depth, shape, text in spelt_lines(block, sums, self._session.names.counters()):
            indent, opening = "  " * depth, shape.opening if isinstance(shape, Block) else None
            if isinstance(located := opening or shape, Text):
                self._locate(located.site, indent)
            self._lines.append(indent + text)
            if opening:
                registers = dict.fromkeys(local for local in _uses(shape.body) if local.in_vector_function)
                self._declare_locals(sorted(registers, key=lambda local: local.directive), indent + "  ")
