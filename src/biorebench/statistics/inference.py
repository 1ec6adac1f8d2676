"""A system's interval, the paired test of two, and Holm's correction."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log, sqrt

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from biorebench.statistics.noise import Noise, SeedCounts, f1_by_seed, noise_of

LEVEL, POWER = 0.05, 0.8
_SMALLEST_P = 1e-12


def _least_p(documents: int) -> float:
    """A sign test's. So few documents can prove no more, even if they show no variance at all."""
    return min(1.0, 2.0 ** (1 - documents))


def _telling(counts: SeedCounts) -> int:
    """The documents with gold or a prediction."""
    return int(counts.any(axis=(0, 2)).sum())


def interval(counts: SeedCounts) -> tuple[float, float]:
    """Of the mean F1. It has Wilson's form, which stays in range and is no point at 0 or 100."""
    share = float(f1_by_seed(counts).mean()) / 100
    margin, spread = noise_of([counts], [1]).margin(LEVEL / 2) / 100, share * (1 - share)
    ratio = margin**2 / spread if spread else 0.0
    if not ratio or _least_p(_telling(counts)) > LEVEL:
        ratio = max(ratio, float(ndtri(LEVEL / 2)) ** 2 / max(1, _telling(counts)))
    centre, half = share + ratio / 2, sqrt(ratio * spread + ratio**2 / 4)
    low, high = (round(100 * (centre + sign * half) / (1 + ratio), 10) for sign in (-1, 1))
    return abs(low), high  # rounding can leave -0.0


@dataclass(frozen=True)
class Difference:
    """In points of F1."""

    difference: float
    low: float
    high: float
    p: float
    noise: Noise
    documents: int

    def detectable(self, tests: int = 1) -> float | None:
        """The true difference that is found with POWER, at Holm's strictest level for `tests`.

        None if the documents are too few for any, or if there is no noise to tell it from.
        """
        if _least_p(self.documents) > LEVEL / tests:
            return None
        return self.noise.margin(LEVEL / 2 / tests) + self.noise.margin(1 - POWER) or None


def paired_test(a: SeedCounts, b: SeedCounts) -> Difference:
    """B minus A. Documents are paired. Seeds are not, so their numbers may differ."""
    difference = float(f1_by_seed(b).mean() - f1_by_seed(a).mean())
    noise = noise_of([a, b], [-1, 1])
    margin = noise.margin(LEVEL / 2)
    low, high = max(-100.0, difference - margin), min(100.0, difference + margin)
    least_p = _least_p(int((a.mean(axis=0) != b.mean(axis=0)).any(axis=1).sum()))
    if least_p > LEVEL:
        low, high = min(low, 0.0), max(high, 0.0)
    p = max(_p_value(abs(difference), noise), least_p)
    return Difference(difference, low, high, p, noise, _telling(np.concatenate([a, b])))


def _p_value(size: float, noise: Noise) -> float:
    """The level at which the interval just reaches 0."""

    def excess(log_p: float) -> float:
        return noise.margin(exp(log_p) / 2) - size

    if excess(0.0) > -1e-9:
        return 1.0
    if excess(log(_SMALLEST_P)) <= 0:
        return _SMALLEST_P
    return exp(brentq(excess, log(_SMALLEST_P), 0.0))


def holm(p_values: Sequence[float]) -> list[float]:
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    scaled = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.maximum.accumulate(scaled).clip(max=1)
    return list(map(float, adjusted))
