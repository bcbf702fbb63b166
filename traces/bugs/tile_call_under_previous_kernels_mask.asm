# flags: --pedantic
# Nothing sets the mask or its mode, and TADD sets neither for whole repeats. After a kernel that left counter mode on,
# the chip faults.
.product a2
.tile Vec float t[4, 64] = 1
TADD t, t, t  #~ undefined
