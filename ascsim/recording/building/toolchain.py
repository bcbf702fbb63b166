"""The system's compiler and binutils."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from asc_isa.faults import Code, Fault
from ascsim.recording.building.cache import make_cached
from ascsim.recording.building.own_names import INCLUDE
from ascsim.recording.building.processes import output_of
from ascsim.recording.building.user_macros import without_clashes
from assembler.support.findings import Finding

_RUNTIME = INCLUDE.parent / "runtime"
CPP_API = INCLUDE / "ascsim" / "cpp"  # the runtime includes none of it
_INSTALL = "install g++ or clang++, as with `apt install g++` or `dnf install gcc-c++`, or name yours in CXX"

# Calls before every load and store, and none of the sanitizer's own bookkeeping: see runtime/hooks.cpp.
_HOOKS = ("asan-instrumentation-with-call-threshold=0", "asan-stack=0", "asan-globals=0")
_FRAMES = ("-fno-omit-frame-pointer", "-fno-optimize-sibling-calls")
_RELATIVE_FILE = re.compile(r'^# \d+ "[^/<]', re.MULTILINE)


class CompileError(Exception):
    """The sources do not build. Its text is what the compiler or the linker said."""

    missing: Fault | None = None  # names what it lacked: `main`, or the vendor's names that ascsim does not have
    findings: Sequence[Finding] = ()  # from Python: that fault, or the one that kept the compiler from starting


def wrapped_names() -> list[str]:
    """Returns the C library's functions in whose place the user's code calls the runtime's `__wrap_NAME`."""
    return re.findall(r"^\S+ __wrap_(\w+)\(", (_RUNTIME / "hooks.cpp").read_text("utf-8"), re.MULTILINE)


def runtime_texts() -> list[bytes]:
    """Returns all that the runtime is made from."""
    headers = [path for path in INCLUDE.rglob("*.h") if CPP_API not in path.parents]
    return [path.read_bytes() for path in sorted([*_RUNTIME.iterdir(), *headers])]


class Compiler:
    def __init__(self, standard: str, code_flags: Sequence[str] = ("-fno-pie",)) -> None:
        """`code_flags` say how the user's sources become code."""
        if not sys.platform.startswith("linux"):
            raise Fault(
                Code.NOT_SIMULATED, "recording C++ needs Linux", help="record there; the trace replays anywhere"
            )
        named = shlex.split(os.environ.get("CXX", ""))
        found = next(filter(shutil.which, named[:1] or ("g++", "clang++", "c++")), None)
        if found is None:
            raise Fault(
                Code.FILE, f"recording needs a C++ compiler, and found no {(named or ['g++'])[0]}", help=_INSTALL
            )
        self.command = [found, *named[1:]]
        self._standard = f"-std={standard}"
        self._code_flags = code_flags
        self._version = self._run(["--version"])
        self.is_clang = "clang" in self._version

    def _run(self, arguments: Sequence[str], given: str = "") -> str:
        status, output, complaints = output_of([*self.command, *arguments], given)
        if status:
            raise CompileError(complaints or f"{self.command[0]} failed with status {status}")
        return output

    def preprocess(self, source: str, flags: Sequence[str]) -> str:
        plain = () if self.is_clang else ("-ftrack-macro-expansion=0",)  # or system macros pass for system code
        prelude = ("-I", str(INCLUDE), "-include", str(INCLUDE / "ascsim" / "prelude.h"))
        return without_clashes(
            lambda file, given: self._run(["-E", "-w", self._standard, *plain, *given, "-x", "c++", file]),
            source,
            [*prelude, "-U_FORTIFY_SOURCE", *flags],
        )

    def compile(self, text: str, target: Path, with_types: bool = False) -> None:
        """Without optimisation, so that each access and each line of the source is still there.

        `with_types` puts the layouts of structs into the debugging information too.
        """
        hooks = [word for hook in _HOOKS for word in (("-mllvm", f"-{hook}") if self.is_clang else ("--param", hook))]
        if self.is_clang:
            hooks += ["-mllvm", "-asan-opt-same-temp=0", "-ferror-limit=0"]
        debugging = ["-gdwarf-4", "-g2" if with_types else "-g1"]
        flags = [self._standard, "-O0", *debugging, "-w", "-ffp-contract=off", "-fsanitize=kernel-address", *hooks]
        source = target.with_suffix(".ii")
        source.write_text(text, "utf-8", "surrogateescape")
        # The object names the source's files from the working folder.
        folder = [os.getcwdb()] if _RELATIVE_FILE.search(text) else []
        self._compile_cached(source, target, [*flags, *self._code_flags], [source.read_bytes(), *folder])

    def link(self, inputs: Sequence[str], target: Path, kind: str = "-no-pie") -> None:
        self._run([kind, "-pthread", *(f"-Wl,--wrap={name}" for name in wrapped_names()), *inputs, "-o", str(target)])

    def runtime(self, scratch: Path) -> Path:
        """Returns the object of the runtime, for a program or a shared library."""
        flags = ["-std=gnu++17", "-O1", "-w", "-U_FORTIFY_SOURCE", "-I", str(INCLUDE)]
        flags += ["-fPIC", "-fno-semantic-interposition", "-ftls-model=initial-exec"]
        self._compile_cached(_RUNTIME / "runtime.cpp", scratch / "runtime.o", flags, runtime_texts())
        return scratch / "runtime.o"

    def _compile_cached(self, source: Path, target: Path, flags: Sequence[str], contents: Sequence[bytes]) -> None:
        """`contents` are all that the object depends on, besides the compiler and its flags."""
        flags = ["-c", "-pipe", *flags, *_FRAMES]
        how = os.fsencode(f"{self.command} {self._version} {os.uname().machine} {flags}".replace(str(INCLUDE), ""))
        make_cached(target, [how, *contents], lambda: self._run([*flags, str(source), "-o", str(target)]))
