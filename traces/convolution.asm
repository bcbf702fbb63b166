# A 3 x 3 convolution with ReLU on the 950: a 4 x 5 image with 16 channels in and 16 out, padded to keep its size.
#
# The 3D load unrolls the image into a matrix with a row for each of the 20 pixels and a column for each of the
# 9 * 16 taps and channels. Its product with the filters is the result. The 20 rows leave most of a second fractal
# undefined, which is fine: they go nowhere.
.product 950
.const PIXELS = 4 * 5
.const K = 3 * 3 * 16

.gm half image[4, 5, 16] = 1
.gm half filters[16, 3, 3, 16] = 0.25
.gm half out[4, 5, 16]
.set filters[K:2 * K] = -1            # the second filter's sums are negative

.l1  half image1[PIXELS * 16]
.l1  half filters1[16 * K]
.l0a half unrolled[32 * K]
.l0b half filters0[K * 16]
.l0c float sums[32 * 16]

asc_init
asc_set_gm2l1_nz_para 1 | (1 << 16) | (PIXELS << 32)   # one matrix, whose columns of blocks are PIXELS apart
asc_copy_gm2l1_nd2nz image1, image, 16 * sizeof(half), 0, PIXELS, 16, 0, false
asc_set_gm2l1_nz_para 1 | (1 << 16) | (16 << 32)
asc_copy_gm2l1_nd2nz filters1, filters, K * sizeof(half), 0, 16, K, 0, false
asc_sync_notify PIPE_MTE2, PIPE_MTE1, EVENT_ID0

asc_sync_wait PIPE_MTE2, PIPE_MTE1, EVENT_ID0
asc_set_l13d_fmatrix({l1_height=4, l1_width=5,
  padding_left_size=1, padding_right_size=1, padding_top_size=1, padding_bottom_size=1})
asc_set_l13d_padding (half)0
asc_set_l13d_rpt {config=(2 << 32) | (1 << 16)}        # once, into columns of 2 fractals
asc_copy_l12l0a(unrolled, image1, k_extension=K, m_extension=PIXELS, k_start_pt=0, m_start_pt=0,
  stride_w=1, stride_h=1, filter_w=3, filter_h=3, dilation_filter_w=1, dilation_filter_h=1,
  filter_size_w=false, filter_size_h=false, transpose=false, f_matrix_ctrl=false, channel_size=16)
asc_copy_l12l0b filters0, filters1, 0, 0, m_step=1, k_step=9, src_stride=1, dst_stride=1
asc_sync_notify PIPE_MTE1, PIPE_M, EVENT_ID0

asc_sync_wait PIPE_MTE1, PIPE_M, EVENT_ID0
asc_mmad(sums, unrolled, filters0, PIXELS, K, 16,
  unit_flag=0, disable_gemv=true, c_matrix_source=false, c_matrix_init_val=true)
asc_sync_notify PIPE_M, PIPE_FIX, EVENT_ID0

asc_sync_wait PIPE_M, PIPE_FIX, EVENT_ID0
asc_set_l0c2gm_nz2nd 1, 0, 0
asc_copy_l0c2gm(out, sums, n_size=16, m_size=PIXELS, loop_dst_stride=16, loop_src_stride=32, l2_cache_ctl=0,
  clip_relu_pre=0, unit_flag_ctl=0, quant_pre=F322F16, relu_pre=1, split_en=false, nz2nd_en=true,
  quant_post=NoConv, relu_post=0, clip_relu_post=false, eltwise_op=0, eltwise_antq_en=false, c0_pad_en=false,
  broadcast_en=false, nz2dn_en=false)

# Each tap inside the image adds 16 * 0.25: a corner has 4 of them, an edge 6, and the middle 9.
.expect out[0:320:16] = [
  16, 24, 24, 24, 16,
  24, 36, 36, 36, 24,
  24, 36, 36, 36, 24,
  16, 24, 24, 24, 16]
.expect out[1:320:16] = 0
