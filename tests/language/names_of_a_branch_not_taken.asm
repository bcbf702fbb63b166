.product a2
.gm int32_t out[4]
.for i in 0..4
  .if i == 0
    .const first = 5
    .var int32_t held = 5
  .end
  out[i] = first  #~ unknown-name
  out[i] = held  #~ unknown-name
  .if i == 0
    out[i] = first
  .end
  .if i == 1
    out[i] = too_late  #~ unknown-name
  .end
  .const too_late = 1
.end
