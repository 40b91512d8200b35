"""95% intervals, for a rate and for a mean. `rows` is how many independent rows the evidence is worth."""

from statistics import NormalDist

import numpy as np

from engine.arrays import Array

_Z = NormalDist().inv_cdf(0.975)
# Student's t for 1 to 10 degrees of freedom. Beyond them, a short series is right to four decimals.
_T = np.array([12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157, 2.228139])


def rate_interval(rate: Array, rows: Array, z: float = _Z) -> tuple[Array, Array]:
    """Wilson's, which stays between 0 and 1, and is not empty at either end."""
    middle = rate + z**2 / (2.0 * rows)
    reach = z * np.sqrt(rate * (1 - rate) / rows + z**2 / (4.0 * rows) / rows)
    shrink = 1 + z**2 / rows
    return np.where(rate == 0, 0, (middle - reach) / shrink), np.where(rate == 1, 1, (middle + reach) / shrink)


def mean_interval(mean: Array, variance: Array, rows: Array) -> tuple[Array, Array]:
    """Student's. The variance is the tree's own, divided by n. One row gives no interval."""
    freedom = np.where(rows >= 2, rows - 1, np.nan)
    reach = _student(freedom) * np.sqrt(variance / freedom)
    return mean - reach, mean + reach


def _student(freedom: Array) -> Array:
    z = _Z
    series = (
        z
        + (z**3 + z) / (4 * freedom)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * freedom**3)
        + (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / (92160 * freedom**4)
    )
    return np.where(freedom <= len(_T), np.interp(freedom, np.arange(1, len(_T) + 1), _T), series)
