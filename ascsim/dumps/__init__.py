"""Reads the tensors in the files that a device, a simulator or a framework leaves. See docs/dumps.md."""

from ascsim.dumps.model import Dump, DumpError, Tensor
from ascsim.dumps.precision import Precision
from ascsim.dumps.reader import read_dump
from ascsim.dumps.selectors import read_selection, read_tensor

__all__ = ["Dump", "DumpError", "Precision", "Tensor", "read_dump", "read_selection", "read_tensor"]
