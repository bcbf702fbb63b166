.product a2
.gm int32_t out[12] = -1
.var int32_t at = 0
.for i in 10..0 step -4
  .for j in 0..i / 4
    .if j == 0
      .const value = i * 10
    .else
      .const value = i * 10 + j
    .end
    out[at] = value
    at = at + 1
  .end
.end
.for never in 3..3
  this_is_never_resolved
.end
.if 0
  nor_is_this
.else
  .const kept = 7
.end
out[at] = kept
.expect out[0:5] = [100, 101, 60, 7, -1]
