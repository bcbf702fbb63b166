import shlex

import pytest

from asc_isa.faults import Fault
from asc_isa.products import Product
from ascsim.toolkit.flags import read_command_line


def read(text):
    return read_command_line(shlex.split(text))


@pytest.mark.parametrize(
    ("flags", "product", "kinds"),
    [
        ("", None, []),
        ("--npu-arch=dav-2201", Product.A2, []),
        ("--npu-arch dav-3510", Product.A950, []),
        ("--cce-aicore-arch=dav-c220-cube", Product.A2, ["CUBE"]),
        ("--cce-aicore-arch=dav-c310", Product.A950, ["VEC", "CUBE"]),
        ("--cce-soc-version=Ascend910B4 --cce-soc-core-type=VecCore", Product.A2, ["VEC"]),
        ("--cce-soc-version=Ascend910_9391 --npu-arch=dav-2201", Product.A3, []),
    ],
)
def test_chips(flags, product, kinds):
    line = read(flags)
    assert (line.product, line.kinds) == (product, kinds)


def test_languages_and_the_order_of_linking():
    line = read("a.asc b.cpp -xcce c.cpp d.o -x c++ e.asc -x none f.c -l m -Wl,-z,now libg.so.1")
    assert [each.language for each in line.sources] == ["asc", "c++", "cce", "c++", "c"]
    assert [each for each in line.linked if isinstance(each, str)] == ["d.o", "-lm", "-Wl,-z,now", "libg.so.1"]
    assert read("--npu-arch=dav-2201 b.cpp").sources == [("b.cpp", "cce")]


def test_a_response_file_and_flags_without_effect(tmp_path):
    (tmp_path / "flags").write_text("-D 'NAME=a b' -mllvm -cce-aicore-stack-size=0x8000\n--cce-auto-sync=off")
    line = read(f"@{tmp_path}/flags -Xhost-start -O2 -Xhost-end -Wall --cce-fatobj-link -isystem/x -MFa.d -oa")
    assert line.preprocessor == [("-D", "NAME=a b"), ("-isystem", "/x")]
    assert (line.others, line.dependencies, line.output, line.auto_sync) == (["-O2"], [("-MF", "a.d")], "a", False)


@pytest.mark.parametrize(
    ("flags", "code", "named"),
    [
        ("--cce-pto-auto-enable", "not-simulated", "--cce-pto-auto-enable"),
        ("--cce-auto-sync=maybe", "not-simulated", "maybe"),
        ("-x aicpu", "not-simulated", "aicpu"),
        ("--cce-aicore-arch=dav-m200", "unsupported-product", "dav-m200"),
        ("a.asc -o", "syntax", "-o"),
        ("@missing", "file", "missing"),
    ],
)
def test_refusals(flags, code, named):
    with pytest.raises(Fault) as caught:
        read(flags)
    assert caught.value.code == code
    assert named in caught.value.message
