# The host's copies and frees, and the padding of an allocation.
.product a2
.gm int32_t matrix[4, 8] = iota(0)
.gm int32_t corner[3, 2]
.gm uint8_t bytes[8]
.gm float row[5] padding=44 = 1
.gm float part[16]
.gm float copy[16]

.host
.for i in 0..3
  .copy corner[2 * i:2 * i + 2] = matrix[8 * i + 1:8 * i + 3] stream=i
.end
.sync
.expect corner = [1, 2, 9, 10, 17, 18]
.copy bytes = matrix[3:12:8]
.expect bytes = [3, 0, 0, 0, 11, 0, 0, 0]
.copy matrix[1:4] = matrix[0:3]  #~ overlap
.expect matrix[0:5] = [0, 0, 1, 2, 4]

# A copy makes its target as undefined as its source.
.set part[0:8] = 2
.set copy = 3
.copy copy = part
.expect copy[0:8] = 2
.expect copy[8] = 3  #~ undefined

.launch
.ub float t[32]
asc_copy_gm2ub_sync t, row, 32  #~ out-of-bounds
.expect t[0:5] = 1
asc_copy_gm2ub_sync t, row, 64  #~ out-of-bounds
.expect t[15] = 0  #~ undefined

.host
.free corner
.expect corner[0] = 1
.free part

.launch
asc_copy_gm2ub_sync t, part, 32  #~ out-of-bounds
