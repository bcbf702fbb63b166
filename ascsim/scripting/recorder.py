"""Builds a trace from Python calls, checking each as it is made."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa import registry
from asc_isa.dtypes import DType
from asc_isa.faults import ERROR, Code, Fault
from asc_isa.numerics import Array
from asc_isa.params import PointerType, RegisterType, register_type_named
from asc_isa.products import product_named
from asc_isa.values import Scalar
from ascsim import tensors
from ascsim.python_data import read_python_data
from ascsim.result import Result
from ascsim.running import Simulation
from ascsim.scripting.handles import Handle, checked_name, element_type, spelt
from ascsim.scripting.methods import InstructionMethod
from ascsim.scripting.rolling import Entry, RolledText
from ascsim.traces import AssemblyError, Trace, finding_of
from assembler.assemble import assemble
from assembler.lowering.builder import Builder, Options
from assembler.program import CallStatement
from assembler.reader import Assembler
from assembler.syntax.headers import FORMAT_VERSION
from assembler.values.data import Contents
from assembler.values.places import place_in
from assembler.values.typecheck import POSITION_CALLS
from interpreter.run.scheduler import Machine

Shape = int | Sequence[int]

_HERE = os.path.dirname(__file__)


def _buffer_method(memory: str) -> Any:
    def declare(
        self: Recorder,
        name: str,
        data: Any = None,
        dtype: Any = None,
        shape: Shape | None = None,
        *,
        address: int | None = None,
    ) -> Handle:
        return self._buffer(memory, name, data, dtype, shape, address)

    declare.__name__ = memory
    declare.__doc__ = f"Declares a buffer in {memory.upper()}. An array as `data` gives the type and the shape."
    return declare


class Recorder:
    """Writes a kernel in Python: every instruction is a method. See docs/recording-python.md.

    A call that does not assemble raises `AssemblyError` and is left out. What only running can find is in the
    findings of `run()`, with the Python line as their `source`.
    """

    def __init__(self, product: str = "a2") -> None:
        try:
            self._product = product_named(str(product))
        except Fault as fault:
            raise AssemblyError([finding_of(fault, "<recorder>")]) from None
        self._header = [f".ascsim {FORMAT_VERSION}", f".product {self._product}"]
        self._entries: list[Entry] = []
        self._pointers: set[str] = set()
        self._results: dict[str, str] = {}  # the directive that would declare each one's variable
        # Copies of the caller's data, by the name that `file()` has until the trace is saved.
        self._files: dict[str, tuple[Array, DType]] = {}
        self._uncopied: dict[str, Any] = {}  # the data of the line that is being added
        self._numbers = itertools.count()
        self._restart()

    gm, ub, l1, l0a, l0b, l0c, bt, fb = map(_buffer_method, ("gm", "ub", "l1", "l0a", "l0b", "l0c", "bt", "fb"))
    ssbuf = _buffer_method("ssbuf")

    def reg(self, name: str, dtype: Any, data: Any = None) -> Handle:
        """Declares a register: of an element type, or "vector_bool", "addr_reg" and the like."""
        type_ = (isinstance(dtype, str) and register_type_named(dtype)) or RegisterType(element_type(dtype))
        return self._declare(f".reg {type_} {checked_name(name)}{self._data(name, data)}", name)

    def var(self, name: str, dtype: Any, value: Any = None) -> Handle:
        """Declares a scalar or a config; with `dtype="auto"`, a variable of the value's type, such as a pointer."""
        initial = "" if value is None else f" = {spelt(value)}"
        if isinstance(dtype, str) and dtype == "auto":
            return self._declare(f"auto {checked_name(name)}{initial};", name, getattr(value, "_is_pointer", False))
        is_config = isinstance(dtype, str) and dtype.endswith("_config")
        return self._declare(
            f".var {checked_name(dtype) if is_config else element_type(dtype)} {checked_name(name)}{initial}", name
        )

    def tile(
        self,
        name: str,
        location: str = "Vec",
        dtype: Any = None,
        shape: Shape | None = None,
        data: Any = None,
        *,
        address: int | None = None,
        **options: Any,
    ) -> Handle:
        """Declares a PTO tile. The options are those of `.tile`: `valid`, `layout`, `pad`."""
        head = f".tile {checked_name(location)} {_declarator(name, data, dtype, shape, address)}"
        return self._declare(head + _options(options) + self._data(name, data), name)

    def view(self, name: str, pointer: Handle, shape: Sequence[int], **options: Any) -> Handle:
        """Declares a PTO GlobalTensor. The options are those of `.view`: `stride`, `layout`."""
        return self._declare(
            f".view {checked_name(name)} = {spelt(pointer)}{_options({'shape': shape, **options})}", name
        )

    def fifo(self, name: str, pointer: Handle | None = None, **options: Any) -> Handle:
        """Declares a PTO TPipe. The options are those of `.fifo`: `dir`, `slot_size`, `slots` and so on."""
        ring = "" if pointer is None else f" = {spelt(pointer)}"
        return self._declare(f".fifo {checked_name(name)}{ring}{_options(options)}", name)

    def core(self, kind: str = "vector", number: int = 0) -> None:
        """The calls that follow go to this core. In a launch of both kinds, name a cube core first."""
        self._emit(f".core {checked_name(kind)} {int(number)}")
        self._entries[-1] = self._entries[-1]._replace(position=self._builder.core_program.position)

    def cores(self, count: int, kind: str = "vector") -> Iterator[int]:
        """`for i in k.cores(8):` records the loop's body on each of these cores."""
        self._emit(f".core {checked_name(kind)} 0..{int(count)}")
        for number in range(count):
            self.core(kind, number)
            yield number

    def launch(self, name: str | None = None, blocks: int | None = None) -> None:
        """Starts another kernel: on-chip state is undefined again."""
        self._emit(f".launch {checked_name(name) if name else ''}".rstrip() + _options({"blocks": blocks}))

    def host(self) -> None:
        """Every core has finished; what follows works on global memory."""
        self._emit(".host")

    @contextmanager
    def vf(self) -> Iterator[None]:
        """`with k.vf():` is one vector function of the 950."""
        self._emit(".vf")
        try:
            yield
        finally:
            self._emit(".end")

    def set(self, place: Handle, data: Any) -> None:
        """The host writes global memory."""
        self._emit(f".set {spelt(place)}{self._data('set', data)}", place)

    def expect(
        self, place: Handle, data: Any, *, rtol: float | None = None, atol: float | None = None, ulp: int | None = None
    ) -> None:
        """Compares when the trace runs: bit for bit, unless a tolerance is given."""
        tolerances = _options({"rtol": rtol, "atol": atol, "ulp": ulp})
        self._emit(f".expect {spelt(place)}{self._data('expected', data)}{tolerances}", place)

    def print(self, place: Handle) -> None:
        self._emit(f".print {spelt(place)}")

    @property
    def text(self) -> str:
        """The trace so far, with its loops rolled up. Its data files get their final names when it is saved."""
        return "\n".join([*self._header, *RolledText(self._entries, self._pointers, self._results).lines(), ""])

    def run(self, inputs: Mapping[str, Any] | None = None, *, checks: bool = True, strict: bool = False) -> Result:
        """Replays the trace so far, as `ascsim.run` does."""
        inputs = inputs or {}
        program = assemble(self.text, "<recorder>", self._product, Options(self._load, given=frozenset(inputs)))
        return Simulation(program, inputs, checks=checks).run_detached(strict)

    def save(self, path: Trace) -> None:
        """Writes the trace, and its data as .npy files beside it."""
        path = Path(path)
        prefix = tensors.data_file_prefix(path)
        data = {f"{prefix}.{name}": held for name, held in self._files.items()}
        tensors.save_trace(path, self.text.replace(' = file("', f' = file("{prefix}.'), data)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def _restart(self) -> None:
        self._assembler = Assembler("<recorder>", self._product, Options(self._load))
        self._assembler.feed("\n".join([*self._header, *(part for entry in self._entries for part in entry[:2])]))
        self._location = ""  # what the assembler's latest `.loc` says
        self._machine: Machine | None = None

    def _load(self, name: str, dtype: DType, count: int | None) -> Contents:
        """Stands in for `file()`."""
        if name not in self._files:
            stored = tensors.contents_of(self._uncopied[name], name.removesuffix(".npy"), dtype, count).whole().stored
            self._files[name] = stored.copy(), dtype  # the caller may go on to change the array
        stored = self._files[name][0]
        if count is not None and count != len(stored):
            raise Fault(Code.FILE, f"the data has {len(stored)} elements, but the place has {count}")
        return Contents(stored)

    def _copy_remaining_data(self, place: Handle) -> None:
        """Assembling reads no data for a place whose bounds are variables. By the run, it may have been changed."""
        program = self._assembler.program
        try:
            for name in self._uncopied.keys() - self._files.keys():
                self._load(name, place_in(self._builder.scope, spelt(place)).dtype, None)
        except Fault as fault:
            program.report.add(fault, program.source.line_count)

    def _emit(self, line: str, place: Handle | None = None) -> None:
        """Adds a line to the trace, or raises `AssemblyError`. `place` is what the line has data for."""
        frame = sys._getframe(1)
        while frame.f_back and (
            frame.f_code.co_filename.startswith(_HERE) or frame.f_globals.get("__name__") == "contextlib"
        ):
            frame = frame.f_back
        file = os.path.basename(frame.f_code.co_filename).replace('"', "'")
        location = f'.loc "{file}" {frame.f_lineno}'
        lines = [line] if location == self._location else [location, line]
        assembler, report = self._assembler, self._assembler.program.report
        assembler.feed("\n".join(lines))
        if assembler.launches.found_mixed_late:
            message = "a cube core after a vector core would change that core's `block_idx`"
            report.add(
                Fault(Code.CONSTRAINT, message, help="record a cube core first"), assembler.program.source.line_count
            )
        if place is not None and not report.errors:
            self._copy_remaining_data(place)
        self._uncopied.clear()
        if report.errors:
            errors = [finding for finding in report.findings if finding.severity == ERROR]
            self._restart()
            raise AssemblyError(errors, str(self._product))
        self._entries.append(Entry(location, line))
        self._location = "" if line == ".host" else location

    def _declare(self, line: str, name: str, is_pointer: bool = False) -> Handle:
        self._emit(line)
        if is_pointer:
            self._pointers.add(name)
        return Handle(self, name, is_pointer)

    def _buffer(
        self, memory: str, name: str, data: Any, dtype: Any, shape: Shape | None, address: int | None
    ) -> Handle:
        return self._declare(
            f".{memory} {_declarator(name, data, dtype, shape, address)}{self._data(name, data)}", name, True
        )

    def _data(self, name: str, data: Any) -> str:
        if data is None:
            return ""
        if isinstance(data, (int, float, np.generic, Handle)):
            return f" = {spelt(data)}"
        taken = {file.lower() for file in self._files}  # some file systems ignore case
        names = (f"{name}.{number}.npy" if number else f"{name}.npy" for number in range(len(taken) + 1))
        file = next(each for each in names if each.lower() not in taken)
        self._uncopied = {file: data}
        return f' = file("{file}")'

    @property
    def _builder(self) -> Builder:
        return self._assembler.builders[-1]

    def _new_name(self, stem: str) -> str:
        """No two results have the same name, even on different cores."""
        return next(name for number in self._numbers if not self._builder.is_declared(name := f"{stem}{number}"))

    def _call(self, name: str, operands: Sequence[Any], named: Mapping[str, Any]) -> Any:
        """Returns a handle to the result, if the instruction has one."""
        if name in POSITION_CALLS and not (operands or named):
            return getattr(self._builder.core_program.position, POSITION_CALLS[name])
        given = [*map(spelt, operands), *(f"{key.rstrip('_')}={spelt(v)}" for key, v in named.items() if v is not None)]
        returns = {o.returns for o in registry.overloads_named(name) if self._product in o.products}
        if returns <= {None}:
            return self._emit(f"{name} {', '.join(given)}".rstrip())
        if None not in returns:
            return self._new_variable(f"{name}({', '.join(given)})")
        self._emit(f"{name} {', '.join(given)}")
        last = self._builder.output.statements[-1]
        if isinstance(last, CallStatement) and last.overload.returns:  # only resolving it could tell
            self._entries.pop()
            self._restart()
            return self._new_variable(f"{name}({', '.join(given)})")

    def _new_variable(self, expression: str) -> Handle:
        name = self._new_name("r")
        self._emit(f"auto {name} = {expression};")
        symbol = self._builder.scope.symbols[name]
        type_ = symbol.read((0, 0)).type if symbol.read else None
        if isinstance(type_, (DType, RegisterType)):
            self._results[name] = f"{'.var' if isinstance(type_, DType) else '.reg'} {type_}"
        return Handle(self, name, isinstance(type_, PointerType))

    def _is_register(self, text: str) -> bool:
        symbol = self._builder.scope.find(text.rpartition(")")[2])
        return bool(symbol and symbol.read and isinstance(symbol.read((0, 0)).type, RegisterType))

    def _value_of(self, expression: str) -> int | float:
        """Runs the kernel so far. The trace keeps what Python relied on as an `.assume`."""
        name = self._new_variable(expression)._text
        self._machine = machine = self._machine or Machine(self._assembler.program)
        machine.run(is_complete=False)
        if machine.stopped:
            raise AssemblyError([f for f in machine.report.findings if f.severity == ERROR], str(self._product))
        core = next(core for core in machine.cores if core.program is self._builder.core_program)
        if not core.has_issued_all or core.scalar.queue:
            raise RuntimeError(f"`{expression}` is not known yet: {core.position} waits for calls that come later")
        held = place_in(self._builder.scope, name).selection.evaluate(core.slots).holder
        value = float(held) if isinstance(held, Scalar) else held
        self._emit(f".assume {name} == {value!r}" if value == value else f".assume {name} != {name}")
        return value


