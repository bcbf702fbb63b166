"""Turns the user's sources into plain C++."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from re import Pattern
from typing import NamedTuple

from asc_isa.products import Product, Unit
from ascsim.recording.building import exposing, per_unit
from ascsim.recording.building.dialects.c_api import CApi
from ascsim.recording.building.dialects.cpp_api import CppApi
from ascsim.recording.building.dialects.dialect import Dialect
from ascsim.recording.building.dialects.operators import Operators, name_launched_kernels
from ascsim.recording.building.dialects.pto import Pto
from ascsim.recording.building.missing_names import missing_header
from ascsim.recording.building.own_names import COMMENT
from ascsim.recording.building.rewriting.constructors import initialise_members
from ascsim.recording.building.rewriting.functions import device_functions, units_of_kernels
from ascsim.recording.building.rewriting.kernels import cores_of, guessed_cores
from ascsim.recording.building.rewriting.language import KernelPlan, rewrite
from ascsim.recording.building.rewriting.references import pass_configurations_by_address
from ascsim.recording.building.rewriting.simt import empty_simt_functions
from ascsim.recording.building.rewriting.specialisations import rewrite_specialisations
from ascsim.recording.building.tokens import Tokens
from ascsim.recording.building.toolchain import INCLUDE, CompileError, Compiler

_DIALECTS: tuple[type[Dialect], ...] = (CApi, Pto, CppApi, Operators)
ARCHITECTURES = {Product.A2: (2201, 220), Product.A3: (2201, 220), Product.A950: (3510, 310)}
LINKED_AS_IS = (".o", ".a", ".so")


class Sources(NamedTuple):
    paths: Sequence[str]
    compile_flags: Sequence[str] = ()
    link_flags: Sequence[str] = ()
    standard: str = "gnu++17"

    @staticmethod
    def with_options(
        paths: Sequence[str],
        defines: Iterable[str],
        include_folders: Iterable[str],
        first_headers: Iterable[str],
        libraries: Iterable[str],
        library_folders: Iterable[str],
        standard: str,
    ) -> Sources:
        """Takes the options as `ascsim record` does: each of the `defines` is `NAME` or `NAME=VALUE`."""
        compile_flags = [*(f"-D{each}" for each in defines), *(f"-I{each}" for each in include_folders)]
        compile_flags += [flag for each in first_headers for flag in ("-include", each)]
        folders = map(os.path.abspath, library_folders)
        link_flags = [flag for each in folders for flag in (f"-L{each}", f"-Wl,-rpath,{each}")]
        return Sources(paths, compile_flags, link_flags + [f"-l{each}" for each in libraries], standard)


class Translation:
    def __init__(
        self,
        compiler: Compiler,
        sources: Sources,
        stand_ins: Path | None = None,
        is_for_python: bool = False,
        first_unit: int = 0,
    ) -> None:
        """`first_unit` tells these sources from others of the program, which are translated apart."""
        self._first_unit = first_unit
        self.sources: list[Tokens] = []
        self.cubes: dict[int, Tokens] = {}  # the cube cores' copies of the sources that need one
        self.dialects = list(_DIALECTS)
        self.missing_headers: list[str] = []  # of the vendor's
        self.complaints: list[str] = []  # the compiler's; with any, the build has failed
        self.callable: list[exposing.FreeFunction] = []  # from Python
        self._compiler = compiler
        self._stand_ins = stand_ins
        self._is_for_python = is_for_python
        self._paths = [path for path in sources.paths if not path.endswith(LINKED_AS_IS)]
        self._asc_sources = {number for number, path in enumerate(self._paths) if path.endswith(".asc")}
        self._flags = per_unit.without_kinds(sources.compile_flags)
        self._kinds = per_unit.chosen_kinds(sources.compile_flags)
        self.only_kind = min(self._kinds, key=str) if len(self._kinds) == 1 else None

    def vendor_names(self) -> list[Pattern[str]]:
        """Returns those of the dialects that the sources use, or would use through a header that we lack."""
        return [
            each.VENDOR_NAMES
            for each in _DIALECTS
            if each in self.dialects or any(map(each.VENDOR_NAMES.fullmatch, self.missing_headers))
        ]

    def _tokens(self, product: Product, number: int, kind: Unit | None) -> Tokens:
        tokens = Tokens(self.preprocessed(product, number, kind), str(INCLUDE), self._first_unit + number)
        # `AscendC::DT_FLOAT` has become `AscendC::0`. So the build gives this source the language of `.asc` files.
        if number not in self._asc_sources and any(tokens[at + 1].isdigit() for at in tokens.where("::")):
            self._asc_sources.add(number)
            return self._tokens(product, number, kind)
        _yield_tiling_names(tokens)
        return Tokens(tokens.edited(), str(INCLUDE), tokens.unit) if empty_simt_functions(tokens) else tokens

    def preprocessed(self, product: Product, number: int, kind: Unit | None) -> str:
        """Returns the text of one source, as this kind of core sees it."""
        architecture, core = ARCHITECTURES[product]
        flags = [f"-D__NPU_ARCH__={architecture}", f"-D__CCE_AICORE__={core}", "-D__CCE__=1", *self._flags]
        if product is Product.A950:
            flags.append("-D__DAV_C310__")
        if number in self._asc_sources:
            flags.append("-DASCSIM_ASC_SOURCE")
        if self._is_for_python:
            flags += ["-include", str(INCLUDE / "ascsim" / "exposed.h")]
        if kind:
            flags += per_unit.flags_for(kind, core)
        return self._with_stand_ins(self._paths[number], flags)

    def _with_stand_ins(self, path: str, flags: Sequence[str]) -> str:
        """An empty file stands in for each header of the vendor's that we lack, so that all else is found too."""
        if self._stand_ins is None:
            return self._compiler.preprocess(path, flags)
        while True:
            try:
                return self._compiler.preprocess(path, [*flags, "-idirafter", str(self._stand_ins)])
            except CompileError as error:
                header = missing_header(str(error), [dialect.VENDOR_NAMES for dialect in _DIALECTS])
                if header is None or header in self.missing_headers:
                    raise
                self.missing_headers.append(header)
                self.complaints.append(str(error))
                (self._stand_ins / header).parent.mkdir(parents=True, exist_ok=True)
                (self._stand_ins / header).touch()

    def preprocess(self, product: Product | None) -> Product:
        """Returns the product: by default, the first that has the most of the program's calls."""
        only_kind, numbers = self.only_kind, range(len(self._paths))
        self.sources = [self._tokens(product or Product.A2, number, only_kind) for number in numbers]
        self.dialects = [dialect for dialect in _DIALECTS if dialect.is_used(self.sources)]
        if product is None:
            product = max(Product, key=lambda each: sum(d.fit(self.sources, each) for d in self.dialects))
            if product is Product.A950:
                self.sources = [self._tokens(product, number, only_kind) for number in numbers]
        for number in numbers:
            if not only_kind and per_unit.ASKS_FOR_KIND.search(_text_of(files_of([self.sources[number]]))):
                self.sources[number] = self._tokens(product, number, Unit.VECTOR)
                self.cubes[number] = self._tokens(product, number, Unit.CUBE)
        return product

    def plain_sources(self, product: Product) -> list[str]:
        """Returns the text of each source, and then of the cube cores' copies."""
        every = [*self.sources, *self.cubes.values()]
        dialects = [dialect(every, product) for dialect in self.dialects]
        c_api = next(dialect for dialect in dialects if isinstance(dialect, CApi))
        declarations = {name: text for dialect in dialects for name, text in dialect.declarations.items()}
        needs = {word: unit for dialect in dialects for word, unit in dialect.needs.items()}
        plans = [self._kernel_plan(source, dialects, needs) for source in every]
        by_name = {name: cores for plan in plans for (name, _), cores in plan.cores.items()}
        for source, plan in zip(every, plans):
            name_launched_kernels(source, by_name, guessed_cores({needs[w] for w in needs.keys() & source.words}))
            for dialect in dialects:
                dialect.rewrite(source)
            rewrite(source, c_api.generated, plan)
            if not self._compiler.is_clang:
                rewrite_specialisations(source)
                initialise_members(source)
                pass_configurations_by_address(source)
        self.callable = exposing.callable_functions(self.sources) if self._is_for_python else []
        for function in self.callable:
            if not function.is_template:
                exposing.expose(self.sources[function.source], function)
        return [source.text(declarations) for source in every]

    def _kernel_plan(self, source: Tokens, dialects: Sequence[Dialect], needs: Mapping[str, Unit]) -> KernelPlan:
        number = source.unit - self._first_unit
        cube = self.cubes.get(number)
        if cube:
            units = per_unit.units_of_twins(self.sources[number], cube, needs)
            maker = f"{'cube' if source is cube else 'vector'}_kernel<{source.unit}>"
        else:
            units, maker = units_of_kernels(source, needs), "kernel"
        cores = {}
        for kernel in filter(lambda function: function.is_kernel, device_functions(source)):
            stated = [each for dialect in dialects for each in dialect.stated_cores(source, kernel)]
            guessed = guessed_cores(self._kinds or units.get(kernel.name, set()), is_guessed=not self._kinds)
            cores[kernel.name, kernel.body] = cores_of(source, kernel, stated, guessed)
        return KernelPlan(cores, maker)


def _yield_tiling_names(source: Tokens) -> None:
    """The libraries' tiling structs are global. A source that has its own `RmsNormTiling` keeps that name."""
    defined = [at + 1 for at in source.where("struct", "class") if source.enclosing[at] < 0 and source[at + 2] == "{"]
    for name in {source[at] for at in defined if "Tiling" in source[at]}:
        if f"using AscendC::tiling::{name};" in source.header_text():
            source.rename_in_headers(name, f"{name}OfLibrary")


def files_of(sources: Sequence[Tokens]) -> list[str]:
    return list(dict.fromkeys(file for source in sources for file in source.files if os.path.isfile(file)))


def _text_of(files: Iterable[str]) -> str:
    return "\n".join(COMMENT.sub("", Path(file).read_text("utf-8", "replace")) for file in files)
