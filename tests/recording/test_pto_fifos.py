"""Recording PTO kernels that steer their fifos and cross-core flags themselves."""

from pathlib import Path

import numpy as np
import pytest

import ascsim
from asc_isa.products import product_named
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SOURCE = Path(__file__).parent / "kernels" / "fifos.cpp"
GIVEN = (np.arange(5 * 512) % 37).astype(np.float32).reshape(5, 16, 32)
SQUARES = np.concatenate([half @ half for half in np.split(GIVEN, 2, axis=2)], axis=2)


def serious(recording):
    return [(each.code, each.message) for each in recording.findings if each.severity != "note"]


@pytest.mark.parametrize("product", ["a2", "950"])
def test_each_way_of_steering_a_fifo(compiler, tmp_path, product):
    built = build(Sources([str(SOURCE)]), product_named(product), tmp_path)
    for kernel in ["shared_slot", "wide_tiles", "only_flags", *(["on_chip"] if product == "950" else [])]:
        trace = tmp_path / f"{kernel}.asm"
        recording = record_built(built, trace, Run([kernel]))
        assert recording.ok and not serious(recording), kernel
        assert np.array_equal(ascsim.run(trace)["out"], SQUARES.ravel()), kernel

    forgetful = record_built(built, tmp_path / "no_wait.asm", Run(["no_wait"]))
    assert "race" in dict(serious(forgetful))
    crowded = record_built(built, tmp_path / "many_blocks.asm", Run(["many_blocks"]))
    assert "more blocks than cores" in dict(serious(crowded))["not-simulated"]
