# K is 16, which fills a fractal of half. But int8 goes along K in groups of 32: each transposing load takes 32 rows,
# the product sums them all, and nothing wrote the last 16. Zero them with asc_fill_l1, or pass the true K.
.product a2
.gm int8_t at[16, 32] = 1   # the left matrix, transposed
.gm int8_t b[16, 32] = 2
.gm int32_t c[32, 32]
.l1 int8_t a1[32 * 32]
.l1 int8_t b1[32 * 32]
.l0a int8_t a0[32 * 32]
.l0b int8_t b0[32 * 32]
.l0c int32_t c0[32 * 32]
asc_copy_gm2l1_nd2nz_sync a1, at, 1, 16, 32, 0, 32, dst_nz_c0_stride=16, dst_nz_n_stride=1, dst_nz_matrix_stride=0
asc_copy_gm2l1_nd2nz_sync b1, b, 1, 16, 32, 0, 32, dst_nz_c0_stride=16, dst_nz_n_stride=1, dst_nz_matrix_stride=0
asc_copy_l12l0a_trans_sync a0, a1, 0, 1, 1, 1, false, 0
asc_copy_l12l0b_trans_sync b0, b1, 0, 1, 1, 1, false, 0
asc_mmad_sync c0, a0, b0, 32, 32, 32, 0, false, false, true
asc_set_l0c_copy_params 1, 0, 0
asc_copy_l0c2gm c, c0, 32, 32, 32, 32, 0, NoQuant, 0, false, true  #~ undefined
