"""How well an embedding ranks held-out triples, and the baseline that it must beat."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pykeen import models
from pykeen.evaluation import RankBasedEvaluator

Triples = NDArray[np.int64]

_RANKED_AT_ONCE = 64


class RowRanker(RankBasedEvaluator):
    """Counts row by row, and keeps plain numbers.

    torch widens a whole batch to count it, and its small results pin those freed blocks: a
    gigabyte for 20,000 entities.
    """

    def process_scores_(self, *_: Any, **batch: Any) -> None:
        scores, target = batch["scores"].numpy(), batch["target"]
        rows = list(zip(scores, batch["true_scores"].numpy(), strict=True))
        best = [1 + np.count_nonzero(row > true) for row, true in rows]
        worst = [np.count_nonzero(row >= true) for row, true in rows]
        mean = [(low + high) / 2 for low, high in zip(best, worst, strict=True)]
        ranks: dict[Any, Any] = {"optimistic": best, "realistic": mean, "pessimistic": worst}
        for kind, its in ranks.items():
            self.ranks[target, kind].append(its)
        options: Any = [np.count_nonzero(np.isfinite(row)) for row in scores]
        self.num_candidates[target].append(options)
        self.num_entities = scores.shape[1]


class ByDegree(models.MarginalDistributionBaseline):
    """Ranks entities by how often they stand at that end of the relation."""

    device = torch.device("cpu")  # PyKEEN's evaluator asks, and finds no parameter to tell it

    def __init__(self, triples: Any) -> None:
        super().__init__(triples, entity_margin=False)


def rivals_of(triples: Triples, ranked: Triples) -> torch.Tensor:
    """The true triples that ranking filters out. PyKEEN would compare each ranked one with all."""
    found = np.zeros(len(triples), bool)
    for end in (0, 2):
        asked, known = (each[:, end] << 24 | each[:, 1] for each in (ranked, triples))
        found |= np.isin(known, asked)
    return torch.from_numpy(triples[found])


def rank_triples(model: Any, ranked: torch.Tensor, rivals: torch.Tensor) -> dict[str, float]:
    """Filtered, over heads and tails; a tie counts as the mean of its ranks."""
    evaluator = RowRanker(
        metrics=["mrr", "hits@k"], metrics_kwargs=[{}, {"k": 10}], add_defaults=False
    )
    found = evaluator.evaluate(
        model, ranked, _RANKED_AT_ONCE, use_tqdm=False, additional_filter_triples=rivals
    )
    return {"mrr": found.get_metric("mrr"), "hits_at_10": found.get_metric("hits@10")}
