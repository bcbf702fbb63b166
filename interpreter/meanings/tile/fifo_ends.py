"""One core's end of a fifo: which slot is next, and the cross-core flags that guard the slots."""

from __future__ import annotations

from math import lcm
from typing import NamedTuple

from asc_isa.families.tile.fifo import RIGHT_END
from asc_isa.faults import disputed
from asc_isa.fifos import Fifo
from asc_isa.instruction import Call
from asc_isa.products import Pipe, Product, Unit
from interpreter.chip.signals import Effect
from interpreter.meanings.sync.cores import FlagScope, arrival, flag_wait, in_scope, within_block
from interpreter.meanings.sync.pipes import handshake
from interpreter.plans.call_context import CallContext, Setting

_SECOND_VECTOR_CORE = 16  # what the 950's cube core adds to an id


class _Progress(NamedTuple):
    fifo: Fifo | None = None
    pushed: int = 0
    popped: int = 0


_PROGRESS = tuple(Setting(f"fifo on flag {flag}", _Progress()) for flag in range(15))


class FifoEnd:
    """Collects the effects of one call, in `effects`."""

    def __init__(self, call: Call, context: CallContext, produces: bool) -> None:
        self.fifo: Fifo = call["pipe"]
        self.context, self.is_950 = context, call.product is Product.A950
        self.split: str = call.get("Split", "TILE_NO_SPLIT")
        self.is_cube = context.position.unit is Unit.CUBE
        self.to_cube = self.is_cube != produces
        self.offset: int = call.get("offset", 0)  # into the slot
        self._waits, self._signals = call.get("waits", True), call.get("signals", True)
        self.effects: list[Effect] = []
        if context.position.unit is None:
            raise RIGHT_END.broken("pipe", "this trace has one core", "use `.core cube 0` and `.core vector 0..2`")
        if self.fifo.dir == ("DIR_C2V" if self.to_cube else "DIR_V2C"):
            raise RIGHT_END.broken("pipe", f"found {self.fifo.dir}, on {context.position}")
        self._progress = context.get(_PROGRESS[self.fifo.flag])
        if self._progress.fifo != self.fifo:
            self._replace_earlier()
        if (index := call.get("index")) is not None:
            count = self._wrapped(index)
            self._save(self._progress._replace(pushed=count) if produces else self._progress._replace(popped=count))

    def _replace_earlier(self) -> None:
        """On A2 and A3, a TPipe's destructor takes the signals that are left over."""
        earlier = self._progress.fifo
        if earlier and not self.is_950:
            free_flag = earlier.flag + (3 if earlier.is_two_way and not self.is_cube else 1)
            for _ in range(earlier.unclaimed_signals(self._progress.pushed)):
                self._wait(self._producing_pipe, free_flag)
        self._save(_Progress(self.fifo))

    def _save(self, progress: _Progress) -> None:
        self._progress = progress
        self.context.set(_PROGRESS[self.fifo.flag], progress)

    def _wrapped(self, count: int) -> int:
        """Counts wrap once nothing can tell, so that a long loop needs only a few different calls."""
        cycle = lcm(self.fifo.slots, self.fifo.local_slots, self.fifo.period)
        return count if count < cycle else cycle + count % cycle

    @property
    def _full_flag(self) -> int:
        """Returns the flag which says that a slot is full. The flag after it says that slots are free."""
        return self.fifo.flag + (2 if self.fifo.is_two_way and self.to_cube else 0)

    def _ids(self, flag: int) -> tuple[int, ...]:
        return (flag, flag + _SECOND_VECTOR_CORE) if self.is_cube and self.split != "TILE_NO_SPLIT" else (flag,)

    def _signal(self, pipe: Pipe, flag: int) -> None:
        routes = map(within_block, self._ids(flag)) if self.is_950 else [in_scope(FlagScope.BLOCK, f"flag {flag}")]
        self.effects += [arrival(pipe, route) for route in routes]

    def _wait(self, pipe: Pipe, flag: int) -> None:
        if self.is_950:
            self.effects += [flag_wait(pipe, f"sync id {number}") for number in self._ids(flag)]
        else:  # the scalar unit waits, and so holds back the rest of this call too
            self.effects += [flag_wait(Pipe.S, f"flag {flag}"), *handshake(Pipe.S, pipe)]

    @property
    def _producing_pipe(self) -> Pipe:
        return Pipe.FIX if self.is_cube else Pipe.MTE3

    @property
    def _reading_pipe(self) -> Pipe:
        return Pipe.MTE1 if self.is_cube else Pipe.V

    def allocate(self) -> int:
        """Returns how many pushes came before."""
        index = self._progress.pushed
        if self._waits and self.fifo.waits_before(index):
            self._wait(self._producing_pipe, self._full_flag + 1)
            if self.is_950:
                message = (
                    "we wait here for a free slot, as PTO's pages say; the 950's TPipe starts with spare signals, "
                    "which can let its producer overwrite a slot that has not been read"
                )
                self.context.report(disputed(message, operand="pipe"))
        self._save(self._progress._replace(pushed=self._wrapped(index + 1)))
        return index

    def publish(self) -> None:
        if self._signals:
            self._signal(self._producing_pipe, self._full_flag)

    def take(self) -> int:
        """Returns how many pops came before."""
        if self._waits:
            self._wait(Pipe.MTE2 if self.fifo.ring else self._reading_pipe, self._full_flag)
        index = self._progress.popped
        self._save(self._progress._replace(popped=self._wrapped(index + 1)))
        return index

    def free(self) -> None:
        if self._signals and not self._progress.popped % self.fifo.period:
            after_load = not self.is_950 or (self.fifo.ring and not self.is_cube)
            self._signal(Pipe.MTE2 if after_load else self._reading_pipe, self._full_flag + 1)
