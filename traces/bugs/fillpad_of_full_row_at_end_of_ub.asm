# The row is full, so TFILLPAD has nothing to pad. It still issues its fill, one past the end of UB, and the chip faults.
.product a2
.tile Vec float row[1, 16384] @ 128 * 1024 pad=Zero = 1
TFILLPAD_INPLACE row, row  #~ out-of-bounds
