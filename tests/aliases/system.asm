# The scalar unit's newer calls, and the event that `asc_sync_vec` sends.
.product 950
.gm int32_t total[8] = 5
.gm int64_t seen[8] = 0
.gm half odd[32] = 0
.ub int32_t x[64]
.reg vector_int32_t ones = 1
.reg vector_bool all = 0xff
asc_nop
asc_storealign x, ones, all
asc_sync_vec 3
asc_set_atomic_add_int32
asc_copy_ub2gm total, x, 32
asc_disable_dma_atomic
asc_sync
.expect total = 6

asc_set_saturation_flag INT, true
asc_set_saturation_flag asc_saturation_mode::CAST, false
asc_set_saturation_flag FLOAT, true
asc_set_saturation_strategy USE_API
asc_set_scalar_cache_mode asc_store_l2_cache_mode::NOTALLOC_CLEAN
asc_set_hf32_round_mode NEAREST_AWAY
seen[0] = asc_get_ctrl()
seen[1] = asc_get_saturation_flag(asc_saturation_mode::INT)
seen[6] = 2 * asc_get_saturation_flag(asc_saturation_mode::CAST) + 4 * asc_get_saturation_flag(asc_saturation_mode::FLOAT)
seen[2] = asc_get_saturation_strategy()
seen[3] = asc_get_scalar_store_cache_mode()
seen[4] = asc_get_scalar_load_cache_mode()
seen[5] = asc_load_dev(total + 1)
odd[0] = asc_float2half_ro(2048.5)
asc_dcci_entire_all
.expect seen[0:7] = [1 << 59 | 1 << 53 | 1 << 47 | 4 << 20 | 1 << 3, 1, 0, 4, 0, 6, 4]
.expect odd[0] = 2050
