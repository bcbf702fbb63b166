"""Reads the debugger's commands from a terminal or a script. A command that fails does not end the session."""

from __future__ import annotations

import contextlib
import signal
import sys
from collections.abc import Iterator

import numpy as np

from asc_isa.faults import ERROR, Fault
from ascsim.debugging.session import Session
from ascsim.debugging.stops import instruction_names
from ascsim.rendering.findings import STYLES, show_findings
from assembler.support.progress import end_progress
from cli.debugger import views
from cli.debugger.commands import COMMANDS, Debugger, Quit, command_named
from cli.screen import FOUND_ERROR, OK, UNUSABLE, Screen
from interpreter.history.history import History
from interpreter.run.scheduler import Machine

PROMPT = "(ascsim) "
_REPEATED = ("step", "back", "continue", "reverse-continue", "list")


def completions(session: Session, before: str, word: str) -> list[str]:
    """Returns the completions of `word`, which follows the text `before`."""
    try:
        operand = command_named(before.split()[0]).operand.strip("[]") if before.strip() else "COMMAND"
    except Fault:
        return []
    names: list[str] = []
    if operand == "COMMAND":
        names = list(COMMANDS)
    elif operand == "PLACE" and session.core:
        names = list(session.core.program.scope.names())
    elif operand == "WHERE":
        names = [name for own in instruction_names(session.machine.program).values() for name in own]
    elif operand == "CORE":
        names = [str(core.position.unit) for core in session.cores if core.position.unit]
    return sorted({name for name in names if name.startswith(word)})


def _edit_lines(session: Session) -> None:
    """Turns on command history and completion, where Python has readline."""
    try:
        import readline
    except ImportError:
        return
    matches: list[str] = []

    def complete(word: str, number: int) -> str | None:
        if not number:
            matches[:] = completions(session, readline.get_line_buffer()[: readline.get_begidx()], word)
        return matches[number] if number < len(matches) else None

    readline.set_completer(complete)
    readline.set_completer_delims(" \t()[]*+:,&")
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")


def _typed() -> Iterator[str]:
    repeat = ""
    while True:
        try:
            text = input(PROMPT).strip() or repeat
        except KeyboardInterrupt:
            print()
            continue
        except EOFError:
            return print()
        repeat = ""
        with contextlib.suppress(Fault):
            name = command_named(text.split()[0]).name if text else ""
            repeat = "" if name not in _REPEATED else name if name == "list" else text
        yield text


def _scripted(screen: Screen) -> Iterator[str]:
    """Yields the commands from standard input, and echoes each so that the output reads as on a terminal."""
    while line := sys.stdin.readline():
        if text := line.partition("#")[0].strip():
            screen.line((PROMPT, "dim"), text)
            yield text


@contextlib.contextmanager
def _pausable(history: History) -> Iterator[None]:
    """Lets Ctrl-C take effect only between slices, where the machine's state is whole."""
    pressed: list[int] = []

    def between() -> None:
        if pressed:
            raise KeyboardInterrupt

    history.between = between
    end_progress()  # the time at the prompt was no work
    usual = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        end_progress()


def run_prompt(machine: Machine) -> int:
    """Returns the exit status: for a script, 2 if a command was refused, or 1 if the run met an error."""
    screen, is_typed = Screen(), sys.stdin.isatty()
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    assembled = machine.report.findings
    session = Session(History(machine))
    debugger, was_refused = Debugger(session, screen), False
    show_findings(screen, assembled + session.findings())
    if is_typed:
        _edit_lines(session)
        screen.line(f"{machine.program.source.name} on {machine.product}; `help` lists the commands")
    views.show_place_in_run(screen, session)
    for text in filter(None, _typed() if is_typed else _scripted(screen)):
        try:
            with _pausable(session.history), np.errstate(all="ignore"):
                debugger.obey(text)
        except Quit:
            break
        except KeyboardInterrupt:
            if not is_typed:
                raise KeyboardInterrupt(f"at {machine.program.source.name}:{machine.line}") from None
            screen.line("interrupted")
        except Fault as fault:
            was_refused = True
            screen.line((ERROR, STYLES[ERROR]), f": {fault.message}", f": {fault.found}" if fault.found else "")
            if fault.help:
                screen.line(f"  help: {fault.help}")
        sys.stdout.flush()
    return OK if is_typed else UNUSABLE if was_refused else FOUND_ERROR if machine.report.errors else OK
