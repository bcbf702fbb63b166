"""Lines that share a statement, across numbers or across cores, mean what each would by itself."""

import random

from both_paths import assert_same, outcome, run_fast

from ascsim.inputs import prepare
from ascsim.traces import AssemblyError, open_program
from assembler.lowering import core_cache, templates
from assembler.lowering.line_cache import LineCache

HEAD = """.product 950
.gm float x[4096] = iota(0, 0.5)
.gm float y[4096] = 0
.table int32_t starts[4] = [64, 0, 256, 128]
.core vector 0..{cores}
.ub float a[256] = iota(1), b[256] = 2
.ub half h[16] = 0
.ub int8_t small[8] = 0
.tile Vec float t[8, 64] = 1
.reg vector_float v
.reg vector_bool every
.var int8_t n = 0
every = asc_create_mask_b32 PAT_ALL"""

# Each number is mostly the first kind of choice, and now and then the second, which has something to report.
NUMBERS = {
    "at": ([0, 64, 128, 192], [4, 256, 1 << 40]),
    "far": (range(0, 512, 8), [4090, "0x7fffffff"]),
    "real": ([0.1, 2.5, "1.00048828125", "1.000488281250000001", "16777217.0", "1e-3", "3.3f", 7, "0x10"], ["1x"]),
    "few": (range(1, 5), [0, 300]),
}
SHAPES = [
    "asc_copy_gm2ub a + {at}, x + {far}, 256",
    "asc_copy_ub2gm y + 1024 * block_idx + {far}, a + {at}, 64 * {few}",
    "asc_copy_gm2ub b, x + starts[block_idx + {few} / 8] + {far}, 256",
    "asc_copy_ub2ub b + 64 * block_idx, a + {at}, 256  # from {far}",
    "h[{few}] = {real}",
    "b[{far} / 2] = -{real}",
    ".store small[{few}] = {few}",
    ".load x[2 * {few} - 2 * {few} + 8] = 4.0 + {few} / 8",
    "n = {few}",
    ".vf\n.for i in 0..4\nasc_loadalign v, b + 64 * i\nasc_add v, v, v, every\n.end\n"
    "asc_storealign b + {at}, v, every\n.end",
    ".assume n < 2 * {few} + 4",
    "t.valid = [{few}, 8 * {few}]\nTMULS t, t, {real}",
    ".for i in 0..{few}\nasc_loadalign v, a + 64 * i\nasc_mul_scalar v, v, {real}, every\n"
    "asc_storealign b + {at}, v, every\n.end",
    '.for i in 0..4\n.loc "k.cpp" 7\nasc_loadalign v, b + 64 * i\nasc_add_scalar v, v, {real}, every\n'
    "asc_storealign b + 64 * i, v, every\n.end",
]


def program(rng):
    share_wrong = rng.choice([0, 0, 0.02])

    def line(shape, is_late):
        def number(usual, wrong):
            return rng.choice(wrong if is_late and rng.random() < share_wrong else usual)

        return shape.format(**{name: number(*choices) for name, choices in NUMBERS.items()})

    shapes = rng.sample(SHAPES, 4)
    body = [f"{line(shape, turn > 5)}\nasc_sync" for turn in range(14) for shape in shapes]
    return "\n".join([HEAD.format(cores=rng.choice([1, 1, 4, 5])), *body, ".expect b = 0", ".expect t = 0"])


def result(text):
    try:
        machine = prepare(open_program(None, text), {})
    except AssemblyError as error:
        return {"findings": [repr(finding.to_json()) for finding in error.findings]}, 0
    return outcome(run_fast(machine)), len(machine.program.literals)


def test_sharing_changes_nothing(monkeypatch):
    shared = 0
    for seed in range(20):
        text = program(random.Random(seed))
        print("seed", seed)  # pytest shows it on a failure
        actual, lines = result(text)
        shared += lines
        with monkeypatch.context() as patch:
            patch.setattr(templates, "FEWEST_TEXTS", 1 << 30)
            patch.setattr(core_cache, "_FEWEST_CORES", 1 << 30)
            patch.setattr(LineCache, "add_block", lambda *arguments: None)
            assert_same(actual, result(text)[0])
    assert shared > 200, "too few lines have shared a template to test anything"
