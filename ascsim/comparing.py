"""`ascsim.diff`: compares two dumps or arrays."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from asc_isa.dtypes import F64, I64, SPELLINGS, U64, VOID, DType, dtype_named
from asc_isa.faults import NOTE, Code, Fault, did_you_mean
from asc_isa.numerics import decode, dtype_from, dtype_of_numpy, from_numpy
from ascsim.dumps import Dump, DumpError, Tensor, read_selection
from ascsim.python_data import list_as, read_python_data
from ascsim.rendering.comparison import show_facts
from ascsim.rendering.findings import show_findings, tally, verdict
from ascsim.rendering.sheet import Sheet, counted, plain_text
from ascsim.tensors import dump_fault, holds_codes
from ascsim.traces import AssemblyError, finding_of
from assembler.support.findings import Finding, are_passing
from assembler.support.limits import Limits
from interpreter.compare.comparison import Comparison
from interpreter.compare.criteria import Criterion
from interpreter.compare.elements import ComparedArray
from interpreter.compare.patterns import patterns_of
from interpreter.observe.expectations import file_faults, mismatch


class Diff:
    """How two dumps differ. `str()` of it is the report that `ascsim diff` prints."""

    def __init__(self, findings: list[Finding], comparisons: dict[str, Comparison]) -> None:
        self.findings = findings
        self._comparisons = comparisons

    @property
    def ok(self) -> bool:
        return are_passing(self.findings)

    def __bool__(self) -> bool:
        raise TypeError("a Diff is neither true nor false: ask for its `ok`")

    @property
    def mismatched(self) -> int:
        return sum(comparison.mismatched for comparison in self._comparisons.values())

    @property
    def statistics(self) -> list[dict[str, Any]]:
        """For each pair of tensors, as in the JSON."""
        return [{"name": name or None, **comparison.figures()} for name, comparison in self._comparisons.items()]

    def to_json(self) -> dict[str, Any]:
        findings = [finding.to_json() for finding in self.findings]
        return {"ok": self.ok, "product": None, "findings": findings, "statistics": self.statistics}

    def _show(self, sheet: Sheet) -> None:
        show_findings(sheet, self.findings)
        comparisons = list(self._comparisons.values())
        if len(comparisons) == 1 and not self.mismatched:
            show_facts(sheet, comparisons[0], "")
        compared = counted(sum(comparison.compared for comparison in comparisons), "element")
        tensors = f" in {len(comparisons):,} tensors" if len(comparisons) > 1 else ""
        summary = [f"{self.mismatched:,} wrong of {compared}{tensors}", tally(self.findings)]
        sheet.line(verdict(self.ok), ": ", "; ".join(filter(None, summary)))

    def __str__(self) -> str:
        return plain_text(self._show)

    def __repr__(self) -> str:
        return f"<ascsim.Diff: {'ok' if self.ok else 'failed'}, {self.mismatched} mismatched>"


def diff(
    actual: Any,
    expected: Any,
    *,
    dtype: Any = None,
    shape: Sequence[int] | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    ulp: int | None = None,
    ratio: float | None = None,
    preset: str | None = None,
    limits: Limits | None = None,
) -> Diff:
    """Compares two arrays or dumps (`FILE` or `FILE:SELECTOR`): bit for bit, unless a tolerance or a preset is given.

    `dtype` is for a side that states none. Inputs that cannot be compared raise `AssemblyError`.
    """
    name = os.fspath(actual) if _is_path(actual) else "actual"
    try:
        criterion = Criterion(rtol, atol, ulp, ratio, preset).checked()
        with (limits or Limits()).in_force():
            dumps = _opened(actual, "actual"), _opened(expected, "expected")
        with np.errstate(all="ignore"):
            return _diff(name, dumps, element_type(dtype), shape, criterion)
    except (Fault, DumpError) as error:
        raise AssemblyError([refusal(error, name)]) from None


def refusal(error: Fault | DumpError, file: str) -> Finding:
    return finding_of(dump_fault(error) if isinstance(error, DumpError) else error, file)


def element_type(name: Any) -> DType | None:
    """Returns the element type with this name or this NumPy type."""
    if name is None:
        return None
    dtype = dtype_named(name) if isinstance(name, str) else dtype_from(name)
    if dtype in (None, VOID):
        way_out = did_you_mean(str(name), SPELLINGS) or "use one such as float16, float32 or int32"
        raise Fault(Code.UNKNOWN_NAME, f"no element type is called `{name}`", help=way_out)
    return dtype


def _is_path(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike))


def _opened(value: Any, label: str) -> Dump:
    if _is_path(value):
        return read_selection(os.fspath(value))
    array, form = read_python_data(value, label)
    if form == "raw":
        return Dump(Path(label), form, (Tensor(array, path=Path(label)),))
    dtype = dtype_of_numpy(array.dtype)
    if dtype is None:
        raise Fault(
            Code.FILE, f"{label} holds {array.dtype}, which is no element type", help="pass an array of numbers"
        )
    stored = from_numpy(array, dtype)
    return Dump(Path(label), form, (Tensor(stored, dtype, array.shape, path=Path(label)),))


def _diff(
    file: str, dumps: tuple[Dump, Dump], dtype: DType | None, shape: Sequence[int] | None, criterion: Criterion
) -> Diff:
    pairs, faults = _paired(*dumps)
    findings, comparisons = [], {}
    for name, (actual, expected) in pairs.items():
        actual, expected = _of_one_type(*_with_lists_typed(actual, expected, dumps, dtype), dtype)
        assert actual.dtype is not None
        if actual.stored.nbytes != expected.stored.nbytes:
            raise _size_fault(actual, expected)
        if shape is None and actual.shape and expected.shape and actual.shape != expected.shape:
            shapes = f"{list(actual.shape)} and {list(expected.shape)}"
            faults.append(
                Fault(Code.FILE, f"the shapes differ, {shapes}, so elements are paired in order", severity=NOTE)
            )
        sides = ComparedArray.of_tensor("actual", actual), ComparedArray.of_tensor("expected", expected)
        common = expected.typed(None, shape).shape or actual.shape
        comparison = comparisons[name] = Comparison(*sides, actual.dtype, criterion, None, common)
        comparison.settled(patterns_of(comparison))
        if comparison.mismatched:
            findings.append(
                replace(finding_of(mismatch(comparison, name and f"`{name}`"), file), comparison=comparison)
            )
        for tensor, side in zip((actual, expected), sides):
            faults += file_faults(f"{tensor.path}:{name}" if name else tensor.path, (), side)
    if not any(comparison.compared for comparison in comparisons.values()):
        raise Fault(Code.FILE, "nothing was compared", found="no element has a value on both sides")
    faults += [fault for dump in dumps for fault in file_faults(dump.path, dump.problems)]
    return Diff(findings + [finding_of(fault, file) for fault in {f.message: f for f in faults}.values()], comparisons)


def _paired(actual: Dump, expected: Dump) -> tuple[dict[str, tuple[Tensor, Tensor]], list[Fault]]:
    """Pairs two lone tensors, or else those with the same selector. Also returns a fault for each that is left over."""
    if len(actual.tensors) == len(expected.tensors) == 1:
        return {"": (actual.tensors[0], expected.tensors[0])}, []
    mine, theirs = ({tensor.selector: tensor for tensor in dump.tensors} for dump in (actual, expected))
    pairs = {name: (tensor, theirs[name]) for name, tensor in mine.items() if name in theirs}
    ambiguous = len(mine) < len(actual.tensors) or len(theirs) < len(expected.tensors)
    if not pairs or ambiguous or min(len(mine), len(theirs)) == 1:
        many = actual if len(actual.tensors) > 1 else expected
        way_out = f"pick one, as in {many.path}:{many.tensors[0].selector}; `ascsim show` lists them"
        raise Fault(Code.FILE, f"{many.path} has {len(many.tensors)} tensors, which cannot be paired", help=way_out)
    return pairs, [
        Fault(Code.FILE, f"`{name}` is only in {dump.path}, so it is not compared")
        for dump, names in ((actual, mine), (expected, theirs))
        for name in names
        if name not in pairs
    ]


def _with_lists_typed(
    actual: Tensor, expected: Tensor, dumps: tuple[Dump, Dump], given: DType | None
) -> tuple[Tensor, Tensor]:
    """A Python list has no type of its own, so it takes the given one, or the other side's, if its numbers fit that."""
    actual_is_list, expected_is_list = (dump.format == "list" for dump in dumps)
    may_round = given is not None or not (actual_is_list and expected_is_list)
    if actual_is_list:
        actual = _list_typed(actual, given or expected.dtype, may_round)
    if expected_is_list:
        expected = _list_typed(expected, given or actual.dtype, may_round)
    return actual, expected


