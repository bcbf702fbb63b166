"""Writes the files beside it. Needs torch and safetensors, which the tests themselves do not."""

import collections
from pathlib import Path

import safetensors.torch
import torch

here = Path(__file__).parent
grid = torch.arange(12, dtype=torch.float32).reshape(3, 4)
tagged = torch.ones(2)
tagged.note = "an attribute"
types = ["bool", "uint8", "int8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
types += ["float16", "bfloat16", "float32", "float64", "float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu"]
each_type = {name: torch.tensor([1, 2, 4, 64]).to(getattr(torch, name)) for name in types}
tree = {
    "views": [grid.t(), grid[1:, ::2], grid[0, :2].expand(2, 2), grid[2, 3], grid[:0]],
    "state": collections.OrderedDict(weight=torch.nn.Parameter(grid[1].half())),
    "tagged": tagged,
    "step": 7,
}
torch.save(grid, here / "single.pt")
torch.save(tree, here / "tree.pt")
torch.save(tree, here / "tree_protocol4.pt", pickle_protocol=4)
torch.save(tree, here / "tree_stream.pt", _use_new_zipfile_serialization=False)
torch.save({**each_type, "complex": torch.tensor([1j]), "negated": grid._neg_view()}, here / "types.pt")
safetensors.torch.save_file(each_type, here / "types.safetensors", metadata={"format": "pt"})
