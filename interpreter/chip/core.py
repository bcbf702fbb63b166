"""One core: its memories, slots and settings, its pipes, and its place in its program."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from asc_isa.faults import Code, Fault
from asc_isa.products import UNSHARED_SSBUFFER, Pipe, Product, Space, Unit, memory_spec
from asc_isa.values import Buffer, Pointer
from assembler.program import CoreProgram, Loop, Position, StatementList, Target
from assembler.values.expr import Slots
from interpreter.memory import clocks
from interpreter.memory.clocks import FOREIGN, PIPE_INDEX, SCALAR, Clock
from interpreter.memory.memory import Memory
from interpreter.plans.call_context import Setting

if TYPE_CHECKING:
    from interpreter.chip.state import MachineState


class Awaited(Protocol):
    """What a pipe can wait for, as a deadlock explains it."""

    def describe(self) -> str: ...

    def last_signal(self) -> int:
        """Returns the line that last signalled it, or 0."""

    def may_yet_come(self) -> bool:
        """Whether a signal is on its way, held up only by another wait."""


class Queued(NamedTuple):
    attempt: Callable[[], Any]  # runs it; a wait returns True instead while it cannot
    line: int
    issued: int
    awaited: Awaited | None


class PipeState:
    """One pipe of a core. A call runs when it is issued, and is queued only behind a wait that blocks its pipe."""

    def __init__(self, core: Core, pipe: Pipe) -> None:
        self.core = core
        self.pipe = pipe
        self.index = PIPE_INDEX[pipe]
        self.id = clocks.PipeId(core.index, self.index)
        self.clock: Clock = clocks.at_tick(0)
        self.queue: deque[Queued] = deque()
        self.flagged = 0  # on PIPE_M and PIPE_FIX: the tick up to which unit flags say that the other is done with L0C

    def submit(self, attempt: Callable[[], Any], line: int, issued: int, awaited: Awaited | None = None) -> None:
        """Runs `attempt` at once if it can, and else queues it."""
        if self.queue or attempt():
            if not self.queue:
                self.core.blocked += 1
            self.queue.append(Queued(attempt, line, issued, awaited))

    def drain(self) -> bool:
        """Runs what it can of the queue. Returns whether that was anything."""
        queue, length = self.queue, len(self.queue)
        while queue and not queue[0].attempt():
            queue.popleft()
            if not queue:
                self.core.blocked -= 1
        return len(queue) < length

    def learn(self, clock: Clock) -> None:
        """Takes a later clock. What the scalar unit has waited for, every call that it issues afterwards has too."""
        core, before, self.clock = self.core, self.clock, clock
        if clock[FOREIGN]:
            core.has_foreign_ticks = True
        if self.index != SCALAR:
            return
        last, joined = before, clock  # pipes often share one clock, and can then share the next
        for pipe in core.issued_to:
            if pipe.queue:
                pipe.submit(pipe._follower(clock), 0, core.machine.tick)
            elif pipe.clock is before:
                pipe.clock = clock
            else:
                if pipe.clock is not last:
                    last, joined = pipe.clock, clocks.join(pipe.clock, clock, SCALAR, 0)
                pipe.clock = joined

    def _follower(self, clock: Clock) -> Callable[[], None]:
        def follow() -> None:
            self.clock = clocks.join(self.clock, clock, SCALAR, 0)

        return follow

    def barrier(self) -> None:
        """Orders the pipe's later calls behind its earlier ones."""
        clock = self.clock = self.clock.copy()
        clock[self.index] = self.core.machine.tick

    def issue_barrier(self, line: int, shift: int) -> None:
        if self.queue:
            self.submit(self.barrier, line, self.core.machine.tick)
        else:
            self.barrier()


class Frame:
    """A statement list that is being run, and the next statement in it."""

    __slots__ = ("at", "body", "counters", "loop", "number")

    def __init__(self, body: StatementList, loop: Loop | None = None, counters: range = range(0)) -> None:
        self.body = body
        self.at = 0
        self.loop = loop
        self.counters = counters
        self.number = 0  # of the pass

    def start_pass(self, number: int, slots: Slots) -> None:
        slot = self.loop.slot  # type: ignore[union-attr]
        self.at = 0
        self.number = slots[slot + 1] = number
        slots[slot] = self.counters[number]


