# Recorded from registers.asc
.ascsim 1
.product 950

.gm int32_t x[768] = file("registers_v1.x.npy")
.gm int32_t y[760]
.gm int32_t cells[96]
.gm int32_t totals[48]
.gm int32_t turn[1] = 0
.gm float total[1] = 0.0

.loc "registers.asc" 67
.launch tripled blocks=1

.core vector 0
.ub int32_t in[768] @ 0x0
.ub int32_t out[768] @ 0xc00
.loc "registers.asc" 28
asc_init
.loc "registers.asc" 30
asc_copy_gm2ub_sync in, x, 3072
.loc "registers.asc" 12
.vf
  .reg addr_reg offset
  .reg vector_bool all, tail, v
  .reg vector_int32_t row, v_2, v_3, sum
  .loc "registers.asc" 14
  all = asc_create_mask_b32 PAT_ALL
  .for i in 0..3
    .for j in 0..4
      .loc "registers.asc" 17
      offset = asc_update_addr_reg_b32 64, 192, index=[i, j]
      .loc "registers.asc" 18
      tail = asc_update_mask_b32 760 - 256 * i - 64 * j
      .loc "registers.asc" 19
      asc_loadalign row, in, offset
      .loc "registers.asc" 20
      v = all
      v_2 = row
      .loc "registers.asc" 7
      asc_add v_2, v_2, v_2, v
      .loc "registers.asc" 8
      v_3 = v_2
      .loc "registers.asc" 20
      asc_add sum, v_3, row, all
      .loc "registers.asc" 21
      asc_storealign_postupdate (uint32_t*)out + 256 * i + 64 * j, (vector_uint32_t)sum, 64, tail
    .end
  .end
.end
.loc "registers.asc" 32
asc_sync
.loc "registers.asc" 33
asc_copy_ub2gm_sync y, out, 3040

.loc "registers.asc" 68
.launch handed blocks=3

.core cube 0..3
.loc "registers.asc" 46
asc_sync_block_wait PIPE_S, 3
.loc "registers.asc" 47
.assume cells[32 * block_idx] == 1 + 10 * block_idx
.assume cells[16 + 32 * block_idx] == 2 + 10 * block_idx
totals[16 * block_idx] = 3 + 20 * block_idx

.core vector 0..6
.loc "registers.asc" 41
cells[32 * block_idx + 16 * sub_block_idx] = 1 + 10 * block_idx + sub_block_idx
.loc "registers.asc" 42
asc_dcci_entire_out
.loc "registers.asc" 43
asc_sync_block_arrive PIPE_S, 3

.loc "registers.asc" 69
.launch polling blocks=3

.core vector 0
.var float value_2 = 0
.var uint32_t core_version = 0
.for i in 0..4
  .loc "registers.asc" 54
  .assume asc_atomic_add(turn, 0) == 0
.end
.for i in 0..4
  .assume asc_atomic_add(turn, 0) == 1
.end
.assume asc_atomic_add(turn, 0) == 2
.loc "registers.asc" 55
value_2 = asc_atomic_add total, 0.5
.assume value_2 == (float)1.0
.loc "registers.asc" 57
asc_get_arch_ver core_version
.assume core_version == 3510
.loc "registers.asc" 59
.assume asc_atomic_add(turn, 1) == 2

.core vector 1
.var float value_2 = 0
.var uint32_t core_version = 0
.for i in 0..4
  .loc "registers.asc" 54
  .assume asc_atomic_add(turn, 0) == 0
.end
.assume asc_atomic_add(turn, 0) == 1
.loc "registers.asc" 55
value_2 = asc_atomic_add total, 0.5
.assume value_2 == (float)0.5
.loc "registers.asc" 57
asc_get_arch_ver core_version
.assume core_version == 3510
.loc "registers.asc" 59
.assume asc_atomic_add(turn, 1) == 1

.core vector 2
.var float value_2 = 0
.var uint32_t core_version = 0
.loc "registers.asc" 54
.assume asc_atomic_add(turn, 0) == 0
.loc "registers.asc" 55
value_2 = asc_atomic_add total, 0.5
.assume 1 / value_2 == 1 / (float)0.0
.loc "registers.asc" 57
asc_get_arch_ver core_version
.assume core_version == 3510
.loc "registers.asc" 59
.assume asc_atomic_add(turn, 1) == 0

.host
.loc "include/device.h" 33
.expect y = file("registers_v1.y.out.npy") recorded
.expect totals[0:1] = 3 recorded
.expect totals[16:17] = 23 recorded
.expect totals[32:33] = 43 recorded
