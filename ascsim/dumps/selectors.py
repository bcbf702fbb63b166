"""`FILE:SELECTOR`: picks tensors from a dump."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from asc_isa.dtypes import DType
from ascsim.dumps.dump_file import RAW_SELECTOR
from ascsim.dumps.model import Dump, DumpError, Tensor, shown
from ascsim.dumps.reader import read_dump

_LISTED = 20
# The values by which each key picks a tensor.
_KEYS: dict[str, Callable[[Tensor], tuple[object, ...]]] = {
    "index": lambda tensor: (tensor.index,),
    "name": lambda tensor: (tensor.name,),
    "desc": lambda tensor: (tensor.desc,),
    "core": lambda t: (t.core, t.core_kind, t.physical_core if t.block is None else t.block),
    "occurrence": lambda tensor: (tensor.occurrence,),
}


def read_tensor(spec: str | Path, dtype: DType | None = None, base: Path | None = None) -> Tensor:
    """The one tensor that `FILE` or `FILE:SELECTOR` names. It takes `dtype` only if it states no type of its own.

    Its `problems` include those of the file as a whole.
    """
    dump = read_selection(spec, base)
    if len(dump.tensors) > 1:
        raise DumpError(f"{spec}: it names {len(dump.tensors)} tensors. {_choices(dump.path, dump.tensors)}")
    return replace(dump.tensors[0].typed(dtype), problems=dump.problems)


def read_selection(spec: str | Path, base: Path | None = None) -> Dump:
    """The dump that `FILE` or `FILE:SELECTOR` names, with only the tensors that match."""
    path, selector = _split(str(spec), base or Path())
    dump = read_dump(path, raw=selector == RAW_SELECTOR)
    if selector in ("", RAW_SELECTOR):
        return dump
    matches = [tensor for tensor in dump.tensors if tensor.name == selector] or _matching(dump, selector)
    if not matches:
        problems = "".join(f"\nNote: {problem}." for problem in dump.file_problems[:3])
        raise DumpError(f"{path}: no tensor matches '{shown(selector)}'. {_choices(path, dump.tensors)}{problems}")
    return replace(dump, tensors=tuple(matches))


def _split(spec: str, base: Path) -> tuple[Path, str]:
    """The longest part before a colon that exists is the file, so drive letters and colons in names need no rule."""
    end = len(spec)
    while end > 0:
        if os.path.exists(base / spec[:end]):
            return base / spec[:end], spec[end + 1 :]
        end = spec.rfind(":", 0, end)
    return base / spec, ""


def _matching(dump: Dump, selector: str) -> list[Tensor]:
    matches = list(dump.tensors)
    if selector.isdecimal():
        selector = f"index={selector}"
    for term in selector.split(","):
        key, equals, text = (part.strip() for part in term.partition("="))
        if not equals:
            return []
        if key.lower() not in _KEYS:
            raise DumpError(f"{dump.path}: '{shown(key)}' is not a selector key. Use {', '.join(_KEYS)}.")
        key = key.lower()
        wanted = text if key == "name" else _number_or_word(text)
        matches = [tensor for tensor in matches if wanted in _KEYS[key](tensor)]
    return matches


def _number_or_word(text: str) -> int | str:
    try:
        return int(text, 16 if text.lower().startswith("0x") else 10)
    except ValueError:
        return text.lower()


def _choices(path: Path, tensors: Sequence[Tensor]) -> str:
    lines = ["Pick one of:"]
    for tensor in tensors[:_LISTED]:
        extent = list(tensor.shape) if tensor.shape is not None else f"[{tensor.size}]" if tensor.size else ""
        lines.append(f"  {path.name}:{shown(tensor.selector)}  ({tensor.dtype or 'untyped'}{extent})")
    if len(tensors) > _LISTED:
        lines.append(f"  and {len(tensors) - _LISTED} more, which `ascsim show` lists")
    return "\n".join(lines)
