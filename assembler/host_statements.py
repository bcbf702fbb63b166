"""What the host does between launches: copies, frees, and the ordering of its streams."""

from __future__ import annotations

from collections.abc import Iterable

from assembler.program import HostStatement
from assembler.values.data import Data
from assembler.values.expr import Expr
from assembler.values.places import Place


class Transfer(HostStatement):
    """Touches global memory: in its turn on a stream, or at once if it has none."""

    def __init__(self, place: Place, stream: Expr) -> None:
        super().__init__(stream)
        self.place = place

    def exprs(self) -> Iterable[Expr]:
        return self.place.selection, self.stream


class Read(Transfer):
    """A copy to the host."""


class Free(Transfer):
    """The place is the whole buffer."""


class Set(Transfer):
    """A copy from the host."""

    def __init__(self, place: Place, data: Data, stream: Expr) -> None:
        super().__init__(place, stream)
        self.data = data

    def exprs(self) -> Iterable[Expr]:
        return *super().exprs(), self.data.arguments


class Copy(Transfer):
    """A copy within global memory, from `source` to `place`."""

    def __init__(self, place: Place, source: Place, stream: Expr) -> None:
        super().__init__(place, stream)
        self.source = source

    def exprs(self) -> Iterable[Expr]:
        return *super().exprs(), self.source.selection


class Ordering(HostStatement):
    def __init__(self, stream: Expr, event: Expr) -> None:
        super().__init__(stream)
        self.event = event

    def exprs(self) -> Iterable[Expr]:
        return self.stream, self.event


class RecordEvent(Ordering):
    """The event stands for all that the stream has been given so far."""


class WaitEvent(Ordering):
    """What the stream is given later waits for the event."""


class Synchronize(Ordering):
    """The host waits for the stream, for the event, or with neither for the whole device."""
