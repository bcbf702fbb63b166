from __future__ import annotations

from collections.abc import Collection, Iterator

from asc_isa.families.sync.messages import POLL_FOR_MESSAGE, SEND_MESSAGE, WAIT_FOR_MESSAGE
from asc_isa.faults import Fault
from asc_isa.instruction import Call
from asc_isa.products import Pipe, Unit
from interpreter.chip.core import Core
from interpreter.chip.signals import Signal
from interpreter.meanings import meaning
from interpreter.meanings.sync.cores import Flag, Meeting
from interpreter.memory.clocks import Foreign
from interpreter.plans.call_context import CallContext
from interpreter.plans.effects import Action


class Channel(Flag):
    """A flag that cannot overflow."""

    def count_up(self, signal: Foreign, line: int) -> None:
        self.signals.append(signal)

    def leftovers(self) -> Iterator[tuple[int, Fault]]:
        return iter(())  # it stands for words in memory, which the next kernel clears

    def lacks_signals(self, fully_counted: Collection[Core]) -> bool:
        return not self.may_yet_come()  # a server's work follows from its messages, so counts say nothing

    def may_yet_come(self) -> bool:
        """A server that waits for work is not at fault while one of its clients is held up."""
        return self.core.position.unit is Unit.CUBE and super().may_yet_come()


def _channel(receiver: Core, number: int, sub_block: int) -> Channel:
    sender = f"vector core {sub_block} of its block" if receiver.position.unit is Unit.CUBE else "its cube core"
    fresh = Channel(receiver, f"a message from {sender}, on channel {number}")
    return receiver.signals.setdefault((Channel, number, sub_block), fresh)


def _sub_block(core: Core, call: Call) -> int:
    return call["sub_block"] if core.position.unit is Unit.CUBE else core.position.sub_block_idx


@meaning(SEND_MESSAGE)
def send(call: Call, context: CallContext) -> Signal:
    def bind(core: Core) -> Action:
        sub_block = _sub_block(core, call)
        if core.position.unit is Unit.CUBE:
            receivers = [each for each in core.partners(Unit.VECTOR) if each.position.sub_block_idx == sub_block]
        else:
            receivers = list(core.partners(Unit.CUBE))
        key = (Channel, core, call["channel"], sub_block)
        if key not in core.machine.signals:
            channels = [_channel(each, call["channel"], sub_block) for each in receivers]
            core.machine.signals[key] = Meeting([core], channels)
        return core.machine.signals[key].arriver(core.pipes[Pipe(call["pipe"])])

    return Signal(bind, sent_by=Pipe(call["pipe"]))


@meaning(WAIT_FOR_MESSAGE)
def wait(call: Call, context: CallContext) -> Signal:
    pipe = Pipe(call["pipe"])
    return Signal(
        lambda core: _channel(core, call["channel"], _sub_block(core, call)).waiter(core.pipes[pipe]), holds=pipe
    )


@meaning(POLL_FOR_MESSAGE)
def poll(call: Call, context: CallContext) -> Signal:
    def bind(core: Core) -> Action:
        channels, scalar = [_channel(core, call["channel"], sub_block) for sub_block in (0, 1)], core.pipes[Pipe.S]

        def is_blocked() -> bool:
            return not any(channel.signals for channel in channels)

        def hold(line: int, shift: int) -> bool:
            scalar.submit(is_blocked, line, core.machine.tick, channels[0])
            return bool(scalar.queue)  # gives the other cores their turn

        return hold

    return Signal(bind)
