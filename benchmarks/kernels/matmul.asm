# c = a * b, all of 8192 x 8192, on 24 cube cores that take the tiles of c in turn. Otherwise it is traces/matmul.asm.
.product a2
.const SIZE = 8192
.const CORES = 24
.const M = 128
.const N = 256
.const STEP = 64
.const TILES = SIZE / M * (SIZE / N)

.gm half a[SIZE, SIZE] = 3
.gm half b[SIZE, SIZE] = 0.5
.gm float c[SIZE, SIZE]

.core cube 0..CORES
.l1  half a1[2, M * STEP]
.l1  half b1[2, STEP * N]
.l0a half a0[2, M * STEP]
.l0b half b0[2, STEP * N]
.l0c float c0[M * N]

asc_init
asc_set_l0c_copy_params 1, 0, 0
.for side in 0..2
  asc_sync_notify PIPE_MTE1, PIPE_MTE2, side
  asc_sync_notify PIPE_M, PIPE_MTE1, side
.end

.for turn in 0..(TILES - block_idx + CORES - 1) / CORES
  .const top = (turn * CORES + block_idx) / (SIZE / N) * M
  .const left = (turn * CORES + block_idx) % (SIZE / N) * N
  .for step in 0..SIZE / STEP
    .const side = step % 2
    asc_sync_wait PIPE_MTE1, PIPE_MTE2, side
    asc_copy_gm2l1_nd2nz &a1[side, 0], &a[top, step * STEP], 1, M, STEP, 0, SIZE, M, 1, 0
    asc_copy_gm2l1_nd2nz &b1[side, 0], &b[step * STEP, left], 1, STEP, N, 0, SIZE, STEP, 1, 0
    asc_sync_notify PIPE_MTE2, PIPE_MTE1, side

    asc_sync_wait PIPE_MTE2, PIPE_MTE1, side
    asc_sync_wait PIPE_M, PIPE_MTE1, side
    .for row in 0..M / 16
      asc_copy_l12l0a &a0[side, row * 16 * STEP], &a1[side, 0], row, STEP / 16, M / 16, 0
    .end
    .for row in 0..STEP / 16
      asc_copy_l12l0b_trans &b0[side, row * 16 * N], &b1[side, 0], row, N / 16, STEP / 16, 0, false, 0
    .end
    asc_sync_notify PIPE_MTE1, PIPE_MTE2, side
    asc_sync_notify PIPE_MTE1, PIPE_M, side

    asc_sync_wait PIPE_MTE1, PIPE_M, side
    asc_mmad(c0, &a0[side, 0], &b0[side, 0], M, STEP, N, unit_flag=step == SIZE / STEP - 1 ? 3 : 2,
      k_direction_align=false, c_matrix_source=false, c_matrix_init_val=step == 0)
    asc_sync_notify PIPE_M, PIPE_MTE1, side
  .end
  asc_copy_l0c2gm(&c[top, left], c0, n_size=N, m_size=M, dst_stride_dst_d=SIZE, src_stride=M,
    unit_flag_mode=3, quant_pre=NoQuant, relu_pre=0, channel_split=false, nz2nd_en=true)
.end

.for side in 0..2
  asc_sync_wait PIPE_MTE1, PIPE_MTE2, side
  asc_sync_wait PIPE_M, PIPE_MTE1, side
.end

.host
.expect c = SIZE * 3 / 2
