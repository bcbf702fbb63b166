# 96 vector blocks meet at a barrier, but an A2 has about half as many vector cores, so the first wave waits for ever.
# `deadlock`; the vendor's SyncAll page says that the kernel hangs if the blocks outnumber the cores.
.product a2
.core vector 0..96
SYNCALL  #~ deadlock
