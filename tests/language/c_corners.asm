.product a2
.ub half unwritten[32]
uint16_t three[3] = {1, 2, 3};
.expect sizeof(unwritten) / sizeof(unwritten[0]) = 32
.expect sizeof(*unwritten) + sizeof(three) + sizeof(three[0]) = 10

.expect (true ? 1 : 2.5) / 2 = 0.5
.expect true ? 1 : 1 / 0 = 1
.const ones = 0xFFFFFFFFFFFFFFFF
.expect ones = 18446744073709551615

.ub int32_t const[8] = 1
__ubuf__ int32_t* const second = const + 1;
second[0]++;
const[2]--;
.expect const[0:4] = [1, 2, 0, 1]

.expect UINT64_MAX = 18446744073709551615
.expect INT16_MIN + UINT8_MAX = -32513
