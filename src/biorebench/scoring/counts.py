"""Micro precision, recall and F1 against the whole gold, for the loop and the tables alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biorebench.corpus.model import Relation, Split


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass(frozen=True)
class Counts:
    tp: int
    fp: int
    fn: int

    @property
    def precision(self) -> float:
        return _percent(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return _percent(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float:
        return _percent(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    def as_dict(self) -> dict[str, float]:
        return {**asdict(self), "precision": self.precision, "recall": self.recall, "f1": self.f1}


@dataclass(frozen=True)
class Score:
    overall: Counts
    by_relation: dict[str, Counts]

    def as_dict(self) -> dict[str, Any]:
        by_relation = {label: counts.as_dict() for label, counts in self.by_relation.items()}
        return {**self.overall.as_dict(), "by_relation": by_relation}


def distinct(relations: Iterable[Relation], symmetric: bool) -> set[Relation]:
    return set(map(Relation.unordered, relations) if symmetric else relations)


def _outcomes(
    predicted: Iterable[Relation], gold: Iterable[Relation], symmetric: bool
) -> tuple[set[Relation], ...]:
    """A relation counts once however often it is given, and a gold one not given is a miss."""
    said, true = distinct(predicted, symmetric), distinct(gold, symmetric)
    return said & true, said - true, true - said


def score(predicted: Iterable[Relation], gold: Iterable[Relation], symmetric: bool) -> Score:
    tp, fp, fn = (
        Counter(relation.label for relation in relations)
        for relations in _outcomes(predicted, gold, symmetric)
    )
    return Score(
        Counts(tp.total(), fp.total(), fn.total()),
        {label: Counts(tp[label], fp[label], fn[label]) for label in sorted(tp + fp + fn)},
    )


def counts_by_document(
    runs: Iterable[Iterable[Relation]], split: Split, symmetric: bool
) -> NDArray[np.int64]:
    """[run, document, (tp, fp, fn)]"""
    tallies = [
        Counter(relation.document for relation in relations)
        for predicted in runs
        for relations in _outcomes(predicted, split.gold, symmetric)
    ]
    counts = [[tally[document.id] for document in split.documents] for tally in tallies]
    return np.array(counts, np.int64).reshape(-1, 3, len(split.documents)).swapaxes(1, 2)
