"""The enumerations of the instructions that stand for library calls."""

from asc_isa.enums import EnumType

REDUCTION = EnumType("library_reduction_t", "TO_SUM TO_MEAN TO_PRODUCT TO_MAXIMUM TO_MINIMUM TO_BIT_OR TO_BIT_AND")
WORK_TYPE = EnumType("library_work_type_t", "IN_HALF IN_BFLOAT16 IN_FLOAT")
TABLE_TYPE = EnumType("library_table_type_t", "OF_HALF OF_BFLOAT16 OF_FLOAT OF_E8M0 OF_UINT64")
RESULT_ROUNDING = EnumType(
    "library_rounding_t",
    "ROUNDED_NEAREST_EVEN ROUNDED_NEAREST_AWAY ROUNDED_DOWN ROUNDED_UP ROUNDED_ZERO ROUNDED_HYBRID",
)
