"""Shows where a session stands: the line, the cores, their pipes and their registers."""

from __future__ import annotations

from asc_isa.products import Space
from ascsim.debugging.elements import held_by
from ascsim.debugging.session import Hit, Session
from ascsim.debugging.stops import Breakpoint
from ascsim.debugging.variables import named_slots
from ascsim.rendering.findings import tally
from ascsim.rendering.sheet import counted
from cli.log import held_text, line_pieces, value_text, what_pieces
from cli.screen import Screen
from interpreter.chip.core import Core
from interpreter.memory.access import Access
from interpreter.plans import regions


def next_line(core: Core) -> int:
    """Returns the line that the core issues next, or 0 if it has issued all."""
    for frame in reversed(core.frames):
        if frame.at < len(frame.body.lines):
            return frame.body.lines[frame.at]
        if frame.loop and frame.number + 1 < len(frame.counters):
            return frame.body.lines[0]
    return 0


def _passes(core: Core) -> list[str]:
    return [
        f"pass {frame.number + 1:,} of {len(frame.counters):,} of line {outer.body.lines[outer.at - 1]}"
        for outer, frame in zip(core.frames, core.frames[1:])
        if frame.loop
    ]


def show_place_in_run(screen: Screen, session: Session) -> None:
    machine, core, step = session.machine, session.machine.paused_core, f"step {session.history.step:,}"
    if core is None:
        ending = "an error has stopped the run" if machine.stopped else "the run has ended"
        screen.line((f"{step}: {ending}", "bold"), f"; {tally(machine.report.findings) or 'no findings'}")
        return
    launches = machine.program.launches
    launch = launches[machine.launch_index]
    where = ["host" if launch.is_host else f"launch {launch.name}" if launch.name else ""]
    screen.line((", ".join(filter(None, [step, *where, *_passes(core)])), "dim"))
    screen.line(("-> ", "bold green"), *line_pieces(machine.program.source, machine.line, core.position))


def show_hit(screen: Screen, hit: Hit) -> None:
    kind = "breakpoint" if isinstance(hit.point, Breakpoint) else "watchpoint"
    screen.line((f"{kind} {hit.number}", "bold"), f": {hit.point.description}")
    if hit.change:
        old, new = hit.change
        screen.line(f"  the step of line {hit.line} makes ", *what_pieces(new), f"; before it: {held_text(old)}")


def show_lines(screen: Screen, session: Session, first: int, last: int) -> None:
    source, core = session.machine.program.source, session.core
    here = next_line(core) if core and not session.machine.has_ended else 0
    breaks = [point for point in session.points.values() if isinstance(point, Breakpoint)]
    for line in range(max(1, first), min(last, source.line_count) + 1):
        mark = "*" if any(line in point.lines for point in breaks) else " "
        arrow, number = "->" if line == here else "  ", f"{line:>{len(str(last))}} | "
        screen.line((mark, "bold red"), (arrow, "bold green"), (number, "bold blue"), source.line(line)[:200])


def show_cores(screen: Screen, session: Session) -> None:
    rows = [["", "core", "next line", "state"]]
    for core in session.cores:
        line, waits = next_line(core), core.scalar.queue
        blocked = [str(pipe.pipe) for pipe in core.pipes.values() if pipe.queue]
        state = f"stalled on line {waits[0].line}" if waits else f"{', '.join(blocked)} blocked" if blocked else ""
        state = ", ".join(filter(None, [state, *_passes(core)])) or ("" if line else "done")
        rows.append(["*" if core is session.core else "", str(core.position), str(line or "-"), state])
    screen.table(rows)


def show_pipes(screen: Screen, core: Core) -> None:
    rows = [["pipe", "state"]]
    for pipe in core.pipes.values():
        state = "ready"
        if pipe.queue:
            _, line, _, awaited = pipe.queue[0]
            behind = list(dict.fromkeys(str(queued.line) for queued in list(pipe.queue)[1:] if queued.line))
            state = f"waits on line {line} for {awaited.describe() if awaited else 'the other pipes'}"
            if behind:
                state += f"; queued behind it: {'lines' if len(behind) > 1 else 'line'} {', '.join(behind[:8])}"
            if len(behind) > 8:
                state += ", ..."
        rows.append([str(pipe.pipe), state])
    screen.table(rows)
    for signal in core.signals.values():
        lines = [line for line, _ in signal.leftovers()]
        if lines and hasattr(signal, "describe"):
            screen.line(f"{signal.describe()}: set on line {lines[0]}, and still outstanding")
        elif not lines and (count := len(getattr(signal, "signals", ()))):
            screen.line(f"{signal.describe()}: {counted(count, 'signal')} outstanding")


def show_registers(screen: Screen, core: Core) -> None:
    rows = [[name, value_text(core.slots[slot])] for name, slot in named_slots(core.program) if slot < len(core.slots)]
    for buffer, memory in core.memories.items():
        if not isinstance(buffer, Space):
            access = Access(regions.register(buffer.pointer), memory)
            held = held_by(access, access.base, core, core.machine.checks)
            rows.append([buffer.name, "undefined" if held.missing.all() else held_text(held.elements())])
    rows += [[each.name, value_text(value)] for each, value in core.settings.items() if value != each.initial]
    if rows:
        screen.table([["name", "value"], *rows])
    else:
        screen.line("no variable, register or configuration has been set")
