// The compiler's own functions that PTO kernels reach for, as the calls of the C API that they are.
#pragma once

#include "ascsim/pto/operands.h"
#include "ascsim/pto/types.h"

// Macros, since only the instructions that a source names are declared.
#define get_sys_cnt asc_get_system_cycle
#define get_icache_prl_st asc_get_icache_preload_status
#define set_mask_count asc_set_mask_count
#define set_mask_norm asc_set_mask_norm
#define set_vector_mask(high, low) asc_set_vector_mask(uint64_t(high), uint64_t(low))
#define vector_dup(dst, value, repeat, block_stride, unused, repeat_stride, also_unused) \
    asc_duplicate(dst, value, repeat, block_stride, repeat_stride)
#define set_nd_para(word) asc_set_l0c_copy_params(uint16_t(word), uint16_t((word) >> 16), uint16_t((word) >> 32))
#define copy_matrix_cc_to_gm(dst, src, stream, ...) asc_copy_l0c2gm(dst, src, __VA_ARGS__)
#if __NPU_ARCH__ == 2201
#define copy_gm_to_ubuf(dst, src, stream, ...) asc_copy_gm2ub(dst, src, __VA_ARGS__)
#define copy_ubuf_to_gm(dst, src, stream, ...) asc_copy_ub2gm(dst, src, __VA_ARGS__)
#else  // these still count blocks and gaps, where the C API has bytes and strides
#define copy_gm_to_ubuf(dst, src, stream, bursts, blocks, src_gap, dst_gap)                                       \
    asc_copy_gm2ub_align((uint8_t*)(dst), (uint8_t*)(src), bursts, 32 * (blocks), 0, 0, false,                    \
                         asc_load_l2_cache_mode(0), 32 * ((blocks) + (src_gap)), 32 * ((blocks) + (dst_gap)))
#define copy_ubuf_to_gm(dst, src, stream, bursts, blocks, src_gap, dst_gap)                                       \
    copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, 32 * (blocks), 0, 32 * ((blocks) + (dst_gap)), 32 * ((blocks) + (src_gap)))
#endif
#define copy_ubuf_to_cbuf(dst, src, stream, ...) asc_copy_ub2l1(dst, src, __VA_ARGS__)
#define copy_cbuf_to_gm(dst, src, stream, ...) asc_copy_l12gm(dst, src, __VA_ARGS__)
#define copy_gm_to_cbuf_align_v2(dst, src, stream, ...) asc_copy_gm2l1_align(dst, src, __VA_ARGS__)
#define load_cbuf_to_ca_mx(dst, src, ...) asc_copy_l12l0a_mx(dst, (float8_e8m0_t*)(src), __VA_ARGS__)
#define load_cbuf_to_cb_mx(dst, src, ...) asc_copy_l12l0b_mx(dst, (float8_e8m0_t*)(src), __VA_ARGS__)
#define mad_mx asc_mmad_mx
#define copy_cbuf_to_ubuf asc_copy_l12ub
#define create_cbuf_matrix(dst, config, value) asc_fill_l1(dst, uint32_t(value), asc_fill_value_config{uint64_t(config)})
#define copy_ubuf_to_gm_align_v2(dst, src, stream, bursts, length, cache, ...) \
    asc_copy_ub2gm_align((uint8_t*)(dst), (uint8_t*)(src), bursts, length, asc_store_l2_cache_mode(cache), __VA_ARGS__)

inline void preload(const void*, int64_t) {}  // a hint for the instruction cache
inline void set_ffts_base_addr(uint64_t) {}  // the flags work without it
inline void set_intra_block(pipe_t pipe, uint64_t id) { ascsim::issue("asc_sync_intra_arrive", {pipe, id}); }
inline void wait_intra_block(pipe_t pipe, uint64_t id) { ascsim::issue("asc_sync_intra_wait", {pipe, id}); }
inline void wait_flag_dev(pipe_t pipe, int64_t flag) { ascsim::issue("asc_sync_block_wait", {pipe, flag}); }
inline void wait_flag_dev(int64_t flag) { wait_flag_dev(PIPE_S, flag); }
inline void dsb(mem_dsb_t what) { ascsim::issue("asc_sync_data_barrier", {what}); }

inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
    constexpr const char* scopes[] = {"asc_sync_inter_arrive", "asc_sync_subblock_arrive", "asc_sync_block_arrive"};
    assert((message >> 4 & 3) < 3);
    ascsim::issue(scopes[message >> 4 & 3], {pipe, message >> 8 & 15});
}

#define ld_dev(pointer, bytes) (*decltype(+(pointer))((char*)(pointer) + (bytes)))  // no load is cached here

// A store to the flags' address, which `rtGetC2cCtrlAddr` gives as 0, is a signal.
#define st_dev(value, pointer, bytes)                                                   \
    ((pointer) ? asc_store_dev(decltype(+(pointer))((char*)(pointer) + (bytes)), value) \
               : ffts_cross_core_sync(PIPE_S, value))

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
inline void dcci(const volatile void* pointer, int lines) {
    if (lines == ENTIRE_DATA_CACHE) ascsim::issue("asc_dcci_entire_all");
    else ascsim::issue("asc_dcci_single", {{ascsim::Operand::POINTER, pointer}});
}
