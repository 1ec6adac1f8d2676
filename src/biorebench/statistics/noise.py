"""How far a mean F1, or a difference of two, would move with other documents and other seeds.

Seeds and documents are crossed random effects, as readers and cases are in Obuchowski and
Rockette's analysis of reader studies. docs/statistics.md has the formulas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

# [seed, document, (tp, fp, fn)]. Systems that are compared list the same documents in one order.
SeedCounts = NDArray[np.int64]
Floats = NDArray[np.float64]


def micro_f1(counts: SeedCounts) -> Floats:
    """In percent, along the last axis."""
    tp, fp, fn = np.moveaxis(counts, -1, 0)
    return np.asarray(200 * tp / np.maximum(1, 2 * tp + fp + fn))


def f1_by_seed(counts: SeedCounts) -> Floats:
    return micro_f1(counts.sum(axis=1))


class _Part(NamedTuple):
    variance: float
    freedom: float  # degrees

    def quantile(self, tail: float) -> float:
        return -float(stdtrit(self.freedom, tail))


@dataclass(frozen=True)
class Noise:
    seeds: _Part  # of the scores on these very documents
    documents: _Part  # with these very seeds
    shared: float  # the variance that both hold: seeds differ in which documents they get right

    def margin(self, tail: float) -> float:
        """The error that is exceeded, on one side, with this probability."""
        rest = self.documents._replace(variance=max(0.0, self.documents.variance - self.shared))
        parts = (self.seeds, rest)
        # Cochran and Cox's weighted quantile. Satterthwaite's degrees of freedom would reject 8% of
        # the time, since three seeds often agree by chance.
        weighted = sum(part.variance * part.quantile(tail) for part in parts)
        both = weighted and weighted / sqrt(sum(part.variance for part in parts))
        return max(both, sqrt(self.documents.variance) * self.documents.quantile(tail))


def _influences(counts: SeedCounts) -> Floats:
    """[seed, document], scaled so that a row's squares sum to its jackknife variance."""
    left_out = micro_f1(counts.sum(axis=1, keepdims=True) - counts)
    centred = left_out - left_out.mean(axis=1, keepdims=True)
    return np.asarray(centred * sqrt(1 - 1 / counts.shape[1]))


def _pooled(variances: Floats, freedom: Floats | float) -> _Part:
    """Welch and Satterthwaite's sum."""
    total = float(variances.sum())
    if total < 1e-18:  # rounding alone
        return _Part(0.0, 1.0)
    return _Part(total, total**2 / float((variances**2 / freedom).sum()))


def noise_of(systems: Sequence[SeedCounts], signs: Sequence[int]) -> Noise:
    """Of the signed sum of their mean F1. A system with one seed is taken as it is."""
    influences = [_influences(counts) for counts in systems]
    paired = np.dot(signs, [each.mean(axis=0) for each in influences])
    seeded = [f1_by_seed(counts) for counts in systems if len(counts) > 1]
    return Noise(
        seeds=_pooled(
            np.array([f1.var(ddof=1) / len(f1) for f1 in seeded]),
            np.array([len(f1) - 1.0 for f1 in seeded]),
        ),
        # A degree for each document, so that a few with many relations count as the few they are.
        documents=_pooled(paired**2, 1.0),
        shared=sum(
            float(each.var(axis=0, ddof=1).sum()) / len(each)
            for each in influences
            if len(each) > 1
        ),
    )
