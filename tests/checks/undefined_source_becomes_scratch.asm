# `tmp` is undefined throughout, but the reason changes: the finding must name the reduction, on either path.
.product a2
.tile Vec float a[8, 128] = 1
.tile Vec float c[8, 128]
.tile Vec float tmp[8, 128]
.tile Vec float top[8, 1] layout=DN
.for round in 0..3
  .for i in 0..3
    TMOV c, tmp
    asc_sync
  .end
  .if round == 0
    TROWMAX top, a, tmp
  .else
    TROWSUM top, a, tmp
  .end
  asc_sync
.end
.expect c = 0  #~ undefined
