"""Compiles one source to an object that any linker can join with others, and with the runtime's shared library."""

from __future__ import annotations

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from asc_isa.faults import Code, Fault
from asc_isa.products import Product
from ascsim.recording.building import per_unit
from ascsim.recording.building.build import check_sources, listing_missing_names
from ascsim.recording.building.per_unit import binutils
from ascsim.recording.building.tokens import Tokens
from ascsim.recording.building.toolchain import INCLUDE, CompileError, Compiler, wrapped_names
from ascsim.recording.building.translation import ARCHITECTURES, Sources, Translation, files_of
from ascsim.recording.building.waiting_loops import LoopLines, find_waiting_loops

_MARK = "ascsim source: "
_NOTE = re.compile(_MARK.encode() + rb"(\[[^\0]*\])\0")
_SYMBOL = re.compile(r"^([0-9a-f]+) (.{7}) (\S+)\t[0-9a-f]+ +(?:\.hidden )?(\S+)$", re.MULTILINE)  # of `objdump -t`


class SourceNote(NamedTuple):
    """What an object says of itself. It is a string among its data, so it outlasts archiving, linking and `strip`."""

    source: str
    product: Product
    auto_sync: bool
    files: Sequence[str]  # the user's
    waiting_loops: Sequence[LoopLines]


def notes_in(binary: Path) -> list[SourceNote]:
    found = map(json.loads, _NOTE.findall(binary.read_bytes()))
    return [SourceNote(source, Product(product), *rest) for source, product, *rest in found]


def check_one_product(notes: Iterable[SourceNote]) -> None:
    """A2 and A3 run the same code."""
    examples = list({ARCHITECTURES[note.product]: note for note in notes}.values())
    if len(examples) > 1:
        first, other = examples[:2]
        message = f"{first.source} is compiled for {first.product}, and {other.source} for {other.product}"
        raise Fault(Code.UNSUPPORTED_PRODUCT, message, help="give every source the same --npu-arch")


class SeparateSource:
    """A source that is translated with no knowledge of the program's others."""

    def __init__(
        self, compiler: Compiler, sources: Sources, product: Product, output: Path, target: Path, scratch: Path
    ) -> None:
        """`target` is the object, and `output` what the command makes: that too, or what it is linked into."""
        check_sources(sources.paths)
        self._path = os.path.abspath(sources.paths[0])
        # One program may hold the same source twice, with other macros or headers.
        self._unit = zlib.crc32(repr((self._path, sources.compile_flags, output.absolute())).encode()) >> 1
        self._translation = Translation(compiler, sources, scratch / "stand_ins", first_unit=self._unit)
        self._compiler, self._product, self._target, self._scratch = compiler, product, target, scratch

    def preprocessed(self) -> str:
        with listing_missing_names(self._translation):
            text = self._translation.preprocessed(self._product, 0, self._translation.only_kind)
            self._raise_complaints()
        return text

    def read(self) -> list[str]:
        """Returns the user's files that it is made of."""
        with listing_missing_names(self._translation):
            self._translation.preprocess(self._product)
        return files_of(self._copies())

    def compile(self, auto_sync: bool) -> None:
        """After `read`."""
        files = [os.path.abspath(file) for file in files_of(self._copies())]
        loops = [(os.path.abspath(file), first, last) for file, first, last in find_waiting_loops(self._copies())]
        note = SourceNote(self._path, self._product, auto_sync, files, loops)
        with listing_missing_names(self._translation):
            texts = self._translation.plain_sources(self._product)
            texts[0] += _registration(note)
            parts = [self._scratch / f"{number}.o" for number in range(len(texts))]
            for text, part in zip(texts, parts):
                self._compiler.compile(text, part)
            self._raise_complaints()
        whole = parts[0]
        if len(parts) > 1:
            per_unit.rename_symbols(parts[1:], self._scratch)
            whole = self._scratch / "twins.o"
            binutils("ld", "-r", *map(str, parts), "-o", str(whole))
        changes = [f"--redefine-sym {name}=__wrap_{name}" for name in wrapped_names()]
        (self._scratch / "changes").write_text("\n".join(changes + _own_inline_functions(whole, self._unit)))
        binutils("objcopy", f"@{self._scratch / 'changes'}", str(whole))
        shutil.copyfile(whole, self._target)

    def _copies(self) -> list[Tokens]:
        return [*self._translation.sources, *self._translation.cubes.values()]

    def _raise_complaints(self) -> None:
        if self._translation.complaints:
            raise CompileError("")


def _registration(note: SourceNote) -> str:
    """Returns the C++ that holds the note, and tells the runtime of the module that it is linked into."""
    text = json.dumps(_MARK + json.dumps(note, default=str))
    header = re.sub(r"^#.*|//.*", "", (INCLUDE / "ascsim" / "module.h").read_text("utf-8"), flags=re.MULTILINE)
    call = f"::ascsim::add_module({text}, __start_ascsim_block_local, __stop_ascsim_block_local);"
    return f'\n# 1 "<ascsim>"\n{header}__attribute__((constructor(102))) static void ascsim_register() {{ {call} }}\n'


def _own_inline_functions(path: Path, unit: int) -> list[str]:
    """Returns the options by which `objcopy` makes an object call its own copies of inline functions and templates.

    A linker keeps one copy of each. That might be the host compiler's, whose loads we would not see, or that of another
    kernel's class of the same name, which the vendor's compiler keeps apart. The old names stay, for other objects.
    """
    options = []
    for value, flags, section, name in _SYMBOL.findall(binutils("objdump", "-t", str(path))):
        is_inline = "w" in flags and section.startswith(".text.")
        if is_inline or (section == ".group" and name != section):
            options.append(f"--redefine-sym {name}={name}.{unit}")
        if is_inline:
            options.append(f"--add-symbol {name}={section}:0x{value},weak,function")
    return list(dict.fromkeys(options))
