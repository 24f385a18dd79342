"""Draws from the operating system's secure generator. No seed can repeat them."""

import os

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri


def uniform(size: int) -> NDArray[np.float64]:
    """Strictly between 0 and 1."""
    bits = np.frombuffer(os.urandom(8 * size), dtype=np.uint64) >> np.uint64(12)
    return (bits + 0.5) / 2**52


def normal(size: int) -> NDArray[np.float64]:
    return np.asarray(ndtri(uniform(size)))
