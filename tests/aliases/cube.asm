# Setters that take fields, padding values by type, and a product that starts from a bias.
.product 950
.l1 int8_t map[1, 2, 32] = 9
.l0a int8_t cols[16, 32]
.l0b int8_t other[16, 32]
asc_set_l13d_fmatrix 2, 1, 14, 0, 0, 0
asc_set_l12l0a_3d_padding (int8_t)-3
asc_set_l13d_rpt 0, 1, M_DIRECTION, 1, 0
asc_copy_l12l0a cols, map, 32, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, false, 32
.expect cols[0:448] = -3
.expect cols[448:512] = 9
asc_set_l13d_fmatrix_b 2, 1, 0, 14, 0, 0
asc_set_l12l0b_3d_padding (uint8_t)5
asc_set_l13d_rpt_b 0, 1, asc_l13d_repeat_direction::M_DIRECTION, 1, 0
asc_sync
asc_copy_l12l0a cols, map, 32, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, true, 32
.expect cols[0:64] = 9
.expect cols[64:512] = 5

.gm float source[1] = 4
.l1 float padded[8]
asc_set_gm2l1_padding (float)1.5
asc_copy_gm2l1 padded, source, 1, 1, EXPAND_4B, 0, 0
.expect padded[0] = 4

.l1 float bias[16] = iota(0)
.l0a half a[256] = 2
.l0b half b[256] = 3
.l0c float sum[256]
asc_copy_l12bt 128, bias, 64
asc_sync
asc_mmad sum, a, b, 128, 16, 16, 16, DISABLE, false
.expect sum[16:20] = [96, 97, 98, 99]
