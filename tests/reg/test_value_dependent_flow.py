import numpy as np

from interpreter.checks.undefined import TaintSpreader
from interpreter.plans.effects import Plan, ValueDependentFlow


def test_a_steered_flow_sees_values_and_undefined_bits():
    switch, data = np.array([1, 0, 1], np.uint8), np.array([5, 6, 7], np.uint8)
    plan = Plan([], [], np.multiply, ValueDependentFlow(lambda values, missing: missing[1] * values[0]))
    (reached,) = TaintSpreader(plan, [switch, data], [switch * data])([None, np.array([0xFF, 0xFF, 0], np.uint8)])
    assert reached.tolist() == [0xFF, 0, 0]
