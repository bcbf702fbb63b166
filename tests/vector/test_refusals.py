"""Each documented rule of the vector unit gets its finding, and each point of dispute its note."""

import pytest
from harness import findings

START = """
.ub float x[512] = iota(0)
.ub float y[512] = 0
.ub uint32_t u[512] = 0
.ub uint32_t v[512] = 0
.ub uint32_t odd[64] = 6
.ub uint32_t unset[64]
.ub half h[128] = [60000, 60000, -30000, 100, nan...]
.ub half g[128] = 0
.var float value
.var uint32_t index
uint16_t taken[4];
asc_init
"""
EIGHT = "[" + ", ".join(f"x + {8 * i}" for i in range(8)) + "]"
LISTS = "[u_, u_ + 8, u_ + 16, u_ + 24]".replace("u_", "(float*)u")

CASES = [
    ("alignment", "asc_repeat_reduce_max_value_index y + 1, x, 64"),
    ("alignment", "asc_repeat_reduce_min_only_index g + 1, h, 4"),
    ("alignment", "asc_datablock_reduce_sum y + 4, x, 64"),
    ("alignment", "asc_pair_reduce_sum g + 8, h, 4"),
    ("alignment", "asc_get_cmp_mask y + 2"),
    ("alignment", "asc_gather y, x, odd, 8"),
    ("alignment", "asc_gather_datablock u, v, odd, 8, 1, 1"),
    ("alignment", "asc_mrgsort4 y, [x + 1, x, x, x], 1, 1, 1, 1, 1, false, 3"),
    ("alignment", f"asc_set_va_reg VA0, {EIGHT.replace('56', '57')}"),
    ("undefined", "asc_gather y, x, unset, 8"),
    ("undefined", "asc_reduce u, v, unset, 8"),
    ("undefined", "asc_mrgsort4 y, [(float*)unset, x, x, x], 1, 1, 1, 1, 1, true, 3"),
    ("undefined", f"asc_set_va_reg VA0, {EIGHT}\nasc_transto5hd_b16 VA0, VA2, 1, 0, 0"),
    ("undefined", "index = asc_get_rsvd_count"),
    ("out-of-bounds", "asc_duplicate_sync u, 0x40000, 8\nasc_gather y, x, u, 8"),
    ("out-of-bounds", f"asc_set_va_reg VA0, {EIGHT} + 8"),
    ("overlap", "asc_gather x, x, u, 8"),
    ("overlap", "asc_gather_datablock v, v, u, 8, 1, 1"),
    ("overlap", "asc_reduce u + 8, u, u, 1, 1, 7, 8, 0"),
    ("overlap", "asc_reduce odd, u, odd, 8"),
    ("overlap", "asc_brcb u, u, 1, 8, 1"),
    ("overlap", "asc_transpose (int16_t*)u, (int16_t*)(u + 8)"),
    ("overlap", "asc_bitsort x, x, u, 2"),
    ("overlap", f"asc_mrgsort4 (float*)u, {LISTS}, 1, 4, 4, 4, 4, false, 15"),
    ("overlap", f"asc_set_va_reg VA0, {EIGHT}\nasc_set_va_reg VA1, {EIGHT}\nasc_transto5hd_b16 VA0, VA0, 2, 1, 1"),
    ("overlap", "asc_set_deq_scale 1.0f, 0, true\nasc_deq_int162b8_l (int8_t*)(u + 64), (int16_t*)u, 256"),
    ("range", "asc_reduce u, v, v, 1, 1, 8, 8, 0"),
    ("range", "asc_squeeze u, v, v, 1, 1, 1, 8, 8, 8, 8"),
    ("range", "asc_brcb u, v, 0, 8, 1"),
    ("range", "asc_bitsort y, x, u, 256"),
    ("range", "asc_set_va_reg VA0, [x, x]"),
    ("range", "asc_transto5hd_b32 VA0, VA7, 1, 0, 0"),
    ("range", f"asc_mrgsort4 y, {LISTS}, 1, 4, 4, 4, 4, false, 5"),
    ("range", f"asc_mrgsort4 y, {LISTS}, 1, 4096, 4, 4, 4, false, 3"),
    ("constraint", f"asc_mrgsort4 y, {LISTS}, 2, 4, 4, 4, 4, false, 7"),
    ("constraint", f"asc_mrgsort4 y, {LISTS}, 2, 4, 4, 4, 4, true, 15"),
    ("constraint", f"asc_mrgsort4 y, {LISTS}, 2, 4, 4, 4, 3, false, 15"),
    ("constraint", f"asc_mrgsort4 y, {LISTS}, 2, 2, 2, 2, 2, false, 15"),
    ("constraint", "asc_mrgsort4 y, [x, x, x, x], 1, 4, 4, 0, 0, false, 3"),
    ("constraint", f"asc_mrgsort4_sync y, {LISTS}, 1, 4, 4, 4, 4, false, 15\nasc_get_vms4_sr taken"),
    ("constraint", "asc_get_reduce_max_cnt value, index"),
    ("constraint", "asc_repeat_reduce_min_only_value_sync y, x, 64\nasc_get_reduce_max_cnt value, index"),
    ("constraint", "asc_repeat_reduce_max_only_value y, x, 2, 1, 1, 9\nasc_get_reduce_max_cnt value, index"),
    ("constraint", "asc_deq_int322half g, (int32_t*)u, 8"),
    ("constraint", "asc_set_deq_scale 1.0f, 0, true\nasc_vdeq_int162b8_h (int8_t*)y, (int16_t*)u, 16"),
    ("constraint", "asc_set_deq_scale 1.0f, 0, true\nasc_deq_int162b8_h (uint8_t*)y, (int16_t*)u, 16"),
    ("no-overload", "asc_lt (uint8_t*)y, (int32_t*)u, (int32_t*)v, 1, 1, 1, 1, 8, 8, 8"),
    ("not-simulated", "asc_set_mask_count\nasc_set_vector_mask 0, 9\nasc_eq x, y, 1, 1, 1, 1, 8, 8, 8"),
    ("not-simulated", "asc_set_mask_count\nasc_set_vector_mask 0, 9\nasc_squeeze u, v, v, 1, 1, 1, 0, 8, 8, 8"),
    ("disputed", "asc_squeeze u, (uint32_t*)x, v, 1, 1, 1, 2, 8, 8, 8\n.expect ((float*)u)[0:32] = iota(1, 2)"),
    ("disputed", "asc_eq (uint8_t*)u, x, x, 2, 1, 1, 1, 1, 8, 8"),
    ("disputed", "asc_datablock_reduce_sum g, h, 4\n.expect g[0:1] = inf"),
    ("disputed", "asc_bitsort g, h, u, 1\n.expect g[0:1] = nan"),
]


@pytest.mark.parametrize(("code", "lines"), CASES)
def test_finding(code, lines):
    assert [finding.code for finding in findings(START + lines, "a2")] == [code]
