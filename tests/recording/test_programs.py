"""`ascsim record`, as a user runs it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ascsim
from ascsim.recording.building.processes import output_of

pytestmark = pytest.mark.usefixtures("compiler")

KERNELS = Path(__file__).parent / "kernels"
EXAMPLE = Path(__file__).parents[2] / "traces" / "leaky_relu.asc"
RECORD = [sys.executable, "-c", "from cli.main import main; main()", "record"]
HEADERS = f"-I{KERNELS / 'include'}"


def record(folder, *arguments, **environment):
    command = [*RECORD, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, env={**os.environ, **environment})


def lines_of(trace):
    return [line.strip() for line in trace.read_text().splitlines() if not line.strip().startswith(".loc")]


def line_with(source, text):
    return next(number for number, line in enumerate(source.read_text().splitlines(), 1) if text in line)


def codes(result):
    return [finding.code for finding in result.findings]


def test_the_example_is_rolled_up_and_replays_elsewhere_with_other_inputs(tmp_path):
    done = record(tmp_path, EXAMPLE, "-o", "out/relu.asm")
    assert done.returncode == 0 and "0 of 32768 results are wrong" in done.stdout, done
    trace = (tmp_path / "out").rename(tmp_path / "moved") / "relu.asm"
    lines = lines_of(trace)
    assert {".core vector 0..4", ".for i in 0..8", ".ub float in[1024] @ 0x0"} <= set(lines)
    assert "asc_copy_ub2gm y + 8192 * block_idx + 1024 * i + 512, out + 512, 2048" in lines
    assert "asc_leakyrelu out, in, 0.1, 512" in lines and '.expect y = file("relu.y.out.npy") recorded' in lines
    assert ascsim.run(trace, strict=True).ok
    x = np.linspace(-3, 3, 32768, dtype=np.float32)
    result = ascsim.run(trace, inputs={"x": x}, strict=True)
    assert result.ok and np.array_equal(result["y"], np.where(x > 0, x, x * np.float32(0.1)))


def test_a_missing_handshake_is_a_race_between_two_source_lines(tmp_path):
    source = tmp_path / "racy.asc"
    text = EXAMPLE.read_text().replace("asc_sync_notify(PIPE_V, PIPE_MTE3, id);", "")
    source.write_text(text.replace("asc_sync_wait(PIPE_V, PIPE_MTE3, id);", ""))
    done = record(tmp_path, "racy.asc", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 1 and report["program"]["status"] == 0 and "0 of 32768" in done.stderr
    race = report["findings"][0]
    assert race["code"] == "race"
    assert race["source"] == {"file": "racy.asc", "line": line_with(source, "asc_copy_ub2gm")}
    assert race["related"][0]["source"]["line"] == line_with(source, "asc_leakyrelu")
    replayed = [{**each.to_json(), "file": "racy.asm"} for each in ascsim.run(tmp_path / "racy.asm").findings]
    assert replayed == report["findings"]


def test_several_sources_and_launches_with_scalar_loads_and_stores(tmp_path):
    (tmp_path / "five.cpp").write_text("int from_library() { return 5; }")
    cxx = shutil.which("g++") or "clang++"
    subprocess.run([cxx, "-shared", "-fPIC", "five.cpp", "-o", "libfive.so"], cwd=tmp_path, check=True)
    sources = KERNELS / "scalars.asc", KERNELS / "doubling.cpp"
    done = record(tmp_path, *sources, HEADERS, "-DFACTOR=3", "-L.", "-lfive", "--strict", "--", "7", "--flag")
    assert done.returncode == 0 and "block 0: 4 and 1.50" in done.stdout, done
    assert "180 of the 192 bytes that the host reads from `sums` are undefined" in done.stdout
    trace = tmp_path / "scalars.asm"
    assert {"numbers[0] = 39", "halves[4] = 1.5", ".gm float source[128] padding=32"} <= set(lines_of(trace))

    source = np.arange(128, 0, -1, dtype=np.float32)
    result = ascsim.run(trace, inputs={"source": source})
    assert result.ok and np.array_equal(result["target"], 2 * source[:64])
    (diverged,) = ascsim.run(trace, inputs={"numbers": np.int32([0, 99, 0, 0, 4, 5, 0, 0])}).findings
    assert (diverged.code, diverged.source.line) == ("diverged", line_with(sources[0], "numbers[1] += i"))
    assert codes(ascsim.run(trace, inputs={"halves": np.float16([0.25, 1.5, 1, 0.25, 0, 0])})) == ["diverged"]


def test_registers_a_mixed_launch_and_polling(tmp_path):
    done = record(tmp_path, KERNELS / "registers.asc", HEADERS, "--strict")
    assert done.returncode == 0 and "4 launches on 950" in done.stdout, done
    assert "core 2 of 3510 saw 0.0\ncore 1 of 3510 saw 0.5\ncore 0 of 3510 saw 1.0" in done.stdout
    assert {
        "offset = asc_update_addr_reg_b32 64, 192, index=[i, j]",
        "tail = asc_update_mask_b32 760 - 256 * i - 64 * j",
        "asc_loadalign row, in, offset",
        ".core cube 0..3",
        ".core vector 0..6",
    } <= set(lines_of(tmp_path / "registers.asm"))
    assert codes(ascsim.run(tmp_path / "registers.asm", inputs={"total": np.float32([-0.0])})) == ["diverged"]


def test_an_interrupted_program_leaves_its_trace(tmp_path):
    command = [*RECORD, KERNELS / "faults.asc", HEADERS, "--product", "a2", "--", "endless"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "looping\n"
        process.send_signal(signal.SIGTERM)
        assert "it was interrupted" in process.stdout.read()  # to its end: the program is gone too
    assert process.returncode == 130
    assert "asc_copy_gm2ub_sync tile, x, 256" in lines_of(tmp_path / "faults.asm")
    assert "stops here" in ascsim.run(tmp_path / "faults.asm").findings[0].message


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("__global__ __vector__ void k(__gm__ float* x)\n{\n  __ubuf__ half t[16];\n  asc_sink(t);\n}", "bad.asc:4:"),
        ("__global__ void k() { __ubuf__ int t[8] = {1}; }", "cannot have an initialiser"),
        ('#include "kernel_operator.h"\nAscendC::Hccl<> h;', "does not have `AscendC::Hccl`"),
        ('#include "simt_api/moon.h"', "does not have `simt_api/moon.h`"),
    ],
)
def test_a_source_that_cannot_be_built(tmp_path, text, said):
    (tmp_path / "bad.asc").write_text(text)
    done = record(tmp_path, "bad.asc")
    assert done.returncode == 2 and said in done.stdout + done.stderr, done
    assert len((done.stdout + done.stderr).splitlines()) < 16 and not (tmp_path / "bad.asm").exists()


def test_without_a_compiler_it_says_what_to_install(tmp_path):
    done = record(tmp_path, EXAMPLE, PATH=str(tmp_path), CXX="")
    assert done.returncode == 2 and "apt install g++" in done.stdout


def test_without_a_main_it_says_how_to_launch_a_kernel(tmp_path):
    (tmp_path / "k.asc").write_text("__global__ __vector__ void k() {}")
    done = record(tmp_path, "k.asc")
    assert done.returncode == 2 and "no `main`" in done.stdout and "ascsim.compile" in done.stdout


def test_the_c_apis_assert_takes_a_message_and_is_an_error_at_its_line(tmp_path):
    (tmp_path / "k.asc").write_text("""#include "utils/debug/asc_assert.h"
        __global__ __vector__ void k(int n) { assert(n < 3, "n is %d\\n", n); }
        int main() { k<<<1, 0>>>(5); }""")
    done = record(tmp_path, "k.asc")
    assert done.returncode == 1 and "n is 5" in done.stdout and "k.asc:2" in done.stdout
    assert "error[constraint]: the assertion `n < 3` failed" in done.stdout


def test_the_trace_never_replaces_a_source(tmp_path):
    (tmp_path / "k.asc").write_text("int main() {}")
    assert record(tmp_path, "k.asc", "-o", "./k.asc").returncode == 2
    assert (tmp_path / "k.asc").read_text() == "int main() {}"


def test_the_hosts_narrow_floats_round_as_numpy_and_ml_dtypes_do(tmp_path):
    import ml_dtypes

    (tmp_path / "floats.cpp").write_text("""
        #include <cstdio>
        int main() {
            FILE *in = fopen("in.bin", "rb"), *out = fopen("out.bin", "wb");
            for (float x; fread(&x, 4, 1, in);) {
                float back[] = {half(x), bfloat16_t(x), fp8_e5m2_t(x), fp8_e4m3fn_t(x), half(x) * half(0.3)};
                fwrite(back, sizeof back, 1, out);
            }
        }
    """)
    ties = np.arange(1 << 20, dtype=np.uint32)[::8] << 12 | np.random.default_rng(1).integers(0, 2, 1 << 17, np.uint32)
    x = np.concatenate([ties, ties + (1 << 12)]).view(np.float32)
    x.tofile(tmp_path / "in.bin")
    assert record(tmp_path, "floats.cpp").returncode == 0
    with np.errstate(all="ignore"):
        types = np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e5m2, ml_dtypes.float8_e4m3fn
        columns = [*(x.astype(each) for each in types), x.astype(np.float16) * np.float16(0.3)]
        expected = np.stack([column.astype(np.float32) for column in columns], axis=1)
    got = np.fromfile(tmp_path / "out.bin", np.float32).reshape(-1, 5)
    assert np.array_equal(got, expected, equal_nan=True)
    assert np.array_equal(np.signbit(got[got == 0]), np.signbit(expected[got == 0]))


def test_data_that_the_host_sends_again_shares_its_file(tmp_path):
    (tmp_path / "again.cpp").write_text("""
        #include "acl/acl.h"
        __global__ __vector__ void look(__gm__ int32_t* x) { x[1] = x[0]; }
        int main() {
            int32_t host[32] = {}, *x;
            aclrtMalloc((void**)&x, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
            for (int first : {7, 8, 7, 9, 8}) {
                host[0] = first;
                aclrtMemcpy(x, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
                look<<<1>>>(x);
                aclrtSynchronizeDevice();
            }
        }
    """)
    done = record(tmp_path, "again.cpp", "-o", "t.asm")
    assert done.returncode == 0, done
    files = [line.split('"')[1] for line in lines_of(tmp_path / "t.asm") if 'file("' in line]
    assert files == ["t.x.npy", "t.x.2.npy", "t.x.npy", "t.x.3.npy", "t.x.2.npy"]
    assert [np.load(tmp_path / file)[0] for file in files] == [7, 8, 7, 9, 8]


def test_a_tool_that_is_killed_leaves_no_temporary_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)
    status, made, _ = output_of(["sh", "-c", "mktemp && kill -KILL $$"])
    assert status == -9 and made.startswith(str(tmp_path)) and not list(tmp_path.iterdir())
