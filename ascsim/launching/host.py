"""Python as the host of one call. It answers the messages of runtime/python_host.cpp."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from asc_isa.dtypes import VOID
from asc_isa.numerics import Array, decode
from ascsim.launching.arguments import Arguments
from ascsim.launching.signatures import Signature
from ascsim.launching.values import HostArray
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.host.byte_arrays import all_true, are_equal
from ascsim.recording.live.session import RecordingSession
from ascsim.recording.spelling.memory import Allocation


class _Buffer:
    """One allocation on the device. Arrays that overlap in the caller's memory share it."""

    allocation: Allocation
    device_address: int

    def __init__(self, first: HostArray) -> None:
        self.arrays = [first]
        self.start, self.end = first.address, first.address + first.bytes.size

    def part(self, whole: Array, array: HostArray) -> Array:
        return whole[array.address - self.start :][: array.bytes.size]


def _buffers_for(arrays: Sequence[HostArray]) -> list[_Buffer]:
    """Returns them in the order of the parameters."""
    buffers: list[_Buffer] = []
    for array in sorted(arrays, key=lambda each: each.address):
        if buffers and array.address < buffers[-1].end:
            buffers[-1].arrays.append(array)
            buffers[-1].end = max(buffers[-1].end, array.address + array.bytes.size)
        else:
            buffers.append(_Buffer(array))
    order = {id(array): at for at, array in enumerate(arrays)}
    return sorted(buffers, key=lambda buffer: min(order[id(each)] for each in buffer.arrays))


class PythonHost:
    def __init__(self, signature: Signature, arguments: Arguments, blocks: int, tiling_key: int) -> None:
        self.returned: int | float | None = None
        self.has_returned = False
        self._signature = signature
        self._arguments = arguments
        self._buffers = _buffers_for(arguments.arrays)
        self._order = [signature.number, blocks, tiling_key, *(each.end - each.start for each in self._buffers)]
        self._unplaced = iter(self._buffers)
        self._changes: list[tuple[HostArray, Array]] = []

    def join(self, session: RecordingSession, channel: Channel) -> None:
        self._session, self._channel = session, channel
        session.handlers.update(
            order=lambda site: channel.answer(*self._order),
            argument_buffer=self._place,
            arguments=self._upload,
            returned=self._download,
        )

    def write_back(self) -> None:
        """Changes the caller's arrays as the kernels have changed theirs."""
        for array, _ in self._changes:
            if not array.bytes.flags.writeable:
                raise ValueError(f"the kernel writes to `{array.name}`, which is read-only; pass a copy")
        for array, data in self._changes:
            array.bytes[:] = data

    def _place(self, tag: str, address: str) -> None:
        buffer = next(self._unplaced)
        allocation = buffer.allocation = self._session.globals.allocations[tag]
        buffer.device_address = int(address)
        largest = max(buffer.arrays, key=lambda each: each.bytes.size)
        allocation.wanted_name, allocation.dtype = largest.name, largest.dtype
        allocation.is_parameter = True
        if largest.dtype is not VOID and largest.bytes.size == allocation.size:
            allocation.shape = largest.shape or (1,)

    def _upload(self, site: str) -> None:
        addresses = {
            id(array): buffer.device_address + array.address - buffer.start
            for buffer in self._buffers
            for array in buffer.arrays
        }
        words = self._arguments.words(lambda array: addresses[id(array)])
        for buffer in self._buffers:
            allocation = buffer.allocation
            for array in buffer.arrays:
                buffer.part(allocation.data, array)[:] = array.bytes
            allocation.written = all_true(allocation.size)
            self._session.globals.memory.bytes_at(allocation.start, allocation.size)[:] = allocation.data
        self._channel.answer(*words)

    def _download(self, site: str, bits: str) -> None:
        memory = self._session.globals.memory
        for buffer in self._buffers:
            allocation = buffer.allocation
            if allocation.is_freed:
                continue
            if allocation.shape:
                self._session.globals.declare(allocation, VOID)  # so that the trace has it even if nothing used it
            if are_equal(memory.bytes_at(allocation.start, allocation.size), allocation.data):
                continue
            now = self._session.read_back(allocation, int(site))
            self._changes += [
                (array, buffer.part(now, array))
                for array in buffer.arrays
                if not are_equal(buffer.part(now, array), buffer.part(allocation.data, array))
            ]
        result = self._signature.result
        if result.kind == "number":
            stored = np.array([int(bits)], np.int64).view(result.element.storage)[:1]
            self.returned = decode(stored, result.element).item()
        self.has_returned = True
        del self._session
        self._channel.answer()
