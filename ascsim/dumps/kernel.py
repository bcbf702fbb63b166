"""The two binary dumps of a kernel's debug records: a core's FIFO, and the workspace of all cores."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod
from typing import Any

from ascsim.dumps.described import ACL_TYPES
from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.model import Dump, Tensor
from ascsim.dumps.reader import WORKSPACE_MAGIC, first_workspace_block, is_fifo

POSITIONS = dict(enumerate(("GM", "UB", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXBUF", "REG")))
_TENSOR, _SHAPE, _META = 2, 3, 5
_FIFO_HEADER, _BLOCK_HEADER = 56, 32
_FIFO_TENSOR = struct.Struct("<3I4x2H9I4xI")
_WORKSPACE_TENSOR = struct.Struct("<3I4x2I")
_OVERFLOWED = 7
_FIRST_CUBE, _FIRST_CUBE_ON_950 = 50, 72


@dataclass
class _Record:
    offset: int
    tag: int
    end: int  # as it states
    limit: int  # where its bytes do end
    shape: tuple[int, ...] | None  # from the shape record before it

    @property
    def start(self) -> int:
        return self.offset + 8


@dataclass
class _Block:
    core: int
    records: list[_Record]
    kind: str | None = None
    launched: int = 0


def read(file: DumpFile) -> Dump:
    if is_fifo(file):
        _read_fifo(file)
        return file.finish("dump-binary-fifo")
    _read_workspace(file)
    return file.finish("dump-binary-workspace")


def _read_fifo(file: DumpFile) -> None:
    core, kind = struct.unpack_from("<4xI10xH", file.data)
    for record in _records(file, _FIFO_HEADER, len(file.data)):
        if record.tag == _TENSOR and (fields := _unpack(file, record, _FIFO_TENSOR)):
            address, code, desc, position, block, rank, *lengths, size = fields
            record.shape = _shape(file, record, rank, lengths) or record.shape
            tensor = _tensor(file, record, record.start + _FIFO_TENSOR.size, code, size)
            # SIMT code, kind 2, runs on a vector core.
            origin: dict[str, Any] = {"core_kind": "aiv" if kind else "aic", "block": block, "physical_core": core}
            file.add(replace(tensor, desc=desc, address=address, position=_position(position), **origin))


def _read_workspace(file: DumpFile) -> None:
    blocks = list(_blocks(file))
    first_cube = _first_cube(file, blocks)
    for block in blocks:
        number = block.core - first_cube if block.kind == "aic" and block.core >= first_cube else block.core
        for record in block.records:
            if record.tag == _TENSOR and (fields := _unpack(file, record, _WORKSPACE_TENSOR)):
                address, code, desc, position, count = fields
                size = count * ACL_TYPES[code].size if code in ACL_TYPES else 0
                tensor = _tensor(file, record, record.start + _WORKSPACE_TENSOR.size, code, size)
                origin: dict[str, Any] = {"core_kind": block.kind, "block": number}
                file.add(replace(tensor, desc=desc, address=address, position=_position(position), **origin))


def _blocks(file: DumpFile) -> Iterator[_Block]:
    data, offset, size = file.data, first_workspace_block(file) or 0, _BLOCK_HEADER
    while offset + _BLOCK_HEADER <= len(data):
        file.spend(512, "the number of its blocks")
        if data[offset + 16 : offset + 20] == WORKSPACE_MAGIC:
            size, core, remaining, flag = struct.unpack_from("<2I4xI4xI", data, offset)
            if size < _BLOCK_HEADER + remaining:
                file.note(f"byte {offset}: the block's sizes are damaged, so the rest of the file is not read")
                return
            if flag == _OVERFLOWED:
                file.note(f"byte {offset}: core {core} ran out of dump space, so its later records are absent")
            block = _Block(core, list(_records(file, offset + _BLOCK_HEADER, offset + size - remaining)))
            for record in block.records:
                if record.tag == _META and (fields := _unpack(file, record, struct.Struct("<HB"))):
                    block.launched, block.kind = fields[0], {1: "aic", 2: "aiv"}.get(fields[1])
            yield block
        offset += size
    if offset != len(data):
        file.note(f"byte {len(data)}: the file is cut off inside a block, so later cores may be absent")


def _first_cube(file: DumpFile, blocks: list[_Block]) -> int:
    """The number of cube core 0, which depends on a product that the file does not name."""
    cubes = [block for block in blocks if block.kind == "aic" and block.core >= _FIRST_CUBE]
    if not cubes or min(block.core for block in cubes) < _FIRST_CUBE_ON_950:
        return _FIRST_CUBE
    many_vectors = any(block.kind == "aiv" and block.core >= _FIRST_CUBE for block in blocks)
    if not many_vectors and all(block.core - _FIRST_CUBE < min(block.launched, 25) for block in cubes):
        file.note(f"core {cubes[0].core} is ambiguous: cube cores were counted from 72, as on the 950, not from 50")
    return _FIRST_CUBE_ON_950


def _records(file: DumpFile, offset: int, end: int) -> Iterator[_Record]:
    limit, shape = min(end, len(file.data)), None
    while offset + 8 <= limit:
        file.spend(512, "the number of its records")
        tag, length = struct.unpack_from("<2I", file.data, offset)
        if tag == length == 0:
            if file.bytes[offset:limit].any():
                file.note(f"byte {offset}: a blank record ends the list, and the bytes after it are not read")
            return
        record = _Record(offset, tag, offset + 8 + length, min(offset + 8 + length, limit), shape)
        if tag == _SHAPE and (fields := _unpack(file, record, struct.Struct("<9I"))):
            shape = _shape(file, record, fields[0], fields[1:])
        elif tag == _TENSOR:
            shape = None
        yield record
        offset = record.end
    if offset != end:
        file.note(f"byte {limit}: the records are cut off, so later ones are absent")


def _unpack(file: DumpFile, record: _Record, layout: struct.Struct) -> tuple[int, ...] | None:
    if record.start + layout.size > record.limit:
        file.note(f"byte {record.offset}: the record is cut off inside its header, and is not read")
        return None
    return layout.unpack_from(file.data, record.start)


def _shape(file: DumpFile, record: _Record, rank: int, lengths: Any) -> tuple[int, ...] | None:
    if rank > len(lengths):
        file.note(f"byte {record.offset}: a shape of {rank} dimensions is damaged, and is ignored")
        return None
    return tuple(lengths[:rank]) or None


def _position(code: int) -> str:
    return POSITIONS.get(code, str(code))


def _tensor(file: DumpFile, record: _Record, start: int, code: int, size: int) -> Tensor:
    """The `size` bytes at `start`, or all that the record has if `size` is 0."""
    size = size or record.end - start
    data = file.bytes[start : min(start + size, record.limit)]
    where, dtype, shape = f"byte {record.offset}", ACL_TYPES.get(code), record.shape
    if dtype is None:
        problem = f"{where}: type code {code} is unknown, so the record's {data.size} bytes are untyped"
        return Tensor(data, offset=record.offset, problems=(problem,))
    count, present = size // dtype.size, data.size // dtype.size
    problems = []
    if present < count:
        problems.append(f"{where}: the record is cut off after {present} of {count} values")
    if size % dtype.size:
        problems.append(f"{where}: the record's {size} bytes are not a whole number of {dtype} elements")
    if shape and prod(shape) != count:
        outcome = "the other cells are missing" if prod(shape) > count else "the shape is ignored"
        problems.append(f"{where}: {count} values were dumped for shape {list(shape)}, so {outcome}")
    stored = data[: present * dtype.size].view(dtype.storage)
    cut_off = present if present < count else None
    tensor = Tensor(stored, dtype, shape, offset=record.offset, cut_off=cut_off, problems=tuple(problems))
    return file.padded(tensor, max(count, prod(shape or [0])))
