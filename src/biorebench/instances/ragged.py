"""Runs of different lengths that lie end to end in one array."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


def starts_of(lengths: Indices) -> Indices:
    return np.cumsum(lengths) - lengths


def offsets_within(lengths: Indices) -> Indices:
    """For lengths [2, 3]: [0, 1, 0, 1, 2]."""
    return np.arange(lengths.sum()) - np.repeat(starts_of(lengths), lengths)


class Runs:
    """It keeps their starts, so that taking a batch costs the same from a split of any size."""

    def __init__(self, lengths: Indices) -> None:
        self._lengths, self._starts = lengths, starts_of(lengths)

    def members(self, runs: Indices) -> Indices:
        """For lengths [2, 3] and runs [1, 0]: [2, 3, 4, 0, 1]."""
        lengths = self._lengths[runs]
        return np.repeat(self._starts[runs], lengths) + offsets_within(lengths)
