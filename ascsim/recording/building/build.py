"""From the user's sources to a program that talks to the recorder."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from asc_isa.faults import Code, Fault
from asc_isa.products import Product
from ascsim.recording.building import exposing, per_unit
from ascsim.recording.building.dialects.cpp_api import CppApi
from ascsim.recording.building.missing_names import missing_main, missing_names
from ascsim.recording.building.symbols import Module, SourceLines
from ascsim.recording.building.toolchain import CompileError, Compiler
from ascsim.recording.building.translation import LINKED_AS_IS, Sources, Translation, files_of
from ascsim.recording.building.waiting_loops import WaitingLoops, find_waiting_loops
from assembler.support.progress import end_progress, report_progress


class Built(NamedTuple):
    program: Path
    product: Product
    sources: Sequence[str]
    lines: SourceLines
    waiting_loops: WaitingLoops
    may_use_tensors: bool = True  # those of the C++ API, which automatic synchronisation is for


def build(sources: Sources, product: Product | None, scratch: Path) -> Built:
    """Raises a `CompileError`, or a `Fault` for a source that cannot be used."""
    return Builder(sources, product, scratch).build(scratch)


class Builder:
    """Reads the sources once, and builds programs of them."""

    def __init__(self, sources: Sources, product: Product | None, scratch: Path, is_for_python: bool = False) -> None:
        """`is_for_python` makes a program whose functions `ascsim.compile` calls. It needs no `main`."""
        check_sources(sources.paths)
        self._sources = sources
        self._is_for_python = is_for_python
        self._compiler = Compiler(sources.standard)
        translation = Translation(self._compiler, sources, scratch / "stand_ins", is_for_python)
        with listing_missing_names(translation):
            self.product = translation.preprocess(product)
            self._texts = translation.plain_sources(self.product)
        self._translation = translation
        self.files = files_of([*translation.sources, *translation.cubes.values()])  # the user's
        self.templates = [function for function in translation.callable if function.is_template]

    def build(self, scratch: Path, instance: tuple[exposing.FreeFunction, str] | None = None) -> Built:
        """`instance` is one of the `templates` and its `<arguments>`, for Python to call too."""
        translation, texts = self._translation, list(self._texts)
        first_cube_copy = len(translation.sources)
        for at, number in enumerate([*range(first_cube_copy), *translation.cubes]):
            if instance and number == instance[0].source:
                texts[at] += exposing.instance_text(*instance, is_cube_copy=at >= first_cube_copy)
        objects = [scratch / f"{number}.o" for number in range(len(texts))]
        with listing_missing_names(translation), ThreadPoolExecutor((os.cpu_count() or 1) + 1) as pool:
            runtime = pool.submit(self._compiler.runtime, scratch)
            jobs = [pool.submit(self._compiler.compile, *each, self._is_for_python) for each in zip(texts, objects)]
            _await([runtime, *jobs])
            if translation.complaints:
                raise CompileError("")
        per_unit.rename_symbols(objects[first_cube_copy:], scratch)
        others = [path for path in self._sources.paths if path.endswith(LINKED_AS_IS)]
        flags = [*self._sources.link_flags, *(["-Wl,--wrap=main"] if self._is_for_python else [])]
        program = scratch / "program"
        try:
            self._compiler.link([*map(str, [runtime.result(), *objects]), *others, *flags], program)
        except CompileError as error:
            error.missing = missing_main(str(error))
            raise
        loops = WaitingLoops(lambda: find_waiting_loops([*translation.sources, *translation.cubes.values()]))
        lines = SourceLines([Module(program, self.files)])
        return Built(
            program, self.product, self._sources.paths, lines, loops, CppApi in translation.dialects or bool(others)
        )


@contextmanager
def listing_missing_names(translation: Translation) -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        failure = CompileError("".join([*translation.complaints, str(error)]))
        failure.missing = missing_names(translation.missing_headers, str(failure), translation.vendor_names())
        raise failure from None


def check_sources(paths: Sequence[str]) -> None:
    for path in paths:
        if not os.path.isfile(path):
            raise Fault(Code.FILE, f"cannot read {path}: there is no such file", help="check the path")
        with open(path, "rb") as source:
            if source.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise Fault(Code.FILE, f"{path} is UTF-16, which compilers do not read", help="save it as UTF-8")


def _await(jobs: Sequence[Future[Any]]) -> None:
    """Raises one error with all that the compiler has said of any source."""
    while unfinished := wait(jobs, timeout=0.1).not_done:
        report_progress("compiling", len(jobs) - len(unfinished), len(jobs))
    end_progress()
    if errors := [job.exception() for job in jobs if isinstance(job.exception(), CompileError)]:
        raise CompileError("".join(dict.fromkeys(map(str, errors))))
    for job in jobs:
        job.result()
