"""From the user's sources to a program that talks to us."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, NamedTuple

from asc_isa import registry
from asc_isa.faults import Code, Fault
from asc_isa.products import Product, Unit
from ascsim.recording.building import per_unit, pto
from ascsim.recording.building.declarations import Declarations, Signature, c_overloads, c_params, register_type
from ascsim.recording.building.rewriting import rewrite, units_of_kernels
from ascsim.recording.building.tokens import Tokens
from ascsim.recording.building.toolchain import INCLUDE, CompileError, Compiler
from assembler.support.progress import end_progress, report_progress

_ARCHITECTURES = {Product.A2: (2201, 220), Product.A3: (2201, 220), Product.A950: (3510, 310)}
_LINKED_AS_IS = (".o", ".a", ".so")
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_OTHER_LANGUAGES = {
    "SIMT": r"\b(threadIdx|blockDim|__simt_vf__|__simt_callee__|simt_api|asc_simt\.h)\b",
    "the Ascend C++ API": r"\b(TPipe|TQue|TBuf|LocalTensor|LocalMemAllocator|RegTensor|AscendC::GlobalTensor)\b",
}


class Sources(NamedTuple):
    paths: Sequence[str]
    compile_flags: Sequence[str] = ()
    link_flags: Sequence[str] = ()
    standard: str = "gnu++17"


class Built(NamedTuple):
    program: Path
    product: Product
    signatures: Sequence[Signature]
    sources: Sequence[str]
    files: Sequence[str]  # those, and the user's headers


def build(sources: Sources, product: Product | None, scratch: Path) -> Built:
    for path in sources.paths:
        if not os.path.isfile(path):
            raise Fault(Code.FILE, f"cannot read {path}: there is no such file", help="check the path")
    compiler = Compiler(sources.standard)
    paths = [path for path in sources.paths if not path.endswith(_LINKED_AS_IS)]
    for path in paths:
        with open(path, "rb") as source:
            if source.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise Fault(Code.FILE, f"{path} is UTF-16, which compilers do not read", help="save it as UTF-8")
    files, is_pto = list(paths), False
    kinds = per_unit.chosen_kinds(sources.compile_flags)

    def preprocess(product: Product, unit: int, kind: Unit | None = None) -> Tokens:
        architecture, core = _ARCHITECTURES[product]
        flags = [f"-D__NPU_ARCH__={architecture}", f"-D__CCE_AICORE__={core}"]
        flags += per_unit.without_kinds(sources.compile_flags) + (per_unit.flags_for(kind, core) if kind else [])
        return Tokens(compiler.preprocess(paths[unit], flags), str(INCLUDE), unit)

    with ThreadPoolExecutor((os.cpu_count() or 1) + 1) as pool:
        runtime = pool.submit(compiler.runtime, scratch)
        try:
            only_kind = min(kinds, key=str) if len(kinds) == 1 else None
            units = [preprocess(product or Product.A2, unit, only_kind) for unit in range(len(paths))]
            files = _files_of(units)
            is_pto = pto.uses_pto(units)
            if product is None:
                product = pto.first_product(units) if is_pto else _first_product(units)
                if product is Product.A950 and (is_pto or re.search("__NPU_ARCH__|__CCE_AICORE__", _text_of(files))):
                    units = [preprocess(product, unit, only_kind) for unit in range(len(paths))]
            cubes = {}
            for unit in range(0 if only_kind else len(paths)):
                if per_unit.ASKS_FOR_KIND.search(_text_of(_files_of([units[unit]]))):
                    units[unit], cubes[unit] = (preprocess(product, unit, kind) for kind in (Unit.VECTOR, Unit.CUBE))
            files = _files_of([*units, *cubes.values()])
            texts, declarations = _rewritten(units, cubes, kinds, product, is_pto)
            objects = [scratch / f"{number}.o" for number in range(len(texts))]
            _await([runtime, *(pool.submit(compiler.compile, *each) for each in zip(texts, objects))])
            per_unit.rename_symbols(objects[len(units) :], scratch)
        except CompileError:
            _refuse_other_languages([] if is_pto else files)
            raise
        others = [path for path in sources.paths if path.endswith(_LINKED_AS_IS)]
        program = scratch / "program"
        compiler.link([*map(str, [runtime.result(), *objects]), *others, *sources.link_flags], program)
    return Built(program, product, declarations.signatures, sources.paths, files)


def _await(jobs: Sequence[Future[Any]]) -> None:
    while unfinished := wait(jobs, timeout=0.1).not_done:
        report_progress("compiling", len(jobs) - len(unfinished), len(jobs))
    end_progress()
    for job in jobs:
        job.result()


def _rewritten(
    units: Sequence[Tokens], cubes: dict[int, Tokens], kinds: set[Unit], product: Product, is_pto: bool
) -> tuple[list[str], Declarations]:
    """Plain C++ for each source, and then for the cube cores' copies of those that have one."""
    every = [*units, *cubes.values()]
    words = {word for unit in every for word in unit.words} | (pto.C_ENUM_NAMES if is_pto else set())
    names = {name for unit in every for name, _ in _calls(unit)}.union(*map(pto.read_registers, every))
    declarations = Declarations(names, words, product)
    tiles = pto.TileDeclarations(every if is_pto else (), product)
    generated, needs, texts = declarations.text(), declarations.units | tiles.units, []
    for tokens in every:
        cube = cubes.get(tokens.unit)
        if cube:
            used = per_unit.units_of_twins(units[tokens.unit], cube, needs)
            maker = f"{'cube' if tokens is cube else 'vector'}_kernel<{tokens.unit}>"
        else:
            used, maker = units_of_kernels(tokens, needs) if is_pto or kinds else {}, "kernel"
        if is_pto:
            pto.free_type_names(tokens)
            pto.name_operands(tokens)
        text = rewrite(tokens, declarations, dict.fromkeys(used, kinds) if kinds else used, maker)
        texts.append(tiles.filled_in(text.replace("__ascsim_declarations__", generated, 1)))
    return texts, declarations


