# A loop means what its passes would mean written out, whichever pass first takes a branch.
.product 950
.gm int32_t out[6, 4] = -1
.const k = 1
.for i in 0..4
  .if i == 2
    out[0, i] = k  # the outer one: the loop's own comes later
  .end
  .for j in 0..i / 3
    out[0, i] = k
  .end
  .const k = 7
.end
.expect out[0:4] = [-1, -1, 1, 1]

.for i in 0..4
  .if i % 2
    .const k = 2
  .end
  out[1, i] = k
.end
.expect out[4:8] = [1, 2, 1, 2]

.for i in 0..4
  .vf
    .if i % 2
      .var int32_t v = 10 + i
      .const pair = [1, 2]
      .ub int32_t either[8] = 100
    .else
      .var int32_t v = 20 + i
      .const pair = [3, 4]
      .ub int32_t either[8] = 200
    .end
  .end
  .ub int32_t sum[8] = 0  # one buffer for all passes
  sum[0] = sum[0] + 1
  out[2, i] = v
  out[3, i] = pair[1]
  out[4, i] = either[0]
  out[5, i] = sum[0]
.end
.expect out[8:24] = [20, 11, 22, 13, 4, 2, 4, 2, 200, 100, 200, 100, 1, 2, 3, 4]
