import numpy as np

from asc_isa.families.vector.arithmetic import ADD
from interpreter.meanings.vector.lanes import elementwise

elementwise(ADD, np.add, accumulates=True)
