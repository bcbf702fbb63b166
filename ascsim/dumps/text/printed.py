"""Tensors as PyTorch and NumPy print them, among the other lines of a log."""

from __future__ import annotations

import re
from dataclasses import replace
from math import prod
from typing import Any

from asc_isa.dtypes import BOOL, F32, F64, I64, DType
from ascsim.dumps.dump_file import CELL_COST, MAX_RANK, DumpFile, is_shape
from ascsim.dumps.precision import Precision
from ascsim.dumps.text.cells import MISSING, NUMBER, Cells, decimals_of, stated_dtype, to_tensor

_ELLIPSIS = "..."
_TRUTHS = {"True": "1", "False": "0"}
_START = re.compile(r"\b(tensor|array)\(|(?<![\w\])\[])(?=\[)")
_TOKEN = re.compile(r"[\s,]*(\[|\]|[-+.\w]{1,900})")
_DETAILS = re.compile(r"(?:[^()\[\]]|\([\d,\s]{0,200}\)){0,400}\)")
_TYPE = re.compile(r"dtype='?(?:\w{1,20}\.)?(\w{1,40})")
_SHAPE = re.compile(r"(?:size|shape)=\(([\d,\s]{0,200})\)")
_NUMPY_DECIMALS = 8


class _List:
    """A number, or nested lists of them, from `start` on. `value` has what came before any damage."""

    def __init__(self, file: DumpFile, text: str, start: int) -> None:
        self.words: list[str] = []
        self.value: Any = None
        self.end = start
        self.is_whole = False
        open_lists: list[list[Any]] = [[]]
        while not self.is_whole and len(open_lists) <= MAX_RANK and (token := _TOKEN.match(text, self.end)):
            file.spend(CELL_COST, "the number of its values")
            word = _TRUTHS.get(token[1], token[1])
            if word == "[":
                open_lists.append([])
                open_lists[-2].append(open_lists[-1])
            elif word == "]" and len(open_lists) > 1:
                open_lists.pop()
            elif (word == _ELLIPSIS or NUMBER.fullmatch(word)) and token.end() < len(text):
                open_lists[-1].append(word)
                self.words.append(word)
            else:
                break
            self.end, self.is_whole = token.end(), len(open_lists) == 1
        self.value = open_lists[0][0] if open_lists[0] else []

    def shape(self) -> tuple[int, ...]:
        """Returns the one that its first elements suggest."""
        shape, value = [], self.value
        while isinstance(value, list):
            shape.append(len(value))
            value = value[0] if value else None
        return tuple(shape)


def _flat(value: Any, shape: tuple[int, ...]) -> list[str] | None:
    """Returns its cells, with those that `...` stands for as missing. None if it does not have this shape."""
    if not shape or not isinstance(value, list):
        return [value] if not shape and isinstance(value, str) and value != _ELLIPSIS else None
    gap = shape[0] - len(value) + 1
    if not (gap == 1 if _ELLIPSIS not in value else gap > 0 and value.count(_ELLIPSIS) == 1):
        return None
    cells: list[str] = []
    for item in value:
        inner = [MISSING] * (gap * prod(shape[1:])) if item == _ELLIPSIS else _flat(item, shape[1:])
        if inner is None:
            return None
        cells += inner
    return cells


def read(file: DumpFile, text: str) -> list[str]:
    """Adds the log's tensors to `file`, and names their formats."""
    formats, at, line = [], 0, 1
    counted_to = 0
    while start := _START.search(text, at):
        printer, found = start[1], _List(file, text, start.end())
        at = max(found.end, start.end() + 1)
        if not found.words or not (printer or _is_bare_array(text, start.end(), found)):
            continue
        line, counted_to = line + text.count("\n", counted_to, start.start()), start.start()
        details = _DETAILS.match(text, found.end) if printer and found.is_whole else None
        cells = _cells(file, found, details[0] if details else "")
        if printer and found.is_whole and not details:
            cells.problems.append("the record is cut off before its type")
        dtype = _dtype(printer, details[0], text[start.end() : found.end], cells) if details else None
        tensor = to_tensor(file, cells, dtype, line)
        file.add(replace(tensor, precision=tensor.precision and _precision(cells.texts, printer == "tensor")))
        formats.append("pytorch-text" if printer == "tensor" else "numpy-text")
    return formats


def _is_bare_array(text: str, start: int, found: _List) -> bool:
    """Logs have other brackets too. `print` writes an array without commas, and a list counts if it is all there is."""
    if start == len(text) - len(text.lstrip()) and found.end == len(text.rstrip()):
        return True
    return found.is_whole and len(found.words) > 1 and "," not in text[start : found.end]


def _cells(file: DumpFile, found: _List, details: str) -> Cells:
    is_elided, stated = _ELLIPSIS in found.words, _SHAPE.search(details)
    shape = tuple(map(int, stated[1].replace(",", " ").split())) if stated else None if is_elided else found.shape()
    if found.is_whole and shape is not None and is_shape(shape) and file.afford(prod(shape) * CELL_COST):
        texts = _flat(found.value, shape)
        if texts is not None:
            gaps = texts.count(MISSING)
            problem = f"the record is partial: '...' stands for {gaps} of its {len(texts)} values"
            return Cells(texts, shape, len(texts), problems=[problem] if gaps else [])
    cells = Cells(list(found.words))
    if is_elided:
        kept = found.words.index(_ELLIPSIS)
        way_out = (
            'print it whole, under torch.set_printoptions(profile="full") or np.set_printoptions(threshold=np.inf)'
        )
        cells.break_off(kept, f"the record is partial: only the {kept} values before '...' are read; {way_out}")
    elif found.is_whole:
        cells.break_off(0, "the record is ambiguous: its rows differ in length")
    else:
        cells.mark_cut_off()
    return cells


def _dtype(printer: str, details: str, body: str, cells: Cells) -> DType | None:
    """Each printer leaves out its default types."""
    if stated := _TYPE.search(details):
        return stated_dtype(stated[1], cells)
    if any(truth in body for truth in _TRUTHS):
        return BOOL
    if all(text == MISSING or text.lstrip("-+").isdigit() for text in cells.texts):
        return I64
    return F32 if printer == "tensor" else F64


def _precision(texts: list[str], is_pytorch: bool) -> Precision:
    """PyTorch gives all numbers the same digits, and none to whole numbers. NumPy gives each as few as tell it apart.

    NumPy stops at 8, unless told otherwise. It counts as told if most numbers stop at the same place, and are no short
    binary fractions.
    """
    forms = decimals_of(texts)
    decimals = max((decimals for decimals, _ in forms), default=0)
    has_exponents = any(has_exponent for _, has_exponent in forms)
    longest = sum(count for (digits, _), count in forms.items() if digits == decimals)
    is_rounded = any((float(text) * 256) % 1 > 0 for text in texts[:1000] if text != MISSING)
    is_told = decimals > 1 and 2 * longest > forms.total() and is_rounded
    if not ((is_pytorch and decimals) or is_told):
        decimals = max(decimals, _NUMPY_DECIMALS)
    return Precision(min(decimals + 1, 17), significant=True) if has_exponents else Precision(decimals)
