"""`ascsim.compile` and `ascsim.record`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from asc_isa.products import product_named
from ascsim.accepting import checked_codes
from ascsim.blocks import BlockChoice, Blocks
from ascsim.launching.program import Program
from ascsim.launching.reporting import explaining_failures, with_output_kept
from ascsim.recording import record as recorder
from ascsim.recording.building.translation import Sources
from ascsim.recording.recording import Recording
from assembler.support.limits import Limits
from interpreter.chip.conditions import Conditions

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Defines = Mapping[str, object] | Iterable[str]


def compile(
    sources: Paths,
    product: str | int | None = None,
    *,
    defines: Defines = (),
    include: Paths = (),
    include_first: Paths = (),
    libraries: str | Iterable[str] = (),
    library_folders: Paths = (),
    std: str = "gnu++17",
    auto_sync: bool = True,
    pedantic: bool = False,
    cores: int | None = None,
) -> Program:
    """Builds one source or several, which need no `main`. Raises `CompileError` if they do not build.

    `defines` maps macros to their values, or to None. `include` names folders of headers, and `include_first` headers
    that every source begins with. The rest is as for the command `ascsim record`.
    """
    paths, folders, headers = (
        [os.path.abspath(each) if is_file or os.path.exists(each) else each for each in _listed(given)]
        for given, is_file in ((sources, True), (include, True), (include_first, False))
    )  # whole paths, since the working folder may change between launches
    given = _sources(paths, defines, folders, headers, libraries, library_folders, std)
    with explaining_failures(given):
        return Program(
            given, None if product is None else product_named(str(product)), auto_sync, Conditions(pedantic, cores)
        )


def record(
    sources: Paths,
    output: PathLike | None = None,
    *,
    product: str | int | None = None,
    arguments: Iterable[object] = (),
    defines: Defines = (),
    include: Paths = (),
    include_first: Paths = (),
    libraries: str | Iterable[str] = (),
    library_folders: Paths = (),
    std: str = "gnu++17",
    auto_sync: bool = True,
    timeout: float | None = None,
    strict: bool = False,
    limits: Limits | None = None,
    allow: str | Iterable[str] = (),
    pedantic: bool = False,
    cores: int | None = None,
    only_blocks: Blocks | None = None,
    against: PathLike | None = None,
) -> Recording:
    """Builds a program that has a `main`, and runs it with these `arguments`, as the command `ascsim record` does.

    The trace is saved if `output` names a file. For the options of the build, see `compile`.
    """
    given = _sources(sources, defines, include, include_first, libraries, library_folders, std)
    words = [arguments] if isinstance(arguments, str) else list(map(str, arguments))
    run = recorder.Run(
        words,
        limits or Limits(),
        timeout=timeout,
        auto_sync=auto_sync,
        strict=strict,
        allow=checked_codes(allow),
        conditions=Conditions(pedantic, cores),
        only_blocks=BlockChoice.of(only_blocks),
        against=against,
    )
    with explaining_failures(given):
        chosen, trace = None if product is None else product_named(str(product)), Path(output) if output else None
        return with_output_kept(run, lambda redirected: recorder.record(given, chosen, trace, redirected))


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(each) for each in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]


def _sources(
    paths: Paths, defines: Defines, folders: Paths, headers: Paths, libraries: Paths, library_folders: Paths, std: str
) -> Sources:
    if isinstance(defines, Mapping):
        defines = [name if value is None else f"{name}={_as_cpp(value)}" for name, value in defines.items()]
    sources, macros, folders, headers, libraries, library_folders = map(
        _listed, (paths, defines, folders, headers, libraries, library_folders)
    )
    if not sources:
        raise ValueError("name at least one source")
    return Sources.with_options(sources, macros, folders, headers, libraries, library_folders, std)


def _as_cpp(value: object) -> str:
    return str(int(value) if isinstance(value, bool) else value)