def _declarator(name: str, data: Any, dtype: Any, shape: Shape | None, address: int | None) -> str:
    """Returns `TYPE NAME[SHAPE] @ ADDRESS`. An array or a typed memoryview as `data` gives what is left out."""
    if isinstance(data, (np.ndarray, list, tuple, memoryview)) and (dtype is None or shape is None):
        try:
            array, form = read_python_data(data, f"the data for `{name}`")
        except Fault as fault:
            raise AssemblyError([finding_of(fault, "<recorder>")]) from None
        if dtype is None and form == "array":
            dtype = array.dtype
        if shape is None and form != "raw":
            shape = array.shape or 1
    if dtype is None and isinstance(data, np.generic):
        dtype = data.dtype
    if dtype is None or shape is None:
        raise TypeError(f"`{name}` needs an array as its data, or else `dtype` and `shape`")
    extents = [shape] if isinstance(shape, (int, np.integer)) else shape
    placed = "" if address is None else f" @ {int(address)}"
    return f"{element_type(dtype)} {checked_name(name)}[{', '.join(str(int(extent)) for extent in extents)}]{placed}"


def _options(options: Mapping[str, Any]) -> str:
    return "".join(f" {checked_name(name)}={spelt(value)}" for name, value in options.items() if value is not None)


for _name in registry.names():
    if _name.isidentifier():
        setattr(Recorder, _name, InstructionMethod(_name))
