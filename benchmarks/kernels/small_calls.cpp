// Kernels whose calls move little data, so that the cost of a call shows. Each core takes `rows` rows.
#include "c_api/asc_simd.h"

constexpr uint32_t WIDTH = 64, BYTES = WIDTH * 4, LONG_ROW = 1024;

// z = 2x through two buffers that take turns.
__vector__ __global__ void pipeline(__gm__ float* x, __gm__ float* z, uint32_t rows)
{
    __ubuf__ float in[2][WIDTH], out[2][WIDTH];
    for (event_t id : {EVENT_ID0, EVENT_ID1}) {
        asc_sync_notify(PIPE_V, PIPE_MTE2, id);
        asc_sync_notify(PIPE_MTE3, PIPE_V, id);
    }
    for (uint32_t row = 0; row < rows; ++row) {
        uint32_t side = row % 2, start = (block_idx * rows + row) * WIDTH;
        event_t id = side ? EVENT_ID1 : EVENT_ID0;
        asc_sync_wait(PIPE_V, PIPE_MTE2, id);
        asc_copy_gm2ub(in[side], x + start, BYTES);
        asc_sync_notify(PIPE_MTE2, PIPE_V, id);
        asc_sync_wait(PIPE_MTE2, PIPE_V, id);
        asc_sync_wait(PIPE_MTE3, PIPE_V, id);
        asc_add(out[side], in[side], in[side], WIDTH);
        asc_sync_notify(PIPE_V, PIPE_MTE2, id);
        asc_sync_notify(PIPE_V, PIPE_MTE3, id);
        asc_sync_wait(PIPE_V, PIPE_MTE3, id);
        asc_copy_ub2gm(z + start, out[side], BYTES);
        asc_sync_notify(PIPE_MTE3, PIPE_V, id);
    }
    for (event_t id : {EVENT_ID0, EVENT_ID1}) {
        asc_sync_wait(PIPE_V, PIPE_MTE2, id);
        asc_sync_wait(PIPE_MTE3, PIPE_V, id);
    }
}

// An embedding lookup: its addresses come from data.
__vector__ __global__ void lookup(__gm__ float* x, __gm__ int32_t* ids, __gm__ float* z, uint32_t rows)
{
    __ubuf__ float row[WIDTH];
    for (uint32_t i = block_idx * rows; i < (block_idx + 1) * rows; ++i) {
        asc_copy_gm2ub_sync(row, x + ids[i] * WIDTH, BYTES);
        asc_copy_ub2gm_sync(z + i * WIDTH, row, BYTES);
    }
}

// Divides each row by the square of its first element, for which the program must wait.
__vector__ __global__ void row_scale(__gm__ float* x, __gm__ float* z, uint32_t rows)
{
    __ubuf__ float row[WIDTH], squares[WIDTH];
    for (uint32_t i = block_idx * rows; i < (block_idx + 1) * rows; ++i) {
        asc_copy_gm2ub_sync(row, x + i * WIDTH, BYTES);
        asc_mul(squares, row, row, WIDTH);
        asc_sync_notify(PIPE_V, PIPE_S, EVENT_ID0);
        asc_sync_wait(PIPE_V, PIPE_S, EVENT_ID0);
        float scale = 1 / squares[0];
        asc_sync_notify(PIPE_S, PIPE_V, EVENT_ID0);
        asc_sync_wait(PIPE_S, PIPE_V, EVENT_ID0);
        asc_mul_scalar_sync(row, row, scale, WIDTH);
        asc_copy_ub2gm_sync(z + i * WIDTH, row, BYTES);
    }
}

// The running sums of each long row, on the scalar unit.
__vector__ __global__ void running_sum(__gm__ int32_t* x, __gm__ int32_t* z, uint32_t rows)
{
    __ubuf__ int32_t in[LONG_ROW], out[LONG_ROW];
    for (uint32_t row = block_idx * rows; row < (block_idx + 1) * rows; ++row) {
        asc_copy_gm2ub_sync(in, x + row * LONG_ROW, LONG_ROW * 4);
        for (uint32_t i = 0, sum = 0; i < LONG_ROW; ++i) out[i] = sum += in[i];
        asc_sync_notify(PIPE_S, PIPE_MTE3, EVENT_ID0);
        asc_sync_wait(PIPE_S, PIPE_MTE3, EVENT_ID0);
        asc_copy_ub2gm_sync(z + row * LONG_ROW, out, LONG_ROW * 4);
    }
}
