# c = a * b on A2's cube unit, in four steps along K. L1, L0A and L0B each have two buffers, so that one step's
# matrices are loaded while the step before is multiplied. Event ids 0 and 1 belong to the two buffers.
.product a2
.const M = 64
.const K = 128
.const N = 48
.const STEP = 32

.gm half a[M, K] = 3
.gm half b[K, N] = 0.5
.gm float c[M, N]
.set a[0:K] = iota(0)                 # the first row is 0, 1, ..., 127

.l1  half a1[2, M * STEP]             # NZ: columns of 16 x 16 fractals
.l1  half b1[2, STEP * N]
.l0a half a0[2, M * STEP]             # ZZ: rows of fractals
.l0b half b0[2, STEP * N]             # ZN: rows of transposed fractals
.l0c float c0[M * N]

asc_init
.for side in 0..2                     # at first, both buffers are free
  asc_sync_notify PIPE_MTE1, PIPE_MTE2, side
  asc_sync_notify PIPE_M, PIPE_MTE1, side
.end

.for step in 0..K / STEP
  .const side = step % 2

  asc_sync_wait PIPE_MTE1, PIPE_MTE2, side
  asc_copy_gm2l1_nd2nz &a1[side, 0], &a[0, step * STEP], 1, M, STEP, 0, K, M, 1, 0
  asc_copy_gm2l1_nd2nz &b1[side, 0], &b[step * STEP, 0], 1, STEP, N, 0, N, STEP, 1, 0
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

  # With 4 * 3 fractals in c0, the chip keeps the sums in order by itself: fewer than 10 would need a barrier.
  # The last step's unit flag of 3 hands c0 to the fixpipe, in place of an event.
  asc_sync_wait PIPE_MTE1, PIPE_M, side
  asc_mmad(c0, &a0[side, 0], &b0[side, 0], M, STEP, N, unit_flag=step == K / STEP - 1 ? 3 : 2,
    k_direction_align=false, c_matrix_source=false, c_matrix_init_val=step == 0)
  asc_sync_notify PIPE_M, PIPE_MTE1, side
.end

asc_set_l0c_copy_params 1, 0, 0
asc_copy_l0c2gm(c, c0, n_size=N, m_size=M, dst_stride_dst_d=N, src_stride=M,
  unit_flag_mode=3, quant_pre=NoQuant, relu_pre=0, channel_split=false, nz2nd_en=true)
.for side in 0..2
  asc_sync_wait PIPE_MTE1, PIPE_MTE2, side
  asc_sync_wait PIPE_M, PIPE_MTE1, side
.end

.expect c[0:N] = 4064                 # (0 + 1 + ... + 127) / 2
.expect c[N:M * N] = 192              # 128 * 3 / 2
