# asc_set_l13d_fmatrix describes a feature map to the 3D load, which unrolls it for a convolution.
#
# The map is 3 high and 7 wide, with 16 channels. Pixel p holds 16 * p + c in channel c. One column of padding on
# the left and one on the right make it 3 by 9, so a 2 x 2 filter has 2 * 8 = 16 positions.
.product a2
.l1  half fmap[3, 7, 16] = iota(0)
.l0a half cols[4, 16, 16]       # a fractal for each tap; in it, a row for each position and a column for each channel

asc_set_l13d_fmatrix {l1_height=3, l1_width=7, padding_left_size=1, padding_right_size=1}
asc_set_l13d_padding (half)-1   # FMATRIX holds only the sizes of the padding: this is its value
asc_set_l13d_rpt {rpt_time=1}

asc_copy_l12l0a(cols, fmap, k_extension=4 * 16, m_extension=16, k_start_pt=0, m_start_pt=0,
  stride_w=1, stride_h=1, filter_w=2, filter_h=2, dilation_filter_w=1, dilation_filter_h=1,
  filter_size_w=false, filter_size_h=false, transpose=false, f_matrix_ctrl=false, channel_size=16)

# Channel 0 under the top left tap, at each position: every row of positions starts in the padding.
.expect cols[0:256:16] = [-1, 0, 16, 32, 48, 64, 80, 96,   -1, 112, 128, 144, 160, 176, 192, 208]
# Under the bottom right tap, every row ends in it.
.expect cols[768:1024:16] = [112, 128, 144, 160, 176, 192, 208, -1,   224, 240, 256, 272, 288, 304, 320, -1]
