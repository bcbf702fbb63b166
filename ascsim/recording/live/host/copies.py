"""The host's side of global memory: what it allocates, copies and frees."""

from __future__ import annotations

from collections.abc import Callable

from asc_isa.dtypes import VOID
from asc_isa.faults import WARNING, Code, Fault
from asc_isa.numerics import Array
from asc_isa.products import A2_A3, BLOCK, Product
from ascsim.recording.lines.templates import report_line
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.cut import Cut
from ascsim.recording.live.host.actions import DeviceCopy, Download, Free, HostAction, HostLine, Remark, Rows, Upload
from ascsim.recording.live.host.buffers import GlobalBuffers
from ascsim.recording.live.host.byte_arrays import count_true
from ascsim.recording.live.host.streams import HostStreams
from ascsim.recording.spelling.memory import Allocation
from assembler.support.limits import Limits
from interpreter.run.scheduler import Machine


class HostCopies:
    """Handles the messages of runtime/host.cpp. The program copies its own bytes, once it is allowed to."""

    def __init__(
        self,
        channel: Channel,
        buffers: GlobalBuffers,
        streams: HostStreams,
        machine: Machine,
        limits: Limits,
        add: Callable[[HostAction], None],
        remark: Callable[[Remark], None],
    ) -> None:
        self._channel = channel
        self._buffers = buffers
        self._streams = streams
        self._machine = machine
        self._limits = limits
        self._add = add
        self._remark = remark
        self.handlers: dict[str, Callable[..., None]] = {
            "allocate": self._allocate,
            "free": self._free,
            "write": self._write,
            "written": self._written,
            "read": self._read,
            "copy": self._copy,
        }

    def _allocate(self, site: str, tag: str, start: str, size: str, has_spare_block: str, call: str) -> None:
        is_allowed = tag != "none" and int(size) <= self._limits.gm_bytes
        if is_allowed:
            padding = _padding(self._machine.product, int(size), has_spare_block == "1")
            self._buffers.allocations[tag] = Allocation(int(start), int(size), padding, call)
        else:
            self._remark(Remark(int(site), f"`aclrtMalloc` of {int(size) % 2**64:,} bytes failed: see --max-gm-bytes"))
        self._channel.answer(is_allowed)

    def _allocation(self, site: int, tag: str, verb: str) -> Allocation:
        allocation = self._buffers.allocations.get(tag)
        if allocation is None or allocation.is_freed:
            what = "freed" if allocation else "not allocated"
            raise Cut(f"the host {verb} device memory that is {what}", site, Code.OUT_OF_BOUNDS)
        return allocation

    def _free(self, site: str, tag: str) -> None:
        allocation = self._allocation(int(site), tag, "frees")
        allocation.is_freed = True
        if allocation.is_in_trace and not self._streams.are_idle:
            self._add(Free(int(site), allocation))
        self._buffers.memory.clear(allocation.start, allocation.size)
        self._channel.answer()

    def _checked(self, site: int, tag: str, start: int, size: int, verb: str) -> Allocation:
        allocation = self._allocation(site, tag, verb)
        if not 0 <= start <= start + size <= allocation.size:
            self._buffers.declare(allocation, VOID)
            place = f"((uint8_t*){allocation.name})[{start}:{start + size % 2**64}]"
            self._add(HostLine(site, f".set {place} = 0" if verb == "writes" else f".read {place}"))
            raise Cut(f"the host {verb} past the end of `{allocation.name}`", site)
        return allocation

    def _write(self, site: str, tag: str, start: str, size: str) -> None:
        self._checked(int(site), tag, int(start), int(size), "writes")
        self._channel.answer()

    def _written(self, site: str, tag: str, offset: str, size: str, handle: str, is_left_in_flight: str) -> None:
        allocation, start = self._buffers.allocations[tag], int(offset)
        data = self._buffers.memory.bytes_at(allocation.start + start, int(size))
        if allocation.is_in_trace or is_left_in_flight == "1":
            self._buffers.add_to_trace(allocation)
            stream = self._streams.enqueue(int(site), handle)
            self._add(Upload(int(site), allocation, start, data.copy(), stream, not allocation.is_used))
        else:
            allocation.data[start : start + len(data)] = data
        self._buffers.define(self._machine, allocation, start, len(data))
        self._channel.answer()

    def _read(self, site: str, tag: str, offset: str, count: str, handle: str) -> None:
        start, size = int(offset), self._without_padding(int(site), tag, int(offset), int(count))
        allocation = self._checked(int(site), tag, start, size, "reads")
        self.download(int(site), allocation, start, size, self._streams.enqueue(int(site), handle))
        self._channel.answer()

    def download(self, site: int, allocation: Allocation, start: int, size: int, stream: int | None) -> Array:
        """Records that the host reads these bytes, and returns them."""
        defined = self._buffers.defined(self._machine, allocation, start, size)
        data = self._buffers.memory.bytes_at(allocation.start + start, size).copy()
        if allocation.is_in_trace:
            self._add(Download(site, allocation, start, data, defined, stream, not self._streams.are_idle))
        if missing := size - count_true(defined):
            name = allocation.name or allocation.wanted_name
            text = f"{missing:,} of the {size:,} bytes that the host reads from `{name}` are undefined"
            self._remark(Remark(site, text))
        return data

    def _without_padding(self, site: int, tag: str, start: int, size: int) -> int:
        """Returns the size of a read that ends in the padding without those bytes, after a warning."""
        allocation = self._allocation(site, tag, "reads")
        if not 0 <= start < allocation.size < start + size <= allocation.size + allocation.padding:
            return size
        message = f"the host reads the padding behind `{allocation.name or allocation.wanted_name}`"
        fault = Fault(Code.OUT_OF_BOUNDS, message, help="copy fewer bytes, or allocate more", severity=WARNING)
        self._add(HostLine(site, report_line(fault)))
        return allocation.size - start

    def _rows(self, site: int, fields: tuple[str, ...], width: int, height: int, verb: str) -> Rows:
        tag, start, pitch = fields[0], int(fields[1]), int(fields[2]) % 2**64
        allocation = self._checked(site, tag, start, (height - 1) * pitch + width, verb)
        self._buffers.add_to_trace(allocation)
        allocation.is_copied = True
        return Rows(allocation, start, pitch)

    def _copy(self, site: str, *fields: str) -> None:
        """The fields are the tag, the offset and the pitch of each side, and then the width, height and stream."""
        width, height = int(fields[6]) % 2**64, int(fields[7]) % 2**64
        target = self._rows(int(site), fields[0:3], width, height, "writes")
        source = self._rows(int(site), fields[3:6], width, height, "reads")
        self._add(DeviceCopy(int(site), target, source, width, height, self._streams.enqueue(int(site), fields[8])))
        for row in range(height):
            to, start = target.start + row * target.pitch, source.start + row * source.pitch
            self._buffers.copy(self._machine, target.allocation, to, source.allocation, start, width)
        self._channel.answer()


def _padding(product: Product, size: int, has_spare_block: bool) -> int:
    """Returns the bytes that ACL adds to an allocation."""
    return -size % BLOCK + (BLOCK if has_spare_block and product in A2_A3 else 0)
