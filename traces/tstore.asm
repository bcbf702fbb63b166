# TSTORE copies a tile's valid region to global memory. Run it with: ascsim run traces/tstore.asm
.product a2

# A window: the tile is 4 x 16, since a row must fill whole 32-byte blocks, but only 2 x 3 of it is valid.
.gm half picture[3, 5] = 0
.tile Vec half patch[4, 16] valid=[2, 3] = [1, 2, 3, 4, 5, 6]
TSTORE picture[1, 1], patch
.expect picture = [
  0, 0, 0, 0, 0,
  0, 1, 2, 3, 0,
  0, 4, 5, 6, 0]

# AtomicAdd adds to what memory holds. The two stores overlap, so a barrier must separate them.
pipe_barrier PIPE_MTE3
TSTORE picture[0, 0], patch, atomicType=AtomicAdd
.expect picture = [
  1, 2, 3, 0, 0,
  4, 6, 8, 3, 0,
  0, 4, 5, 6, 0]

# A view is PTO's GlobalTensor. This one takes every other row of a flat buffer.
.gm half flat[12] = -1
.view alternate = flat shape=[2, 3] stride=[6, 1]
TSTORE alternate, patch
.expect flat = [1, 2, 3, -1, -1, -1, 4, 5, 6, -1, -1, -1]

# An accumulator leaves on PIPE_FIX, which converts it on the way: here ReLU, then x / 4 + 10, saturated to int8.
.tile Acc int32_t sums[16, 16] valid=[2, 4] = [-40, 0, 8, 40, 100, 400, 468, 9000]
.gm int8_t small[2, 4]
TSTORE small, sums, quant(0.25, offset=10, signed=1), reluPreMode=NormalRelu
.expect small = [10, 10, 12, 20, 35, 110, 127, 127]

# TSTORE_FP has one quantisation word for each column.
.tile Scaling uint64_t scales[1, 16] valid=[1, 4] = [quant(1), quant(2), quant(0.5), quant(0.125)]
.gm half scaled[2, 4]
TSTORE_FP scaled, sums, scales
.expect scaled = [-40, 0, 4, 5, 100, 800, 234, 1125]
