import numpy as np

from interpreter.checks.undefined import Spreader
from interpreter.plans.effects import Plan, Steered


def test_a_steered_flow_sees_values_and_undefined_bits():
    switch, data = np.array([1, 0, 1], np.uint8), np.array([5, 6, 7], np.uint8)
    plan = Plan([], [], np.multiply, Steered(lambda values, missing: missing[1] * values[0]))
    (reached,) = Spreader(plan, [switch, data], [switch * data])([None, np.array([0xFF, 0xFF, 0], np.uint8)])
    assert reached.tolist() == [0xFF, 0, 0]
