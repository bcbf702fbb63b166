"""The compiler driver. Device code is translated; host code and linking are left to the system's compiler."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from asc_isa.faults import Code, Fault
from asc_isa.products import Product, product_named
from ascsim.recording.building.objects import SeparateSource, check_one_product, notes_in
from ascsim.recording.building.toolchain import INCLUDE, CompileError, Compiler
from ascsim.recording.building.translation import Sources
from ascsim.toolkit.flags import DEVICE_LANGUAGES, CommandLine, Source
from ascsim.toolkit.folder import PRODUCT_VARIABLE, Toolkit

# Device code is never optimised, so of the flags for making code it gets only those that change its meaning.
_CHANGES_MEANING = re.compile(r"-f(no-)?((un)?signed-char|wrapv|permissive|char8_t)|-f(template|constexpr)-depth=.*")


class Driver:
    def __init__(self, line: CommandLine) -> None:
        self._line = line
        self._toolkit = Toolkit()
        # Our headers need C++17, with GNU's extensions.
        year = re.sub(r"^(c|gnu)\+\+", "", line.standard or "17")
        self._standard = f"gnu++{'17' if year in ('98', '03', '0x', '11', '1y', '14') else year}"
        self._compiler = Compiler(self._standard, ["-fPIC", *filter(_CHANGES_MEANING.fullmatch, line.others)])

    def run(self) -> None:
        """Raises a `CompileError` or a `Fault`."""
        line = self._line
        if not line.has_inputs:
            if not line.others:
                raise Fault(Code.FILE, "there is no input file", help="see `ascsim cc --help`")
            return self._system(line.others)  # a question, such as -dumpmachine
        if line.stops_after and line.output and len(line.sources) > 1:
            raise Fault(Code.SYNTAX, f"with {line.stops_after}, -o takes the output of one source only")
        if line.output and any(os.path.realpath(line.output) == os.path.realpath(each.path) for each in line.sources):
            raise Fault(Code.FILE, f"the output would replace the source {line.output}", help="name another with -o")
        with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
            inputs = [
                self._compile(line.resolved(each), Path(scratch, str(at))) if isinstance(each, Source) else each
                for at, each in enumerate(line.linked)
            ]
            if not line.stops_after:
                self._link(inputs)

    def _compile(self, source: Source, scratch: Path) -> str:
        """Returns the object."""
        line = self._line
        scratch.mkdir()
        named = line.output or f"{Path(source.path).stem}.o"
        target = Path(named) if line.stops_after == "-c" else scratch / "object.o"
        if source.language in DEVICE_LANGUAGES:
            self._compile_for_device(source, named, target, scratch)
        else:
            self._compile_for_host(source, named, target)
        return str(target)

    def _compile_for_host(self, source: Source, named: str, target: Path) -> None:
        line = self._line
        flags = [word for pair in [*line.preprocessor, *self._dependency_flags(named)] for word in pair if word]
        if line.standard or source.language == "c++":
            flags.append(f"-std={line.standard or self._standard}")
        output = str(target) if line.stops_after in (None, "-c") else line.output
        flags += [line.stops_after or "-c", *(["-o", output] if output else []), "-idirafter", str(INCLUDE)]
        self._system([*line.others, *flags, "-x", source.language, source.path])

    def _compile_for_device(self, source: Source, named: str, target: Path, scratch: Path) -> None:
        line = self._line
        product = line.product or product_named(os.environ.get(PRODUCT_VARIABLE) or str(Product.A2))
        sources = Sources([source.path], self._device_flags(source), standard=self._standard)
        separate = SeparateSource(self._compiler, sources, product, Path(named), target, scratch)
        if line.stops_after == "-E":
            return _write(line.output, separate.preprocessed())
        files = separate.read()
        flags = self._dependency_flags(named)
        if line.stops_after in ("-M", "-MM"):
            return _write(dict(flags).get("-MF", line.output), _rule(flags, f"{Path(source.path).stem}.o", files))
        separate.compile(line.auto_sync)
        if "-MF" in dict(flags):
            _write(dict(flags)["-MF"], _rule(flags, named, [*files, str(self._toolkit.stamp)]))

    def _device_flags(self, source: Source) -> list[str]:
        flags = [f"-D__DAV_{kind}__" for kind in self._line.kinds]
        flags += [flag for flag in self._line.others if flag == "-dM" or _CHANGES_MEANING.fullmatch(flag)]
        if source.language == "asc":
            flags.append("-DASCSIM_ASC_SOURCE")
        # A system header is not translated, and these may hold device code. Ours are on the path already.
        for flag, value in sorted(self._line.preprocessor, key=lambda pair: pair[0] == "-isystem"):
            if flag in ("-D", "-U"):
                flags.append(flag + value)
            elif not Path(value).resolve().is_relative_to(INCLUDE) or flag in ("-include", "-imacros"):
                flags += ["-I" if flag == "-isystem" else flag, value]
        return flags

    def _dependency_flags(self, named: str) -> list[tuple[str, str]]:
        """Returns them with the file and the target that `-MD` implies."""
        flags = list(self._line.dependencies)
        given = dict(flags).keys()
        if given & {"-MD", "-MMD"}:
            if "-MF" not in given:
                flags.append(("-MF", str(Path(named).with_suffix(".d"))))
            if not given & {"-MT", "-MQ"}:
                flags.append(("-MQ", named))
        return flags

    def _link(self, inputs: Sequence[str]) -> None:
        output = Path(self._line.output or "a.out")
        flags = [f"-L{self._toolkit.libraries}", "-pthread"]
        if "-shared" in inputs:
            flags.append("-Wl,-z,nodelete")  # the runtime keeps addresses in it
        if "-r" not in inputs:
            flags.append(str(self._toolkit.runtime))
        self._system([*self._line.others, *inputs, *flags, "-o", str(output)])
        binaries = [output, *(Path(each) for each in inputs if ".so" in each and not each.startswith("-"))]
        try:
            check_one_product(note for binary in binaries if binary.is_file() for note in notes_in(binary))
        except Fault:
            output.unlink()
            raise

    def _system(self, arguments: Sequence[str]) -> None:
        if subprocess.run([*self._compiler.command, *arguments]).returncode:
            raise CompileError("")  # it has said why


def _rule(flags: Sequence[tuple[str, str]], otherwise: str, files: Sequence[str]) -> str:
    """Returns the rule for `make` that says what an object depends on."""

    def quoted(path: str) -> str:
        return re.sub(r"([ #])", r"\\\1", path).replace("$", "$$")

    targets = [quoted(value) if flag == "-MQ" else value for flag, value in flags if flag in ("-MT", "-MQ")]
    rule = " \\\n ".join([f"{' '.join(targets) or quoted(otherwise)}:", *map(quoted, files)]) + "\n"
    return rule + "".join(f"{quoted(file)}:\n" for file in files[1:]) if "-MP" in dict(flags) else rule


def _write(path: str | None, text: str) -> None:
    if path in (None, "-"):
        sys.stdout.buffer.write(os.fsencode(text))
    else:
        Path(path).write_bytes(os.fsencode(text))
