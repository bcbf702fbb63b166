constexpr uint32_t n = 32;
const int shift = n / 16;
__ubuf__ uint16_t src[n] = {1, 2, 3}, dst[n];
__ubuf__ uint16_t* second = dst + 16;
unsigned int count = 16;
uint64_t mask[2] = {0b101, 0};
asc_l13d_fmatrix_config config;
config.l1_height = 3;
config.padding_bottom_size = 1;
auto block = asc_get_block_idx() + asc_get_block_num();
event_t id = EVENT_ID3;
asc_shiftleft(second, src, shift, count);
asc_sync_notify(pipe_t::PIPE_V, PIPE_S, id);
asc_sync_wait(PIPE_V, PIPE_S, static_cast<event_t>(3));
uint16_t third = second[2] + *second;
asc_set_vector_mask(mask[1], mask[0]);
asc_duplicate(reinterpret_cast<__ubuf__ int16_t*>(&src[0]), -1, 1, 1, 8);
.expect third = 16
.expect block = 1
.expect config = 0x0100000000030000
.expect src[0:4] = [0xffff, 2, 0xffff, 0]
