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
    "BoolStorage": dtypes.BOOL,
    "ByteStorage": dtypes.U8,
    "CharStorage": dtypes.I8,
    "ShortStorage": dtypes.I16,
    "IntStorage": dtypes.I32,
    "LongStorage": dtypes.I64,
    "HalfStorage": dtypes.F16,
    "BFloat16Storage": dtypes.BF16,
    "FloatStorage": dtypes.F32,
    "DoubleStorage": dtypes.F64,
    "UntypedStorage": dtypes.U8,
}
_TENSOR_WITH_DTYPE = "torch._utils._rebuild_tensor_v3"
# torch_npu saves a copy from the host's memory, in the plain order whatever its layout on the NPU.
_ON_NPU = "torch_npu.utils.storage._rebuild_npu_tensor"
_TENSORS = ("torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2", _TENSOR_WITH_DTYPE, _ON_NPU)
_WRAPPERS = tuple(
    f"torch._utils._rebuild_{name}" for name in ("parameter", "parameter_with_state", "device_tensor_from_cpu_tensor")
)
_WITH_ATTRIBUTES = ("torch._tensor._rebuild_from_type", "torch._tensor._rebuild_from_type_v2")
_UNREMARKABLE = ("dict", "collections.OrderedDict", "torch.Size", "torch.device", "_codecs.encode")
_PACKED_FP4 = "torch.float4_e2m1fn_x2"
_MOST_SKIPPED_NAMED = 5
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
    root = _load(file, archive.content(pickle).tobytes(), 0).value
    order = member("byteorder")
    big_endian = order is not None and order[:3].tobytes() == b"big"
    for name, call in _tensors_in(file, root):
        _add_tensor(file, name, call, lambda key: member(f"data/{key}"), big_endian)
    return file.finish("pt")


def read(file: DumpFile) -> Dump:
    """The stream format: pickles of a magic, a version, the machine, the object and its storages' keys; then those."""
    objects, offset = [], 0
    for _ in range(5):
        objects.append(_load(file, file.data, offset))
        offset = objects[-1].end
    tensors = _tensors_in(file, objects[3].value)
    storage_types = dict(filter(None, map(_storage_named_by, objects[3].references)))
    contents = {}
    keys = objects[4].value if isinstance(objects[4].value, list) else []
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


def _load(file: DumpFile, data: Any, offset: int) -> pickles.Loaded:
    try:
        return pickles.load(data, offset)
    except pickles.PickleError as error:
        raise file.error(f"its pickle {error}", _SAVE_PLAINLY) from None


def _tensors_in(file: DumpFile, root: Any) -> list[tuple[str | None, Call]]:
    """Each tensor in a tree of dicts and lists, named by the keys that lead to it. Other objects get a note."""
    tensors, skipped = [], []
    for path, call in _objects_in(file, root):
        if call.function in _TENSORS:
            tensors.append((path or None, call))
        else:
            skipped.append(f"'{shown(path)}' ({shown(call.function)})" if path else shown(call.function))
    if skipped:
        more = ", ..." if len(skipped) > _MOST_SKIPPED_NAMED else ""
        file.note(
            f"objects that are no tensors are skipped, and never run: {', '.join(skipped[:_MOST_SKIPPED_NAMED])}{more}"
        )
    return tensors


def _objects_in(file: DumpFile, value: Any, path: tuple[str, ...] = (), depth: int = 0) -> Iterator[tuple[str, Call]]:
    file.spend(512 + 64 * depth, "the number of its objects")
    if depth > _MAX_DEPTH:
        raise file.error(f"its objects contain themselves, or nest more than {_MAX_DEPTH} deep", _SAVE_PLAINLY)
    match value:
        case Call(function, (tensor, *_)) if function in _WRAPPERS:
            yield from _objects_in(file, tensor, path, depth + 1)
        case Call(function, (Name(inner), _, tuple(arguments), *_)) if function in _WITH_ATTRIBUTES:
            yield from _objects_in(file, Call(inner, arguments), path, depth + 1)
        case Call(function, _, items) if function in _TENSORS or not (items or function in _UNREMARKABLE):
            file.spend(sum(map(len, path)), "the length of its names")
            yield ".".join(path), value
        case Call() | list() | tuple():
            for place, (key, item) in enumerate(value.items if isinstance(value, Call) else enumerate(value)):
                is_plain = isinstance(key, (str, float)) or (isinstance(key, int) and key.bit_length() <= 64)
                yield from _objects_in(file, item, (*path, str(key if is_plain else place)), depth + 1)


def _storage_named_by(reference: Any) -> tuple[str, str] | None:
    """The key and the class of a storage."""
    match reference:
        # A sixth item, other than None, would make it a view of another storage, as before PyTorch 0.4.
        case Reference(("storage", Name(kind), str(key), _, _) | ("storage", Name(kind), str(key), _, _, None)):
            return key, kind.rpartition(".")[2]  # each device's module has the same classes
    return None


def _dtype_of(call: Call, storage_type: str) -> tuple[DType | None, str]:
    match call.arguments[6:7]:
        case (Name(name),) if name == _PACKED_FP4:
            return dtypes.E2M1, name
        case (Name(name),) if call.function == _TENSOR_WITH_DTYPE:
            dtype = dtype_named(name.removeprefix("torch."))
            return None if dtype is None or dtype.packed else dtype, name
    return _STORAGES.get(storage_type), storage_type


def _add_tensor(
    file: DumpFile, name: str | None, call: Call, storage_named: Callable[[str], np.ndarray | None], big_endian: bool
) -> None:
    what = "the tensor" if name is None else f"tensor '{shown(name)}'"
    storage_name = _storage_named_by(call.arguments[0]) if call.arguments else None
    if storage_name is None:
        raise file.damaged("its pickle has a tensor with no storage")
    key, storage_type = storage_name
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
    if dtype.packed:  # PyTorch counts pairs
        shape = (*shape[:-1], 2 * shape[-1]) if shape else (2,)
    file.add(Tensor(file.row_major(elements, what).view(dtype.storage), dtype, tuple(shape), name=name))