def _list_typed(tensor: Tensor, dtype: DType | None, may_round: bool) -> Tensor:
    if dtype is None or dtype.packed or tensor.dtype not in (I64, U64, F64) or tensor.dtype is dtype:
        return tensor
    stored = list_as(tensor.stored, dtype)
    if stored is None or (not may_round and decode(stored, dtype).tolist() != tensor.stored.tolist()):
        return tensor
    return replace(tensor, stored=stored, dtype=dtype)


def _of_one_type(actual: Tensor, expected: Tensor, given: DType | None) -> tuple[Tensor, Tensor]:
    stated = [tensor.dtype for tensor in (actual, expected) if tensor.dtype]
    stated.sort(key=lambda dtype: not (dtype.is_float or dtype.packed))  # an unsigned side may hold the other's codes
    both_text = actual.printed is not None and expected.printed is not None
    dtype = given or (stated[0] if stated else F64 if both_text else None)
    if dtype is None:
        raise Fault(Code.FILE, "neither side states its element type", help="give one, as in --dtype float16")
    return typed_as(actual, dtype), typed_as(expected, dtype)


def typed_as(tensor: Tensor, dtype: DType) -> Tensor:
    """Refuses a tensor that states another type, unless that only holds the codes of this one."""
    if tensor.dtype not in (None, dtype) and not holds_codes(tensor.dtype, dtype):
        way_out = f"ascsim converts nothing: save the data as {dtype}, or use {tensor.dtype} throughout"
        raise Fault(Code.FILE, f"{tensor.path} holds {tensor.dtype}, not {dtype}", help=way_out)
    return replace(tensor.typed(dtype), dtype=dtype)


def _size_fault(actual: Tensor, expected: Tensor) -> Fault:
    message = f"{actual.path} has {actual.size} elements of {actual.dtype}, and {expected.path} has {expected.size}"
    raw = [(t, other) for t, other in ((actual, expected), (expected, actual)) if t.shape is None and t.printed is None]
    found = f"{raw[0][0].path}: {raw[0][0].fits(raw[0][1].size)}" if raw else ""
    return Fault(Code.FILE, message, found=found, help="check the type, and that both hold the same tensor")
