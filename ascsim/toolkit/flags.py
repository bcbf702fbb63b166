"""Reads a command line that was written for the vendor's compiler."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from asc_isa.faults import Code, Fault
from asc_isa.products import Product, product_named

_JOINED_OR_APART = re.compile(r"(-isystem|-iquote|-idirafter|-include|-imacros|-M[FTQ]|-[DUILlox])(.*)", re.DOTALL)
_APART = ("-mllvm", "-Xlinker", "-z", "-u", "-T", "--param")
_LONG_WITH_VALUE = ("--npu-arch", "--npu-soc", "--cce-aicore-arch", "--cce-soc-version", "--cce-soc-core-type")
_PREPROCESSOR = ("-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros")
_LINKER = re.compile(r"-[lLzuT]|-Xlinker|-Wl,.*|-shared|-rdynamic|-r|-(no-)?pie|-static-lib.*|-fuse-ld=.*")
_STRIPS = re.compile(r"-s|-Wl,(-[sS]|--strip-(all|debug))")
# Warnings, and what only steers the code that the vendor's compiler makes for a chip.
_WITHOUT_EFFECT = re.compile(
    r"-W.*|-pedantic.*|-mllvm|-X(host|aicore)-(start|end)|--gcc-toolchain|--run-mode|--enable-simt|-f(no-)?color-diag.*"
    r"|--cce-(fatobj-link|enable-print|pto-enable|mask-opt|res-usage|simd-vf-fusion|auto-sync-log|ignore-always-inline"
    r"|disable-kernel-global-attr-check|long-call|long-scbz)"
)
_CORE_ARCHITECTURE = re.compile(r"dav-c(220|310)(?:-(vec|cube))?")
_KINDS = {"vec": ["VEC"], "cube": ["CUBE"], None: ["VEC", "CUBE"]}
_CORE_TYPES = {"VecCore": "vec", "CubeCore": "cube", "AICore": None}
_SWITCH = {"": True, "on": True, "true": True, "off": False, "false": False}
_SUFFIXES = {".asc": "asc", ".cce": "cce", ".c": "c", ".s": "assembler", ".S": "assembler-with-cpp"}
_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".C")
DEVICE_LANGUAGES = ("asc", "cce")


class Source(NamedTuple):
    path: str
    language: str  # as `-x` names it; empty for a C++ file without `-x`


@dataclass
class CommandLine:
    linked: list[Source | str] = field(default_factory=list)  # sources, other inputs and the linker's flags, in order
    output: str | None = None
    stops_after: str | None = None  # -c, -E, -M or -MM
    product: Product | None = None
    kinds: list[str] = field(default_factory=list)  # of core, as in `__DAV_VEC__`
    auto_sync: bool = True
    standard: str | None = None
    preprocessor: list[tuple[str, str]] = field(default_factory=list)
    dependencies: list[tuple[str, str]] = field(default_factory=list)  # -MD and its kin
    others: list[str] = field(default_factory=list)  # for the system's compiler
    has_inputs: bool = False

    @property
    def sources(self) -> list[Source]:
        """A C++ file without `-x` is device code if the command names a chip."""
        return [self.resolved(each) for each in self.linked if isinstance(each, Source)]

    def resolved(self, source: Source) -> Source:
        return source._replace(language=source.language or ("cce" if self.product else "c++"))


def read_command_line(arguments: Sequence[str]) -> CommandLine:
    """Raises a `Fault` for a flag that would change the program in a way that ascsim does not model."""
    line, language = CommandLine(), ""
    for flag, value in _flags(_expanded(arguments, ())):
        words = [flag, value] if value else [flag]
        if not flag:
            suffix = Path(value).suffix
            is_linked_as_is = suffix in (".o", ".a") or ".so" in Path(value).suffixes
            is_source = not is_linked_as_is and (language or suffix in _SUFFIXES or suffix in _CPP_SUFFIXES)
            line.linked.append(Source(value, language or _SUFFIXES.get(suffix, "")) if is_source else value)
            line.has_inputs = True
        elif flag in ("-x", "--asc-aicore-lang"):
            language = "" if value == "none" else value or "asc"
            if language == "aicpu":
                raise _not_simulated("-x aicpu", "ascsim has no AI CPU")
        elif flag == "-o":
            line.output = value
        elif flag in ("-c", "-E", "-M", "-MM"):
            line.stops_after = flag if line.stops_after in (None, "-c") else line.stops_after
        elif flag in ("-MD", "-MMD", "-MP", "-MF", "-MT", "-MQ"):
            line.dependencies.append((flag, value))
        elif flag in _PREPROCESSOR:
            line.preprocessor.append((flag, value))
        elif flag.startswith("-std=") or flag == "--std":
            line.standard = value or flag.removeprefix("-std=")
        elif _STRIPS.fullmatch(flag):
            continue  # the recorder needs the table of source lines
        elif _LINKER.fullmatch(flag):
            line.linked += [flag + value] if flag in ("-l", "-L") else words
        elif flag in _LONG_WITH_VALUE:
            _choose_chip(line, flag, value)
        elif flag == "--cce-auto-sync" and value in _SWITCH:
            line.auto_sync = _SWITCH[value]
        elif _WITHOUT_EFFECT.fullmatch(flag):
            continue
        elif flag.startswith(("--cce", "--npu", "--asc", "--aicore")) or flag in ("-dc", "-S", "-static"):
            raise _not_simulated("=".join(words), "leave it out; docs/building.md lists the flags")
        else:
            line.others += ["=".join(words)] if flag.startswith("--") else words
    return line


def _not_simulated(flag: str, way_out: str) -> Fault:
    return Fault(Code.NOT_SIMULATED, f"ascsim does not simulate the flag `{flag}`", help=way_out)


def _choose_chip(line: CommandLine, flag: str, value: str) -> None:
    if flag == "--cce-soc-core-type":
        if value not in _CORE_TYPES:
            raise _not_simulated(f"{flag}={value}", f"use {', '.join(_CORE_TYPES)}")
        line.kinds = _KINDS[_CORE_TYPES[value]]
        return
    if flag != "--cce-aicore-arch":
        product = product_named(value)
    elif match := _CORE_ARCHITECTURE.fullmatch(value):
        product, line.kinds = Product.A2 if match[1] == "220" else Product.A950, _KINDS[match[2]]
    else:
        way_out = "use dav-c220 or dav-c310, with -vec or -cube for one kind of core"
        raise Fault(Code.UNSUPPORTED_PRODUCT, f"ascsim does not simulate the core `{value}`", help=way_out)
    if (line.product, product) != (Product.A3, Product.A2):  # the architecture of A3 is that of A2
        line.product = product


def _expanded(arguments: Sequence[str], reading: tuple[str, ...]) -> Iterator[str]:
    """Puts the words of each response file in the place of `@FILE`, and unwraps `-Wp,`."""
    for word in arguments:
        if not word.startswith("@"):
            yield from word.split(",")[1:] if word.startswith("-Wp,") else [word]
            continue
        try:
            if word in reading:
                raise ValueError("it names itself")
            words = shlex.split(Path(word[1:]).read_text("utf-8", "surrogateescape"))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise Fault(Code.FILE, f"cannot read the response file {word[1:]}: {reason}") from None
        yield from _expanded(words, (*reading, word))


def _flags(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    """Yields each flag and its value. An input is a value without a flag."""
    for word in words:
        flag, value, needs_value = word, "", word in _APART or word in _LONG_WITH_VALUE
        if word == "-" or not word.startswith("-"):
            flag, value = "", word
        elif word.startswith("--"):
            flag, _, value = word.partition("=")
        elif match := _JOINED_OR_APART.fullmatch(word):
            flag, value, needs_value = match[1], match[2], not match[2]
        if needs_value and not (value := next(words, "")):
            raise Fault(Code.SYNTAX, f"`{flag}` needs a value")
        yield flag, value
