"""What `torch.save` writes, as a zip file or in the older stream format, read without PyTorch."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from asc_isa import dtypes
from asc_isa.dtypes import DType, dtype_named
from ascsim.dumps import pickles
from ascsim.dumps.dump_file import DumpFile, is_shape
from ascsim.dumps.model import Dump, Tensor, shown
from ascsim.dumps.pickles import Call, Name, Reference

if TYPE_CHECKING:
    from zipfile import ZipInfo

    from ascsim.dumps.archive import Archive

_STORAGES = {
    "torch.BoolStorage": dtypes.BOOL,
    "torch.ByteStorage": dtypes.U8,
    "torch.CharStorage": dtypes.I8,
    "torch.ShortStorage": dtypes.I16,
    "torch.IntStorage": dtypes.I32,
    "torch.LongStorage": dtypes.I64,
    "torch.HalfStorage": dtypes.F16,
    "torch.BFloat16Storage": dtypes.BF16,
    "torch.FloatStorage": dtypes.F32,
    "torch.DoubleStorage": dtypes.F64,
    "torch.storage.UntypedStorage": dtypes.U8,
}
_TENSOR_WITH_DTYPE = "torch._utils._rebuild_tensor_v3"
_TENSORS = ("torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2", _TENSOR_WITH_DTYPE)
_PARAMETERS = ("torch._utils._rebuild_parameter", "torch._utils._rebuild_parameter_with_state")
_WITH_ATTRIBUTES = "torch._tensor._rebuild_from_type_v2"
_HARMLESS = ("collections.OrderedDict", "torch.Size", "torch.device", "torch.Tensor", "_codecs.encode")
_MAX_DEPTH = 64
_SAVE_PLAINLY = "Save only tensors, or dicts and lists of them, as in torch.save(x.detach().cpu(), path)"


def read_zip(archive: Archive, pickle: ZipInfo) -> Dump:
    file, folder = archive.file, pickle.filename.removesuffix("data.pkl")
    entries = {entry.filename: entry for entry in archive.entries}
    contents: dict[str, np.ndarray] = {}

    def member(name: str) -> np.ndarray | None:
        if name not in contents and folder + name in entries:
            contents[name] = archive.content(entries[folder + name])
        return contents.get(name)

    file.spend(pickle.file_size * 8, "its pickle")
    root, _ = _load(file, archive.content(pickle).tobytes(), 0)
    order = member("byteorder")
    big_endian = order is not None and order[:3].tobytes() == b"big"
    for name, call in _tensors_in(file, root):
        _add_tensor(file, name, call, lambda key: member(f"data/{key}"), big_endian)
    return file.finish("pt")


def read(file: DumpFile) -> Dump:
    """The stream format: pickles of a magic, a version, the machine, the object and its storages' keys; then those."""
    objects, offset = [], 0
    for _ in range(5):
        loaded, offset = _load(file, file.data, offset)
        objects.append(loaded)
    tensors = list(_tensors_in(file, objects[3]))
    storage_types = dict(_storage_of(file, call) for _, call in tensors)
    contents = {}
    keys = objects[4] if isinstance(objects[4], list) else []
    for key in keys:
        dtype = _STORAGES.get(storage_types.get(key, "")) if isinstance(key, str) else None
        if dtype is None:
            raise file.error(f"the storage at byte {offset} is of a type that is not read", _SAVE_PLAINLY)
        start = offset + 8
        offset = start + int.from_bytes(file.data[offset:start], "little") * dtype.size
        if offset > len(file.data):
            raise file.damaged(f"the storage at byte {start} is cut off")
        contents[key] = file.bytes[start:offset]
    for name, call in tensors:
        _add_tensor(file, name, call, contents.get, big_endian=False)
    return file.finish("pt")


def _is_allowed(name: str) -> bool:
    module, _, last = name.rpartition(".")
    names_a_type = module == "torch" and last.startswith(("float", "bfloat", "int", "uint", "bool", "complex"))
    names_a_storage = module == "torch" and last.endswith("Storage")
    known = (*_STORAGES, *_TENSORS, *_PARAMETERS, _WITH_ATTRIBUTES, *_HARMLESS)
    return names_a_type or names_a_storage or name in known