class Core:
    def __init__(self, machine: MachineState, index: int, program: CoreProgram, slots: Slots) -> None:
        self.machine = machine
        self.index = index
        self.program = program
        self._launch_cores = machine.cores if program.position.unit else []  # the machine drops them after the launch
        self.slots = slots
        program.position.put_into(slots)
        self.frames = [Frame(program.body)]
        self.fills_done = 0
        self.pipes = {pipe: PipeState(self, pipe) for pipe in Pipe}
        self.scalar = self.pipes[Pipe.S]
        self.issued_to = [pipe for pipe in self.pipes.values() if pipe is not self.scalar]
        self.has_foreign_ticks = False  # some pipe has waited for another core
        self.blocked = 0  # how many pipes have a queue
        self.settings: dict[Setting[Any], Any] = {}
        self.set_on: dict[Setting[Any], int] = {}  # the line that left a setting at a value that can be stale
        self.memories: dict[Space | Buffer, Memory] = {}  # made when first used; a register goes by its buffer
        self.signals: dict[Any, Any] = {}  # events, flags, locks and the like; each has `leftovers()`
        self.has_set: set[Setting[Any]] = set()  # kept only in a pedantic run
        self.cached_lines: dict[int, Any] = {}  # see `interpreter.checks.data_cache`
        self.dirty_lines: dict[int, Any] = {}
        self.observers: list[Any] = []  # those that wait for queued calls; see `interpreter.observe.directives`
        self.batches: dict[Any, Any] = {}  # by loop; only a cache
        self.actions: dict[Any, Any] = {}  # by statement; only a cache

    @property
    def position(self) -> Position:
        return self.program.position

    @property
    def has_issued_all(self) -> bool:
        return len(self.frames) == 1 and self.frames[0].at == len(self.program.body.statements)

    def partners(self, unit: Unit) -> list[Core]:
        """Returns the cores of this kind with the same `block_idx`. A core of both kinds is its own partner."""
        if self.position.unit is None:
            return [self]
        block = self.position.block_idx
        return [c for c in self._launch_cores if c.position.unit is unit and c.position.block_idx == block]

    def memory_of(self, pointer: Pointer, sub_block: int = 0) -> Memory:
        space = pointer.space
        if space is Space.GM:
            return self.machine.gm.of(pointer)
        if space is Space.SSBUF or self.position.unit in (None, space.unit):
            return self.own_memory(pointer)
        assert space.unit is not None
        for partner in self.partners(space.unit):
            if partner.position.sub_block_idx == sub_block:
                return partner.own_memory(pointer)
        way_out = "launch both kinds: cube core i is paired with vector cores 2i and 2i + 1"
        message = f"{self.position} has no {space}, and no {space.unit} core is paired with it"
        raise Fault(Code.CONSTRAINT, message, operand=pointer.operand, help=way_out)

    def own_memory(self, pointer: Pointer) -> Memory:
        space, register = pointer.space, pointer.buffer if pointer.space is Space.REGISTER else None
        if space is Space.SSBUF and self.position.unit is Unit.VECTOR and (cubes := self.partners(Unit.CUBE)):
            return cubes[0].own_memory(pointer)  # a block's cube core holds it for all three
        memory = self.memories.get(register or space)
        if memory is None:
            size = register.size if register else memory_spec(self.machine.product, space).size
            if space is Space.SSBUF and not (self.partners(Unit.CUBE) and self.partners(Unit.VECTOR)):
                size = UNSHARED_SSBUFFER
            has_path = self.machine.product is Product.A950 and not register  # between a block's cores
            is_shared = has_path and any(core.position.unit is not self.position.unit for core in self.machine.cores)
            memory = Memory(space, size, self.machine.checks, is_shared=is_shared)
            self.memories[register or space] = memory
            memory.buffers = self.program.buffers if self.machine.guards_neighbours else []
        return memory

    def owns(self, memory: Memory) -> bool:
        if memory.space is Space.SSBUF:
            return False  # another core may poll for any store to it
        return memory.space is Space.REGISTER or self.memories.get(memory.space) is memory

    def setting(self, setting: Setting[Any]) -> Any:
        return self.settings.setdefault(setting, setting.initial)

    def assign(self, target: Target, value: Any) -> None:
        self.slots[target.slot] = target.convert(value)

    def drain(self) -> bool:
        """Runs queued calls until every pipe is empty or blocked. Returns whether any ran."""
        progressed = False
        while self.blocked and any([pipe.drain() for pipe in self.pipes.values() if pipe.queue]):  # noqa: C419
            progressed = True
            self.observers = [observer for observer in self.observers if not observer.finish()]
        return progressed

    def barrier_all(self, line: int, shift: int = 0) -> bool:
        """Orders every later call of the core behind every earlier one. Returns whether the core must wait."""
        if self.blocked:
            self.scalar.submit(
                lambda: self.blocked > bool(self.scalar.queue) or self.join_clocks(), line, self.machine.tick
            )
            return True
        return self.join_clocks()

    def join_clocks(self) -> bool:
        """Tells every pipe that all are done. Returns False, as an attempt that has run does."""
        foreign = self.scalar.clock[FOREIGN]
        if self.has_foreign_ticks:
            for pipe in self.issued_to:
                foreign = clocks.merge(foreign, pipe.clock[FOREIGN])
        a, b, c, d, e, f = self.issued_to  # unrolled, since every `_sync` form comes here
        tick = self.machine.tick
        clock = [tick, tick, tick, tick, tick, tick, tick, foreign]
        self.scalar.clock = a.clock = b.clock = c.clock = d.clock = e.clock = f.clock = clock
        return False
