"""What `ascsim.compile` and `ascsim.record` build, and when."""

import numpy as np
import pytest

import ascsim
from ascsim.recording.building import toolchain

pytestmark = pytest.mark.usefixtures("compiler")

KERNEL = """
#include "value.h"
__global__ __vector__ void store(__gm__ int32_t* out) { *out = VALUE + MORE; }
"""
TWINS = """
template <int Mark> __global__ __aicore__ void mark(__gm__ int32_t* out) {
#ifdef __DAV_CUBE__
    out[0] = Mark;
#else
    out[32 + 32 * get_subblockid()] = Mark + 1;
#endif
}
"""
PROGRAM = """
#include <cstdio>
#include <cstdlib>
#include "acl/acl.h"
__global__ __vector__ void store(__gm__ int32_t* out, int value) { *out = value; }
int main(int, char** words) {
    int32_t* out;
    aclrtMalloc((void**)&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    store<<<1>>>(out, atoi(words[1]));
    puts("done");
    return STATUS;
}
"""


def test_a_build_is_cached_by_content_headers_included(tmp_path, monkeypatch):
    (tmp_path / "inc").mkdir()
    (tmp_path / "k.cpp").write_text(KERNEL)
    compiled, run = [], toolchain.output_of
    monkeypatch.setattr(toolchain, "output_of", lambda words, given: compiled.extend(words) or run(words, given))

    def stored(value):
        compiled.clear()
        (tmp_path / "inc" / "value.h").write_text(f"#define VALUE {value}\n")
        program = ascsim.compile(tmp_path / "k.cpp", defines={"MORE": 10}, include=[tmp_path / "inc"])
        return int(program.store[1](np.zeros(1, np.int32))["out"][0]), "-c" in compiled

    assert [stored(1), stored(2), stored(1)] == [(11, True), (12, True), (11, False)]


def test_an_instance_of_a_template_with_scalar_work_for_both_kinds_of_core(tmp_path):
    (tmp_path / "k.cpp").write_text(TWINS)
    out = np.zeros(96, np.int32)
    assert ascsim.compile(tmp_path / "k.cpp")["mark<7>"][1](out).ok
    assert out[::32].tolist() == [7, 8, 8]


def test_record_does_what_the_command_does(tmp_path, capsys):
    (tmp_path / "k.cpp").write_text(PROGRAM)
    recording = ascsim.record(tmp_path / "k.cpp", tmp_path / "k.asm", arguments=[42], defines=["STATUS=3"])
    assert (recording.ok, recording.status, capsys.readouterr().out) == (False, 3, "done\n")
    assert recording["out"][0] == ascsim.run(tmp_path / "k.asm")["out"][0] == 42


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, {}, "there is no such file"),
        ("", {"product": "a9"}, "a9"),
        ("int broken(", {}, r"k\.cpp:1"),
        ("void f() { asc_no_such_call(); }", {}, "not-simulated"),
    ],
)
def test_what_does_not_build_raises_one_kind_of_error(tmp_path, text, options, message):
    if text is not None:
        (tmp_path / "k.cpp").write_text(text)
    with pytest.raises(ascsim.CompileError, match=message):
        ascsim.compile(tmp_path / "k.cpp", **options)
