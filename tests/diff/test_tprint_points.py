"""`TPRINT` is a dump point, and what we print for a dump point is what a device's log has."""

import io

import pytest

import ascsim
from ascsim.against.printing import DumpPrinter
from ascsim.running import Simulation
from ascsim.traces import open_program

ONE_TILE = ".product a2\n.tile Vec float a[2, 8] valid=[1, 2] = [{}, 2]\nTPRINT a\n"
LOG = """=> Vec 0
=== [TPRINT Tile] Data Type: float32, Layout: ND, TileType: Vec ===
  Shape: [2, 8], Valid Shape: [1, 2]
  1.5000   2.0000|   0.0000   0.0000   0.0000   0.0000   0.0000   0.0000
-------- --------| -------- -------- -------- -------- -------- --------
  0.0000   0.0000|   0.0000   0.0000   0.0000   0.0000   0.0000   0.0000
"""
CORES = """.product a2
.gm half x[2, 256] = iota({})
.core vector 0..2
.tile Vec int32_t t[1, 8] = block_idx
.view v = x + 256 * block_idx shape=[1, 1, 2, 4, 16]
.view nz = x shape=[1, 2, 1, 16, 16] layout=NZ
TPRINT t
{}
TPRINT v
TPRINT nz
asc_dump x, 7, 40
"""
BARRIER = "asc_sync_inter_arrive PIPE_V, 0\nasc_sync_inter_wait PIPE_S, 0"


def printed(text):
    simulation, log = Simulation(open_program(None, text)), io.StringIO()
    simulation.machine.on_dump = DumpPrinter(log.write)
    simulation.machine.run()
    return log.getvalue()


@pytest.fixture
def against(tmp_path):
    def against(text, log):
        (tmp_path / "device.log").write_text(log)
        return ascsim.run(text=text, against=tmp_path / "device.log", strict=True)

    return against


def test_a_tile_is_printed_as_a_device_prints_it():
    assert printed(ONE_TILE.format(1.5)) == LOG


def test_only_the_valid_region_counts_at_the_printed_precision(against):
    log = LOG.replace("0.0000", "9.0000").removeprefix("=> Vec 0\n")
    assert against(ONE_TILE.format(1.50001), log).ok
    (finding,) = against(ONE_TILE.format(1.501), log).findings
    assert (finding.code, finding.line, finding.mismatched) == ("mismatch", 3, 1)


@pytest.mark.parametrize("between", ["", BARRIER])
def test_one_version_of_a_kernel_is_the_reference_for_another(against, between):
    log = printed(CORES.format(0, between))
    points = against(CORES.format(0, between), log).to_json()["dump_points"]
    assert [point["status"] for point in points] == ["agree"] * 8
    (finding,) = against(CORES.format(1, between), log).findings
    assert (finding.code, finding.line) == ("mismatch", 10 if between else 9)


def test_a_log_that_names_no_cores_is_not_guessed_at_where_they_print_in_turns(against):
    log = "".join(line for line in printed(CORES.format(0, "")).splitlines(True) if not line.startswith("=> "))
    assert against(CORES.format(0, ""), log).ok
    assert {finding.code for finding in against(CORES.format(0, BARRIER), log).findings} == {"file"}