def _files_of(units: Sequence[Tokens]) -> list[str]:
    return list(dict.fromkeys(file for unit in units for file in unit.files if os.path.isfile(file)))


def _text_of(files: Iterable[str]) -> str:
    return "\n".join(_COMMENT.sub("", Path(file).read_text("utf-8", "replace")) for file in files)


def _refuse_other_languages(files: Sequence[str]) -> None:
    for language, pattern in _OTHER_LANGUAGES.items():
        for file in files:
            if match := re.search(pattern, _text_of([file])):
                message = f"{file} uses {language} (`{match[0]}`), which is not supported: ascsim records the C API"
                raise Fault(Code.NOT_SIMULATED, message) from None


def _calls(tokens: Tokens) -> Iterable[tuple[str, int | None]]:
    """The instructions that a source names, each with its number of operands where that is plain to see."""
    for at, word in enumerate(tokens.words):
        is_call = tokens[at + 1] == "("
        if (
            (word.startswith("asc_") or (is_call and "_" in word))
            and registry.is_instruction(word)
            and c_overloads(word)
        ):
            is_plain = is_call and not {"<", "..."} & set(tokens.words[at : tokens.closing[at + 1]])
            yield word, len(list(tokens.items(at + 2))) if is_plain else None


def _first_product(units: Sequence[Tokens]) -> Product:
    """The first that has the most of the calls."""
    if any(word == "__simd_vf__" or register_type(word) for unit in units for word in set(unit.words)):
        return Product.A950
    calls = {call for unit in units for call in _calls(unit)}

    def has(product: Product, name: str, count: int | None) -> bool:
        overloads = [overload for overload in c_overloads(name) if product in overload.products]
        return any(count in (None, len(params)) for overload in overloads for params in c_params(overload))

    return max(Product, key=lambda product: sum(has(product, *call) for call in calls))
