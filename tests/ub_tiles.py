"""Traces whose tiles are given as NumPy arrays."""

import numpy as np
from harness import findings, run_silently

BOTH = ["a2", "950"]


def numbers(shape, dtype, low=0, high=100, seed=0):
    return np.random.default_rng(seed).integers(low, high, shape).astype(dtype)


def data(array):
    return f'hex("{np.ascontiguousarray(array).tobytes().hex()}")'


def blank(name, like, shape=None, more="", at=None, location="Vec"):
    """A tile with the type of an array, and its shape as the valid region."""
    place = "" if at is None else f"@ {at}"
    valid = f"valid={list(like.shape)}" if shape else ""
    return f".tile {location} {like.dtype.name} {name}{list(shape or like.shape)} {place} {valid} {more}"


def given(name, array, *args, **details):
    return f"{blank(name, array, *args, **details)} = {data(array)}"


def expect(name, array):
    return f".expect {name} = {data(array)}"


def check(product, *lines, **inputs):
    return run_silently("\n".join(lines), product, **inputs)


def codes(product, *lines):
    return [finding.code for finding in findings("\n".join(lines), product)]
