"""The program's streams and events, and the copies of pinned memory that are in flight on them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from asc_isa.faults import ERROR, WARNING, Code, Fault
from ascsim.recording.lines.templates import report_line
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.cut import Cut
from ascsim.recording.live.host.actions import HostAction, HostLine, PinnedRace, Remark
from interpreter.chip.streams import Streams, stream_name

_NO_STREAM = "-1"
_FIRST_HANDLES = {"stream": 0x5100_0000_0000, "event": 0x5200_0000_0000}  # they look like pointers, and are none


class _Handles:
    """Numbers the streams, or the events, from 1 in the order of their creation."""

    def __init__(self, kind: str, add: Callable[[HostAction], None]) -> None:
        self._kind = kind
        self._add = add
        self._numbers = {0: 0}  # by handle; null is the default stream
        self._destroyed: set[int] = set()

    def create(self) -> int:
        """Returns the new handle."""
        handle = _FIRST_HANDLES[self._kind] + 16 * len(self._numbers)
        self._numbers[handle] = len(self._numbers)
        return handle

    def number(self, site: int, handle: int) -> int:
        if handle in self._destroyed:
            self._report(site, f"this {self._kind} has been destroyed", "destroy it once, after its last use", ERROR)
        elif handle not in self._numbers:
            way_out = f"get one from `aclrtCreate{self._kind.title()}`"
            self._report(site, f"this {self._kind} was never created", way_out, WARNING)
        return self._numbers.setdefault(handle, len(self._numbers))

    def destroy(self, handle: int) -> None:
        self._destroyed.add(handle)

    def _report(self, site: int, message: str, way_out: str, severity: str) -> None:
        self._add(HostLine(site, report_line(Fault(Code.CONSTRAINT, message, help=way_out, severity=severity))))


class _PinnedCopy(NamedTuple):
    site: int
    stream: int
    is_download: bool


class HostStreams:
    """Handles the messages of runtime/streams.cpp and runtime/pinned.cpp.

    A replay finds the races in global memory. Host memory is not in the trace, so its races are found here.
    """

    def __init__(self, channel: Channel, add: Callable[[HostAction], None], remark: Callable[[Remark], None]) -> None:
        self._channel = channel
        self._add = add
        self._remark = remark
        self._streams, self._events = _Handles("stream", add), _Handles("event", add)
        self._waitable: set[int] = set()  # the handles of the events for which a wait has a meaning here
        self._clocks = Streams()
        self.have_overlapped = False  # some work began while another stream's was in flight
        self._ticks = count(1)
        self._copies: dict[int, _PinnedCopy] = {}  # by tick
        self._unfinished: dict[int, deque[int]] = {}  # the ticks of those, by stream
        self._reported: set[tuple[int, int]] = set()
        self.handlers: dict[str, Callable[..., None]] = {
            "create_stream": lambda site: channel.answer(self._streams.create()),
            "destroy_stream": self._destroy_stream,
            "create_event": self._create_event,
            "destroy_event": self._destroy_event,
            "record_event": self._record_event,
            "reset_event": self._reset_event,
            "wait_event": self._wait_event,
            "elapsed_time": self._elapsed_time,
            "sync_device": self._sync_device,
            "sync_stream": self._sync_stream,
            "sync_event": self._sync_event,
            "copy_pinned": self._copy_pinned,
            "use_pinned": self._use_pinned,
            "changed_pinned": self._changed_pinned,
        }

    @property
    def are_idle(self) -> bool:
        return not self._clocks.busy_streams()

    def enqueue(self, site: int, handle: str) -> int | None:
        """Notes a launch or a copy. Returns the number of its stream, or None if the host does it at once."""
        stream = None if handle == _NO_STREAM else self._streams.number(site, int(handle))
        self.have_overlapped |= any(busy != stream for busy in self._clocks.busy_streams())
        if stream is not None:
            self._clocks.enqueue(stream, next(self._ticks))
        return stream

    def _destroy_stream(self, site: str, handle: str) -> None:
        self._sync_stream(site, handle)
        self._streams.destroy(int(handle))

    def _create_event(self, site: str, is_waitable: str) -> None:
        handle = self._events.create()
        if is_waitable == "1":
            self._waitable.add(handle)
        self._channel.answer(handle)

    def _destroy_event(self, site: str, handle: str) -> None:
        self._events.number(int(site), int(handle))
        self._events.destroy(int(handle))
        self._channel.answer()

    def _order(self, site: int, directive: str, event_handle: str, stream_handle: str) -> tuple[int, int]:
        """Adds the line, and returns the numbers of its event and its stream."""
        event, stream = self._events.number(site, int(event_handle)), self._streams.number(site, int(stream_handle))
        self._add(HostLine(site, f".{directive} event={event} stream={stream}"))
        self._channel.answer()
        return event, stream

    def _record_event(self, site: str, event: str, stream: str) -> None:
        self._waitable.add(int(event))
        self._clocks.record(*self._order(int(site), "record", event, stream))

    def _reset_event(self, site: str, event: str) -> None:
        self._waitable.discard(int(event))
        self._channel.answer()

    def _wait_event(self, site: str, event: str, stream: str) -> None:
        if int(event) not in self._waitable:
            reason = "ascsim runs work in the order of its calls, and cannot wait for an event that is recorded later"
            raise Cut(f"{reason}; call `aclrtRecordEvent` first", int(site), Code.NOT_SIMULATED)
        self._clocks.wait(*self._order(int(site), "wait", event, stream))

    def _elapsed_time(self, site: str) -> None:
        self._remark(Remark(int(site), "there is no timing model, so `aclrtEventElapsedTime` gives 0"))
        self._channel.answer()

    def _sync_device(self, site: str) -> None:
        if not self.are_idle:
            self._add(HostLine(int(site), ".sync"))
        self._clocks.synchronize_device()
        self._answer_with_finished_copies()

    def _sync_stream(self, site: str, handle: str) -> None:
        stream = self._streams.number(int(site), int(handle))
        if stream in self._clocks.busy_streams():
            self._add(HostLine(int(site), f".sync stream={stream}"))
        self._clocks.synchronize_stream(stream)
        self._answer_with_finished_copies()

    def _sync_event(self, site: str, handle: str) -> None:
        event = self._events.number(int(site), int(handle))
        if not self.are_idle:
            self._add(HostLine(int(site), f".sync event={event}"))
        self._clocks.synchronize_event(event)
        self._answer_with_finished_copies()

    def _answer_with_finished_copies(self) -> None:
        finished = []
        for stream, ticks in list(self._unfinished.items()):
            while ticks and ticks[0] <= self._clocks.done_tick(stream, None):
                finished.append(ticks.popleft())
            if not ticks:
                del self._unfinished[stream]
        self._channel.answer(*finished)

    def _copy_pinned(self, site: str, is_download: str, handle: str) -> None:
        """The copy that the stream has just been given uses pinned memory. Its tick becomes its number."""
        stream = self._streams.number(int(site), int(handle))
        tick = self._clocks.done_tick(stream, stream)
        self._copies[tick] = _PinnedCopy(int(site), stream, is_download == "1")
        self._unfinished.setdefault(stream, deque()).append(tick)
        self._channel.answer(tick)

    def _use_pinned(self, site: str, tick: str, verb: str, handle: str) -> None:
        stream = None if handle == _NO_STREAM else self._streams.number(int(site), int(handle))
        copy = self._copies[int(tick)]
        is_race = self._clocks.done_tick(copy.stream, stream) < int(tick)
        if is_race:
            who = "the host" if stream is None else f"a copy on {stream_name(stream)}"
            self._report_race(int(site), f"{who} {verb} pinned memory while", copy)
        self._channel.answer(is_race)

    def _changed_pinned(self, site: str, tick: str) -> None:
        self._report_race(int(site), "before this call, the host changed pinned memory while", self._copies[int(tick)])
        self._channel.answer()

    def _report_race(self, site: int, beginning: str, copy: _PinnedCopy) -> None:
        if (site, copy.site) in self._reported:
            return
        self._reported.add((site, copy.site))
        stream = stream_name(copy.stream)
        message = f"{beginning} a copy on {stream} may still be {'writing' if copy.is_download else 'reading'} it"
        way_out = f"call `aclrtSynchronizeStream` on {stream} first"
        self._add(PinnedRace(site, Fault(Code.RACE, message, help=way_out), copy.site))
