"""From each question's probabilities to predicted relations."""

import numpy as np
from numpy.typing import NDArray

from biorebench.corpus.model import Relation, Task
from biorebench.instances.folder import PairRow

THRESHOLD = 0.5
# The thresholds that validation chooses from, evenly spaced in logits from 0.01 to 0.99.
_CHOICES = 1 / (1 + np.exp(-np.arange(-46, 47) / 10))
# F1 is averaged over neighbouring choices, so that a lucky spike does not win.
_SMOOTHING = np.hanning(13)


def _is_most_likely(probabilities: NDArray[np.float32]) -> NDArray[np.bool_]:
    """What the labels of a softmax leave of 1 is the negative class's."""
    classes = np.column_stack([1 - probabilities.sum(axis=1), probabilities])
    return np.asarray(classes.argmax(axis=1)[:, None] == 1 + np.arange(probabilities.shape[1]))


def decide(
    pairs: list[PairRow],
    probabilities: NDArray[np.float32],
    task: Task,
    threshold: float | None = THRESHOLD,
) -> dict[Relation, float]:
    """The union over a pair's questions, each relation with its highest probability.

    Without a threshold, each question gets its most likely class.
    """
    by_pair = probabilities[[pair.instance for pair in pairs]]
    is_said = _is_most_likely(by_pair) if threshold is None else by_pair > threshold
    predicted: dict[Relation, float] = {}
    for row, column in np.argwhere(is_said):
        pair = pairs[row]
        relation = Relation(pair.document, pair.head, pair.tail, task.labels[column])
        mirrored = relation._replace(head=pair.tail, tail=pair.head)
        if task.symmetric and mirrored in predicted:
            relation = mirrored
        predicted[relation] = max(float(by_pair[row, column]), predicted.get(relation, 0.0))
    return predicted


def counts_by_threshold(
    pairs: list[PairRow],
    probabilities: NDArray[np.float32],
    task: Task,
    gold: list[Relation],
    thresholds: NDArray[np.float64],
) -> tuple[NDArray[np.int64], NDArray[np.int64], int]:
    """The right and all predicted relations at each rising threshold, and the gold ones."""
    scored = decide(pairs, probabilities, task, thresholds[0])
    key = Relation.unordered if task.symmetric else tuple
    true = set(map(key, gold))
    is_true = np.array([key(relation) in true for relation in scored], bool)
    is_said = np.array(list(scored.values())) > thresholds[:, None]
    return (is_said & is_true).sum(axis=1), is_said.sum(axis=1), len(true)


def best_threshold(
    pairs: list[PairRow], probabilities: NDArray[np.float32], task: Task, gold: list[Relation]
) -> float:
    """By F1 against this gold, which must be validation's. Of equals, the nearest to a half."""
    right, said, true = counts_by_threshold(pairs, probabilities, task, gold, _CHOICES)
    f1 = 2 * right / (said + true)
    smooth = np.convolve(np.pad(f1, len(_SMOOTHING) // 2, mode="edge"), _SMOOTHING, mode="valid")
    best = _CHOICES[np.isclose(smooth, smooth.max())]
    return round(float(best[np.abs(best - THRESHOLD).argmin()]), 4)
