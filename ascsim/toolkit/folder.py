"""A folder in the shape of the vendor's toolkit. Build folders remember its paths, so it stays in the cache."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shlex
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from asc_isa.faults import Code, Fault
from ascsim.recording.building.cache import cache_folder
from ascsim.recording.building.toolchain import INCLUDE, Compiler, runtime_texts

PRODUCT_VARIABLE = "ASCSIM_PRODUCT"  # for a command line that names no chip
_COMPILER_NAMES = ("bisheng", "ccec")
_HERE = Path(__file__).resolve().parent
_HOME_VARIABLES = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_INSTALL_PATH", "ASCEND_CANN_PACKAGE_PATH")
# Each is the runtime under another name. A function of theirs that it lacks is the compiler's or the linker's error.
_LIBRARIES = """ascendcl acl_rt runtime ascendc_runtime runtime_camodel npu_drv_camodel tiling_api platform register
    graph_base c_sec unified_dlog ascendalog error_manager profapi ge_common_base mmpa ascend_dump nnopbase"""


class Toolkit:
    """There is one for each installation of ascsim. It is made, or brought up to date, when it is first used."""

    def __init__(self) -> None:
        self.home = cache_folder().absolute() / f"toolkit-{_digest([os.fsencode(f'{sys.prefix} {_HERE}')])}"
        self.libraries = self.home / "lib64"
        self.runtime = self.libraries / "libascsim.so"
        self.stamp = self.home / "version"
        # Ascsim's own compiles must not come back to the driver.
        if any(os.path.basename(word) in (*_COMPILER_NAMES, "ascsim") for word in os.environ.get("CXX", "").split()):
            self._own_variables = {"CXX": os.environ.pop("CXX")}
        else:
            self._own_variables = {}
        try:
            self._update()
        except OSError as error:
            message = f"cannot write {error.filename or self.home}: {error.strerror}"
            raise Fault(Code.FILE, message, help="name a folder that you can write in XDG_CACHE_HOME") from None

    def environment(self) -> dict[str, str]:
        """Returns ours, with what the vendor's `set_env.sh` would add."""
        variables = {**os.environ, **self._own_variables, **dict.fromkeys(_HOME_VARIABLES, str(self.home))}
        variables["ASC_DIR"] = str(self.home / "cmake")
        variables["PATH"] = os.pathsep.join([str(self.home / "bin"), os.environ.get("PATH", os.defpath)])
        for name in ("LIBRARY_PATH", "LD_LIBRARY_PATH"):
            variables[name] = os.pathsep.join(filter(None, [str(self.libraries), os.environ.get(name)]))
        return variables

    def _update(self) -> None:
        version = _digest([Path(__file__).read_bytes(), *runtime_texts()])
        self.home.mkdir(parents=True, exist_ok=True)
        with open(self.home / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (self.stamp.exists() and self.runtime.exists() and self.stamp.read_text() == version):
                self._lay_out()
                self._build_runtime()
                self.stamp.write_text(version)

    def _lay_out(self) -> None:
        driver = "exec " + _python("from cli.main import main; main(prog_name='ascsim')") + ' cc "$@"'
        for name in _COMPILER_NAMES:
            _write_script(self.home / "bin" / name, driver)
        # It must outlast a SIGTERM for the program, to report on that.
        recorder = "trap '' TERM\n" + _python("from cli.attached import main; main()") + ' "$@" &'
        _write_script(self.libraries / "ascsim-recorder", recorder)
        for name in ("set_env.sh", "bin/setenv.bash"):
            (self.home / name).write_text("# `ascsim exec` has set the variables.\n")
        links = {f"lib64/lib{name}.so": self.runtime for name in _LIBRARIES.split()}
        links |= {"include": INCLUDE, "cmake": _HERE / "cmake", f"{os.uname().machine}-linux": self.home}
        for part in ("compiler", "tools"):
            links[f"{part}/tikcpp/ascendc_kernel_cmake"] = _HERE / "cmake"
        for part in ("ccec_compiler", "compiler/ccec_compiler", "tools/bisheng_compiler"):
            links[f"{part}/bin"] = self.home / "bin"
        for name, target in links.items():
            link = self.home / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(target)

    def _build_runtime(self) -> None:
        """Its own path is its name, so that whatever is linked with it finds it without any variable."""
        compiler = Compiler("gnu++17")
        flags = ["-Xlinker", f"-soname={self.runtime}", "-Wl,-Bsymbolic-functions,-z,nodelete"]
        with tempfile.TemporaryDirectory(dir=self.home) as scratch:
            compiler.link([str(compiler.runtime(Path(scratch))), *flags], Path(scratch, "new.so"), "-shared")
            os.replace(Path(scratch, "new.so"), self.runtime)


def _digest(texts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:12]


def _python(statements: str) -> str:
    """Returns a shell command that runs them in this installation, whatever the working folder holds."""
    program = f"import sys; sys.path = [{str(_HERE.parent.parent)!r}, *filter(None, sys.path)]; {statements}"
    return shlex.join([sys.executable, "-c", program])


def _write_script(path: Path, commands: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(os.fsencode(f"#!/bin/sh\n{commands}\n"))
    path.chmod(0o755)
