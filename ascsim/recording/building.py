"""From the user's sources to a program that talks to us."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from asc_isa import registry
from asc_isa.faults import Fault
from asc_isa.products import Product
from ascsim.recording.declarations import Declarations, Signature, c_overloads, c_params, register_type
from ascsim.recording.rewriting import rewrite
from ascsim.recording.tokens import Tokens
from ascsim.recording.toolchain import INCLUDE, CompileError, Compiler

_ARCHITECTURES = {Product.A2: (2201, 220), Product.A3: (2201, 220), Product.A950: (3510, 310)}
_LINKED_AS_IS = (".o", ".a", ".so")
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_OTHER_LANGUAGES = {
    "SIMT": r"\b(threadIdx|blockDim|__simt_vf__|__simt_callee__|simt_api|asc_simt\.h)\b",
    "the Ascend C++ API": r"\b(TPipe|TQue|TBuf|LocalTensor|LocalMemAllocator|RegTensor|AscendC::GlobalTensor)\b",
}
_ONE_KIND_OF_CORE = re.compile(r"\b__DAV_(\w+_)?(CUBE|VEC)__\b")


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
            raise Fault("file", f"cannot read {path}: there is no such file", help="check the path")
    compiler = Compiler(sources.standard)
    paths = [path for path in sources.paths if not path.endswith(_LINKED_AS_IS)]
    files = list(paths)

    def preprocess(product: Product) -> list[Tokens]:
        architecture, core = _ARCHITECTURES[product]
        flags = [f"-D__NPU_ARCH__={architecture}", f"-D__CCE_AICORE__={core}", *sources.compile_flags]
        return [Tokens(compiler.preprocess(path, flags), str(INCLUDE), unit) for unit, path in enumerate(paths)]

    with ThreadPoolExecutor((os.cpu_count() or 1) + 1) as pool:
        runtime = pool.submit(compiler.runtime, scratch)
        try:
            units = preprocess(product or Product.A2)
            files = list(dict.fromkeys(file for unit in units for file in unit.files if os.path.isfile(file)))
            text = _text_of(files)
            if match := _ONE_KIND_OF_CORE.search(text):
                way_out = "choose with `if ASC_IS_AIC` and `if ASC_IS_AIV`"
                raise Fault("not-simulated", f"ascsim cannot record a source that uses `{match[0]}`", help=way_out)
            if product is None:
                product = _first_product(units)
                if product is Product.A950 and re.search("__NPU_ARCH__|__CCE_AICORE__", text):
                    units = preprocess(product)
            words = {word for unit in units for word in unit.words}
            declarations = Declarations({name for unit in units for name, _ in _calls(unit)}, words, product)
            generated = declarations.text()
            texts = [rewrite(unit, declarations).replace("__ascsim_declarations__", generated, 1) for unit in units]
            objects = [scratch / f"{unit}.o" for unit in range(len(units))]
            list(pool.map(compiler.compile, texts, objects))
        except CompileError:
            _refuse_other_languages(files)
            raise
        others = [path for path in sources.paths if path.endswith(_LINKED_AS_IS)]
        program = scratch / "program"
        compiler.link([*map(str, [runtime.result(), *objects]), *others, *sources.link_flags], program)
    return Built(program, product, declarations.signatures, sources.paths, files)


def _text_of(files: Iterable[str]) -> str:
    return "\n".join(_COMMENT.sub("", Path(file).read_text("utf-8", "replace")) for file in files)


def _refuse_other_languages(files: Sequence[str]) -> None:
    for language, pattern in _OTHER_LANGUAGES.items():
        for file in files:
            if match := re.search(pattern, _text_of([file])):
                message = f"{file} uses {language} (`{match[0]}`), which is not supported: ascsim records the C API"
                raise Fault("not-simulated", message) from None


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
