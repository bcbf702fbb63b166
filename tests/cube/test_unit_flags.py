import pytest
from cube.kernels import after, mmad, one_matrix, store
from harness import passes

HEAD = """
.gm float c[64, 64]
.l1 half a1[1024] = 3
.l1 float back[1024]
.l0a half a0[1024] = 1
.l0b half b0[1024] = 2
.l0c float c0[4096]
""" + one_matrix("a2")


def product(flag, **details):
    return mmad(64, 16, 64, unit_flag=flag, **details)


def out(flag, first=0, n=64):
    return store("a2", 64, n, f"c + {first}", f"c0 + {first * 64}", stride=64, unit_flag_ctl=flag)


def marked(line, code):
    return f"{line.rstrip()}  #~ {code}\n"


RELOAD = "asc_copy_l12l0a a0, a1, 0, 4, 1, 0\n"
CASES = {
    "one product and one copy": product(3) + out(3) + ".expect c = 32",
    "the copy may be written first": out(3) + product(3) + ".expect c = 32",
    "a sum along K": product(2) + product(2, clear=False) + product(3, clear=False) + out(3) + ".expect c = 96",
    "two copies take a half each": product(3) + out(3, 0, 32) + out(3, 32, 32) + ".expect c = 32",
    "L0C is used again": product(3)
    + out(3)
    + "asc_sync_pipe PIPE_FIX\n"
    + product(3, clear=False)
    + out(3)
    + ".expect c = 64",
    "a copy that keeps the flags": product(3) + out(2) + "asc_sync_pipe PIPE_FIX\n" + out(3),
    "no product sets them": product(2) + marked(out(3), "deadlock"),
    "no copy clears them": product(3) + out(2) + marked(product(3), "deadlock"),
    "a copy without a flag is not ordered": marked(product(3), "unmatched-event") + marked(out(0), "race"),
    "a product without a flag is not ordered": product(3) + out(3) + marked(product(0), "race"),
    "flags that are left set": marked(product(3), "unmatched-event") + out(3, 0, 32),
    "flags that are cleared": product(3) + out(3, 0, 32) + "asc_set_l0c2gm_config 0, 0, true",
    "the last fractal ends the product": product(3) + out(3) + after("FIX", "MTE1") + RELOAD,
    "an earlier fractal does not": product(3)
    + out(3, 0, 32)
    + after("FIX", "MTE1")
    + marked(RELOAD, "race")
    + out(3, 32, 32),
    "a cleared flag does not say that the copy has arrived": (
        product(3) + out(3) + product(2) + after("M", "MTE2") + "asc_copy_gm2l1 back, c, 4096  #~ race"
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_unit_flags(case):
    passes(HEAD + CASES[case], "a2")
