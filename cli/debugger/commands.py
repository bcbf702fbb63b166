"""The commands of the debugger. A command's docstring is its help."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from asc_isa.faults import Code, Fault, did_you_mean
from ascsim.debugging.session import Hit, Session
from ascsim.debugging.stops import Breakpoint
from ascsim.rendering.findings import show_findings
from cli.debugger import views
from cli.log import show_entry
from cli.screen import Screen
from cli.values import show_printed
from cli.why import show_why
from interpreter.chip.core import Core

_MOST_LOGGED_STEPS = 100
_MOST_PRINTED = 20
_LISTED_AROUND = 5


class Quit(Exception):
    pass


class Command(NamedTuple):
    name: str
    operand: str  # as help shows it
    short: str
    run: Callable[[Debugger, str], None]

    @property
    def usage(self) -> str:
        return f"{self.name} {self.operand}".rstrip()

    @property
    def help(self) -> list[str]:
        return (inspect.getdoc(self.run) or "").split("\n")


COMMANDS: dict[str, Command] = {}


def _command(name: str, operand: str = "", short: str = "") -> Callable[[Callable[[Debugger, str], None]], None]:
    return lambda run: COMMANDS.update({name: Command(name, operand, short, run)})


def command_named(word: str) -> Command:
    """Finds a command by its name, its short name, or the start of just one name."""
    exact = [each for each in COMMANDS.values() if word in (each.name, each.short)]
    begun = exact or [each for each in COMMANDS.values() if each.name.startswith(word)]
    if len(begun) != 1:
        way_out = " or ".join(f"`{each.name}`" for each in begun) or did_you_mean(word, COMMANDS) or "try `help`"
        raise Fault(Code.SYNTAX, f"`{word}` is {'ambiguous' if begun else 'no command'}", help=way_out)
    return begun[0]


class Debugger:
    def __init__(self, session: Session, screen: Screen) -> None:
        self.session = session
        self.source = session.machine.program.source
        self.listed_to = 0  # the line that the latest `list` ended with, until the run moves
        self.screen = screen

    @property
    def core(self) -> Core:
        if self.session.core is None:
            raise Fault(Code.CONSTRAINT, "no core has run")
        return self.session.core

    def obey(self, text: str) -> None:
        word, *rest = text.split(maxsplit=1)
        command, operand = command_named(word), "".join(rest)
        is_required = command.operand[:1].isalpha()
        if (operand and not command.operand) or (is_required and not operand):
            problem = f"needs a {command.operand}" if is_required else "takes nothing after it"
            raise Fault(Code.SYNTAX, f"`{command.name}` {problem}", help=f"see `help {command.name}`")
        command.run(self, operand)

    @contextmanager
    def moving(self, is_forward: bool) -> Iterator[list[Hit]]:
        """Afterwards, even if the move is interrupted, shows what it met and where it ended."""
        session = self.session
        hits: list[Hit] = []
        start, printed = session.history.step, len(session.machine.printed)
        if session.machine.has_ended if is_forward else start == 0:
            way_out = "`back` or `reverse-continue` goes back" if is_forward else "`step` or `continue` goes on"
            raise Fault(Code.RANGE, f"this is the {'end' if is_forward else 'start'} of the run", help=way_out)
        self.listed_to = 0
        try:
            yield hits
        finally:
            new = session.machine.printed[printed:] if is_forward else []
            if len(new) > _MOST_PRINTED:
                self.screen.line(f"{len(new) - _MOST_PRINTED:,} earlier `.print` results are left out")
            for each in new[-_MOST_PRINTED:]:
                show_printed(self.screen, each)
            show_findings(self.screen, session.findings(start if is_forward else session.history.step - 1))
            for hit in hits:
                views.show_hit(self.screen, hit)
            views.show_place_in_run(self.screen, session)


def _number(text: str, what: str, default: int = 1) -> int:
    if text and not (text.isdecimal() and len(text) < 16 and int(text)):
        raise Fault(Code.SYNTAX, f"`{text}` is no {what}", help="give a whole number from 1 up")
    return int(text) if text else default


@_command("step", "[N]", "s")
def _step(debugger: Debugger, text: str) -> None:
    """Run one line, or N, and show what each changed.
    Cores take their turns as in a plain run. It stops early at a finding, and shows no changes for N above 100."""
    count = _number(text, "number of steps")
    write = partial(show_entry, debugger.screen, debugger.source) if count <= _MOST_LOGGED_STEPS else None
    with debugger.moving(is_forward=True):
        debugger.session.step(count, write)


@_command("back", "[N]", "bk")
def _back(debugger: Debugger, text: str) -> None:
    """Take back one line, or N."""
    count = _number(text, "number of steps")
    with debugger.moving(is_forward=False):
        debugger.session.back(count)


@_command("continue", short="c")
def _continue(debugger: Debugger, text: str) -> None:
    """Run to the next breakpoint, change of a watched place or finding.
    Ctrl-C pauses it."""
    with debugger.moving(is_forward=True) as hits:
        hits += debugger.session.resume()


@_command("reverse-continue", short="rc")
def _reverse(debugger: Debugger, text: str) -> None:
    """Go back to the previous breakpoint, change of a watched place or finding.
    For a watched place it stops before the line that changed it."""
    with debugger.moving(is_forward=False) as hits:
        hits += debugger.session.reverse()


@_command("break", "[WHERE]", "b")
def _break(debugger: Debugger, text: str) -> None:
    """Stop before a line: `break 14`, `break add.asc:41` or `break asc_add`.
    Alone, it lists the breakpoints and watchpoints."""
    session = debugger.session
    numbers = [session.add(Breakpoint(session.machine.program, text))] if text else list(session.points)
    for number in numbers:
        views.show_hit(debugger.screen, Hit(number, session.points[number]))
    if not numbers:
        debugger.screen.line("no breakpoints or watchpoints")


@_command("watch", "PLACE", "w")
def _watch(debugger: Debugger, text: str) -> None:
    """Stop when a place changes, as in `watch z[5]`.
    Becoming defined or undefined is a change; being written with the same value is not."""
    point = debugger.session.watchpoint(text)
    views.show_hit(debugger.screen, Hit(debugger.session.add(point), point))


@_command("delete", "[N]", "d")
def _delete(debugger: Debugger, text: str) -> None:
    """Remove a breakpoint or watchpoint, or all."""
    points = debugger.session.points
    if not text:
        points.clear()
    elif not points.pop(_number(text, "number of a breakpoint"), None):
        raise Fault(Code.RANGE, f"there is no breakpoint or watchpoint {text}", help="`break` lists them")


@_command("print", "PLACE", "p")
def _print(debugger: Debugger, text: str) -> None:
    """Show a buffer, tile, register or variable: `print z[0:8]`, `print (int32_t*)xl`.
    `?` is an undefined element. Calls that are queued behind a wait have not run yet: see `pipes`."""
    show_printed(debugger.screen, debugger.session.look(text))


@_command("why", "PLACE")
def _why(debugger: Debugger, text: str) -> None:
    """Show the lines that produced an element, back to the inputs: `why z[5]`.
    Under each value stands the line that wrote it, and under that the values that the line read for it."""
    link = debugger.session.why(text)
    show_why(debugger.screen, debugger.source, link)


@_command("list", "[LINE]", "l")
def _list(debugger: Debugger, text: str) -> None:
    """Show the trace around the next line, or around LINE.
    Given again, it shows the lines that follow."""
    machine, core, count = debugger.session.machine, debugger.session.core, debugger.source.line_count
    here = (core and views.next_line(core)) or (count if machine.has_ended else machine.line)
    line = _number(text, "line", debugger.listed_to + _LISTED_AROUND + 1 if debugger.listed_to else here)
    if line - _LISTED_AROUND > count:
        raise Fault(Code.RANGE, f"the trace ends with line {count:,}", help="give a line, as in `list 1`")
    debugger.listed_to = line + _LISTED_AROUND
    views.show_lines(debugger.screen, debugger.session, line - _LISTED_AROUND, debugger.listed_to)


@_command("core", "[CORE]")
def _core(debugger: Debugger, text: str) -> None:
    """List the cores, or look at one: `core 3`, `core cube 0`.
    The choice holds for print, watch, why, list, pipes and regs, until the run moves."""
    session = debugger.session
    if text:
        words = set(text.lower().split())
        matching = [core for core in session.cores if words <= {*str(core.position).split(), str(core.position.number)}]
        if len(matching) != 1:
            way_out = "name its kind too, as in `core cube 0`" if matching else "`core` lists them"
            raise Fault(Code.UNKNOWN_NAME, f"`{text}` is not one core of this launch", help=way_out)
        session.chosen, debugger.listed_to = matching[0].program, 0
    views.show_cores(debugger.screen, session)


@_command("pipes")
def _pipes(debugger: Debugger, text: str) -> None:
    """Show which pipes of the core wait, for what, and which events are set."""
    views.show_pipes(debugger.screen, debugger.core)


@_command("regs")
def _regs(debugger: Debugger, text: str) -> None:
    """Show the core's variables, registers and configuration."""
    views.show_registers(debugger.screen, debugger.core)


@_command("where")
def _where(debugger: Debugger, text: str) -> None:
    """Show the step, the passes of the loops and the next line."""
    views.show_place_in_run(debugger.screen, debugger.session)


@_command("help", "[COMMAND]", "h")
def _help(debugger: Debugger, text: str) -> None:
    """List the commands, or explain one."""
    screen = debugger.screen
    if text:
        command = command_named(text)
        screen.line((command.usage, "bold"))
        for line in command.help:
            screen.line("  ", line)
    else:
        screen.table([["command", "", ""], *([each.usage, each.short, each.help[0]] for each in COMMANDS.values())])
        screen.line("On a terminal, Tab completes, and an empty line repeats a move or a `list`.")


@_command("quit", short="q")
def _quit(debugger: Debugger, text: str) -> None:
    """Leave; so does the end of the input."""
    raise Quit
