"""What `ascsim.compile` returns: a program whose kernels and host functions Python calls."""

from __future__ import annotations

import difflib
import re
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from asc_isa.dtypes import U32, U64
from asc_isa.faults import Code, Fault
from asc_isa.products import Product
from ascsim.accepting import checked_codes
from ascsim.blocks import BlockChoice, Blocks
from ascsim.launching.arguments import Arguments
from ascsim.launching.host import PythonHost
from ascsim.launching.layouts import Layout, structs_of
from ascsim.launching.reporting import explaining_failures, with_output_kept
from ascsim.launching.signatures import Signature
from ascsim.launching.values import number_bytes
from ascsim.recording.building.build import Builder, Built
from ascsim.recording.building.exposing import FreeFunction
from ascsim.recording.building.translation import Sources
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.session import RecordingSession
from ascsim.recording.record import Run, record_built
from ascsim.recording.recording import Recording
from assembler.support.limits import Limits
from interpreter.chip.conditions import Conditions

_INSTANCE = re.compile(r"([\w:]+)\s*(<.*>)")
_START_TIMEOUT = 60.0  # seconds for the constructors of a program's globals


class Program:
    """Its functions are its attributes, or its items: `program.add`, `program["add<float>"]`."""

    def __init__(self, sources: Sources, product: Product | None, auto_sync: bool, conditions: Conditions) -> None:
        self._sources = sources
        self._auto_sync = auto_sync
        self._conditions = conditions
        self._folder = Path(tempfile.mkdtemp(prefix="ascsim-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._builder = Builder(sources, product, self._folder, is_for_python=True)
        self._plain = _Executable(self._builder.build(self._folder))
        self._instances: dict[tuple[FreeFunction, str], _Executable] = {}
        self._lock = threading.Lock()

    @property
    def product(self) -> str:
        return str(self._builder.product)

    def __getitem__(self, name: str) -> Function:
        """A function in a namespace needs no qualifier, unless another has the same name."""
        if instance := _INSTANCE.fullmatch(name.strip()):
            template = self._named(instance[1], {each.full_name: each for each in self._builder.templates})
            executable = self._instance(template, instance[2])
            name = template.full_name + instance[2]
        else:
            executable = self._plain
            name = self._named(name, {each.name: each.name for each in executable.signatures})
        return Function(self, executable, [each for each in executable.signatures if each.name == name])

    def __getattr__(self, name: str) -> Function:
        if name.startswith("__") or "_plain" not in vars(self):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(error.args[0]) from None

    def __dir__(self) -> list[str]:
        return ["product", *(each.name.rpartition("::")[2] for each in self._plain.signatures)]

    def __repr__(self) -> str:
        return f"<ascsim.Program for {self.product}: {', '.join(self._names()) or 'no kernels'}>"

    def _names(self) -> list[str]:
        templates = (f"{each.full_name}<...>" for each in self._builder.templates)
        return list(dict.fromkeys([*(each.name for each in self._plain.signatures), *templates]))

    def _named(self, name: str, choices: Mapping[str, Any]) -> Any:
        matches = [name] if name in choices else [each for each in choices if each.endswith(f"::{name}")]
        if len(matches) == 1:
            return choices[matches[0]]
        if matches:
            raise KeyError(f"`{name}` may be {' or '.join(matches)}: write program[{matches[0]!r}]")
        if any(name in (each.name, each.full_name) for each in self._builder.templates):
            raise KeyError(f'`{name}` is a template: name an instance, as in program["{name}<float>"]')
        nearest = ", ".join(difflib.get_close_matches(name, self._names(), 10, 0)) or "none"
        raise KeyError(f"`{name}` is no kernel, nor a function that launches one; the program has: {nearest}")

    def _instance(self, template: FreeFunction, arguments: str) -> _Executable:
        with self._lock, explaining_failures(self._sources):
            if (template, arguments) not in self._instances:
                folder = Path(tempfile.mkdtemp(dir=self._folder))
                self._instances[template, arguments] = _Executable(self._builder.build(folder, (template, arguments)))
            return self._instances[template, arguments]


class _Executable:
    def __init__(self, built: Built) -> None:
        self.built = built
        self.signatures: list[Signature] = []
        recording = record_built(built, None, Run(timeout=_START_TIMEOUT), self._ask_for_signatures)
        if recording.status != 0:
            raise Fault(Code.CONSTRAINT, f"the program does not start: {'; '.join(recording.how_it_ended())}")

    def _ask_for_signatures(self, session: RecordingSession, channel: Channel) -> None:
        session.handlers.update(
            order=lambda site: channel.answer(),
            function=lambda *fields: self.signatures.append(Signature.of_message(len(self.signatures), *fields)),
        )

    @cached_property
    def structs(self) -> list[Layout]:
        return structs_of(self.built.program)


class Function:
    """A kernel, which is launched as `kernel[blocks](...)`, or a host function, which is called."""

    def __init__(
        self, program: Program, executable: _Executable, overloads: Sequence[Signature], blocks: int | None = None
    ) -> None:
        self._program = program  # which owns the executable's file
        self._executable = executable
        self._overloads = overloads
        self._blocks = blocks

    def __repr__(self) -> str:
        return f"<{'kernel' if self._overloads[0].is_kernel else 'host function'} {self._overloads[0]}>"

    def __getitem__(self, blocks: int) -> Function:
        if not self._overloads[0].is_kernel:
            raise TypeError(f"{self._overloads[0]} is a host function: call it without [blocks]")
        if not any(number_bytes(blocks, U32, "blocks")):
            raise ValueError("`blocks` must be at least 1")
        return Function(self._program, self._executable, self._overloads, int(getattr(blocks, "value", blocks)))

    def __call__(
        self,
        /,
        *values: Any,
        tiling_key: int = 0,
        timeout: float | None = None,
        strict: bool = False,
        limits: Limits | None = None,
        allow: str | Iterable[str] = (),
        only_blocks: Blocks | None = None,
        **named: Any,
    ) -> Recording:
        """Runs it in a process of its own. If it returns, the arrays hold what the kernels wrote."""
        name = self._overloads[0].name
        if self._overloads[0].is_kernel and self._blocks is None:
            raise TypeError(f"`{name}` is a kernel: give its number of blocks, as in {name}[8](...)")
        if timeout is not None and not timeout > 0:
            raise ValueError("`timeout` is in seconds, and must be above 0")
        key = int.from_bytes(number_bytes(tiling_key, U64, "tiling_key"), "little")
        host = PythonHost(*self._overload_for(values, named), self._blocks or 0, key)
        run = Run(
            limits=limits or Limits(),
            timeout=timeout,
            auto_sync=self._program._auto_sync,
            strict=strict,
            allow=checked_codes(allow),
            conditions=self._program._conditions,
            only_blocks=BlockChoice.of(only_blocks),
        )
        with explaining_failures(self._program._sources):
            recording = with_output_kept(run, lambda kept: record_built(self._executable.built, None, kept, host.join))
        if not (host.has_returned or recording.stopped):
            recording.status, recording.stopped = None, f"the program ended with status {recording.status} in `{name}`"
        recording.returned = host.returned
        host.write_back()
        return recording

    def _overload_for(self, values: Sequence[Any], named: Mapping[str, Any]) -> tuple[Signature, Arguments]:
        """Several sources may have the same inline function."""
        fitting, errors = [], []
        for signature in {each.parameters: each for each in self._overloads}.values():
            try:
                fitting.append((signature, Arguments(signature, values, named, lambda: self._executable.structs)))
            except (TypeError, ValueError) as error:
                errors.append(error)
        if len(fitting) > 1:
            raise TypeError(f"the arguments fit both {fitting[0][0]} and {fitting[1][0]}")
        if not fitting:
            raise errors[0] if len(errors) == 1 else TypeError("\n".join(["no overload fits:", *map(str, errors)]))
        return fitting[0]