def _load(file: DumpFile, data: Any, offset: int) -> tuple[Any, int]:
    try:
        return pickles.load(data, offset, _is_allowed)
    except pickles.PickleError as error:
        raise file.error(f"its pickle {error}", _SAVE_PLAINLY) from None


def _tensors_in(file: DumpFile, value: Any, path: tuple[str, ...] = (), depth: int = 0) -> Iterator[tuple[Any, Call]]:
    """Each tensor in a tree of dicts and lists, named by the keys that lead to it."""
    file.spend(512 + 64 * depth, "the number of its objects")
    if depth > _MAX_DEPTH:
        raise file.error(f"its objects contain themselves, or nest more than {_MAX_DEPTH} deep", _SAVE_PLAINLY)
    match value:
        case Call(function) if function in _TENSORS:
            file.spend(sum(map(len, path)), "the length of its names")
            yield ".".join(path) or None, value
        case Call(function, (tensor, *_)) if function in _PARAMETERS:
            yield from _tensors_in(file, tensor, path, depth + 1)
        case Call(function, (Name(inner), _, tuple(arguments), *_)) if function == _WITH_ATTRIBUTES:
            yield from _tensors_in(file, Call(inner, arguments), path, depth + 1)
        case Call() | list() | tuple():
            for place, (key, item) in enumerate(value.items if isinstance(value, Call) else enumerate(value)):
                label = str(key if isinstance(key, (str, int, float)) else place)
                yield from _tensors_in(file, item, (*path, label), depth + 1)


def _storage_of(file: DumpFile, call: Call) -> tuple[str, str]:
    """The key and the class of a tensor's storage."""
    match call.arguments[:1]:
        # A sixth item, other than None, would make it a view of another storage, as before PyTorch 0.4.
        case (Reference(("storage", Name(kind), str(key), _, _) | ("storage", Name(kind), str(key), _, _, None)),):
            return key, kind
    raise file.damaged("its pickle has a tensor with no storage")


def _dtype_of(call: Call, storage_type: str) -> tuple[DType | None, str]:
    match call.arguments[6:7]:
        case (Name(name),) if call.function == _TENSOR_WITH_DTYPE:
            dtype = dtype_named(name.removeprefix("torch."))
            return None if dtype is None or dtype.packed else dtype, name
    return _STORAGES.get(storage_type), storage_type


def _add_tensor(
    file: DumpFile, name: str | None, call: Call, storage_named: Callable[[str], np.ndarray | None], big_endian: bool
) -> None:
    what = "the tensor" if name is None else f"tensor '{shown(name)}'"
    key, storage_type = _storage_of(file, call)
    dtype, type_name = _dtype_of(call, storage_type)
    if dtype is None:
        file.note(f"{what} has elements of type {shown(type_name)}, which are not read")
        return
    if any(isinstance(flags, Call) and flags.items for flags in call.arguments[6:8]):
        file.note(f"{what} is a lazily negated view, which is not read (save x.resolve_neg())")
        return
    match call.arguments[1:4]:
        case (int(first), shape, tuple(strides)) if (
            is_shape(shape) and len(strides) == len(shape) and all(is_shape([n]) for n in (first, *strides))
        ):
            storage = storage_named(key)
        case _:
            raise file.damaged(f"the shape or strides of {what} are damaged")
    empty = 0 in shape
    end = 0 if empty else (first + sum((n - 1) * step for n, step in zip(shape, strides)) + 1) * dtype.size
    if storage is None or end > storage.size:
        raise file.damaged(f"the storage of {what} is absent or cut off: it needs {end} bytes")
    elements = storage[first * dtype.size : end].view(f"{'>' if big_endian else '<'}u{dtype.size}")
    if not empty:
        elements = np.lib.stride_tricks.as_strided(elements, shape, [step * dtype.size for step in strides])
    file.add(Tensor(file.row_major(elements, what).view(dtype.storage), dtype, tuple(shape), name=name))
