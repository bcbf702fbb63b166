# The atomic mode's operation and type are set apart, in either order.
.product a2
.gm int32_t total[8] = 10
.ub int32_t part[8] = [3, 30, 0...]
set_atomic_s32
asc_copy_ub2gm_sync total, part, 32
.expect total[0:2] = [13, 40]
set_atomic_min
asc_copy_ub2gm_sync total, part, 32
.expect total[0:2] = [3, 30]
asc_set_atomic_none
part[0] = 8
part[1] = 9
asc_sync
set_atomic_max
.var int64_t control
control = asc_get_ctrl()
asc_set_ctrl control
set_atomic_s32
asc_copy_ub2gm_sync total, part, 32
.expect total[0:2] = [8, 30]
asc_set_atomic_none
# An operation alone switches nothing on.
set_atomic_add
asc_copy_ub2gm_sync total, part, 32
.expect total[0:2] = [8, 9]

trap 0x5a  #~ constraint
