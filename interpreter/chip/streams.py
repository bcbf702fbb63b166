"""Which of the work on the device's streams is known to be done, and by whom."""

from __future__ import annotations

from collections.abc import Collection

from asc_isa.values import Buffer

StreamClock = dict[int, int]  # by stream: the tick up to which its tasks are done


class Streams:
    """Vector clocks over the host's streams. The host's own work has the stream None, and is done at once.

    All work is issued by the host, and so follows what the host has waited for. A stream's clock holds only the rest.
    """

    def __init__(self) -> None:
        self.freed: dict[Buffer, int] = {}  # with the line that freed each
        self.foreseen_until = 0  # see `interpreter.checks.streams`: the launches below this index were looked at
        self.is_overlapped = False  # and whether other work may start before those are done
        self._host: StreamClock = {}
        self._in_flight: dict[int, StreamClock] = {}  # the streams that the host has not waited for since
        self._events: dict[int, StreamClock] = {}

    def busy_streams(self) -> Collection[int]:
        """Returns those that may have work that the host has not waited for."""
        return self._in_flight.keys()

    def done_tick(self, stream: int, seen_from: int | None) -> int:
        """Returns the tick up to which the tasks of `stream` precede the next task of `seen_from`."""
        waited_for = self._in_flight.get(seen_from, {}) if seen_from is not None else {}
        return max(self._host.get(stream, 0), waited_for.get(stream, 0))

    def enqueue(self, stream: int, tick: int) -> None:
        self._in_flight.setdefault(stream, {})[stream] = tick

    def record(self, event: int, stream: int) -> None:
        clock = self._in_flight.get(stream, {})
        self._events[event] = {other: tick for other, tick in clock.items() if tick > self._host.get(other, 0)}

    def wait(self, event: int, stream: int) -> None:
        """An event that was never recorded holds nothing back."""
        _join(self._in_flight.setdefault(stream, {}), self._events.get(event, {}))

    def synchronize_event(self, event: int) -> None:
        _join(self._host, self._events.get(event, {}))

    def synchronize_stream(self, stream: int) -> None:
        _join(self._host, self._in_flight.pop(stream, {}))

    def synchronize_device(self) -> None:
        for stream in list(self._in_flight):
            self.synchronize_stream(stream)


def stream_name(stream: int | None) -> str:
    return "the default stream" if stream == 0 else f"stream {stream}"


def _join(clock: StreamClock, other: StreamClock) -> None:
    for stream, tick in other.items():
        clock[stream] = max(tick, clock.get(stream, 0))
