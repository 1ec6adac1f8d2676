"""PyKEEN's MuRE and RotatE, for graphs of many entities.

PyKEEN looks up all three parts of every corrupted triple, and ranks through a [triple, entity,
dimension] tensor. The scores here are the same, at a fraction of the time.
"""

from typing import Any, cast

import torch
from pykeen import models
from pykeen.losses import NSSALoss
from torch import Tensor

# The representations of some entities: each is [point, entity, ...] if every point has entities
# of its own, and else [entity, ...].
Entities = list[Tensor]


def _squared_distances(points: Tensor, entities: Tensor, scales: Tensor | None = None) -> Tensor:
    """[point, entity], to the entities as each point's scales stretch them."""
    if entities.ndim == 3:
        stretched = entities if scales is None else entities * scales[:, None]
        return cast(Tensor, torch.linalg.vector_norm(stretched - points[:, None], dim=2).square())
    scales = torch.ones_like(points) if scales is None else scales
    mixed = scales.square() @ entities.square().T - 2 * (points * scales) @ entities.T
    return (mixed + points.square().sum(1, keepdim=True)).clamp(min=0)


class ManyAtOnce:
    entity_representations: Any
    relation_representations: Any

    def _as_tails(self, head: Entities, relation: list[Tensor], tails: Entities) -> Tensor:
        raise NotImplementedError

    def _as_heads(self, heads: Entities, relation: list[Tensor], tail: Entities) -> Tensor:
        raise NotImplementedError

    def _entities(self, indices: Tensor | None) -> Entities:
        return [each(indices) for each in self.entity_representations]

    def _relations(self, indices: Tensor) -> list[Tensor]:
        return [each(indices) for each in self.relation_representations]

    def score_t(self, hr_batch: Tensor, **_: Any) -> Tensor:
        head, relation = hr_batch.T
        return self._as_tails(self._entities(head), self._relations(relation), self._entities(None))

    def score_h(self, rt_batch: Tensor, **_: Any) -> Tensor:
        relation, tail = rt_batch.T
        return self._as_heads(self._entities(None), self._relations(relation), self._entities(tail))

    def score_corrupted(self, triples: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
        """Each triple's score, and its scores with each of its `others` as tail, then as head."""
        found = self._entities(torch.cat([triples[:, [0, 2]], others], dim=1))
        heads, tails, rest = zip(
            *(each.split([1, 1, others.shape[1]], 1) for each in found), strict=True
        )
        head, tail = ([each.squeeze(1) for each in end] for end in (heads, tails))
        relation = self._relations(triples[:, 1])
        corrupted = self._as_tails(head, relation, [*rest]), self._as_heads([*rest], relation, tail)
        return self._as_tails(head, relation, [*tails]), torch.cat(corrupted, dim=1)


class MuRE(ManyAtOnce, models.MuRE):
    def __init__(self, **options: Any) -> None:
        super().__init__(loss=NSSALoss(margin=1.2, adversarial_temperature=1.0), **options)

    def vectors(self) -> Tensor:
        return self._entities(None)[0]  # the others are the biases as head and as tail

    def _as_tails(self, head: Entities, relation: list[Tensor], tails: Entities) -> Tensor:
        shift, scale = relation
        return head[1][:, None] + tails[2] - _squared_distances(head[0] * scale + shift, tails[0])

    def _as_heads(self, heads: Entities, relation: list[Tensor], tail: Entities) -> Tensor:
        shift, scale = relation
        return heads[1] + tail[2][:, None] - _squared_distances(tail[0] - shift, heads[0], scale)


def _real(values: Tensor) -> Tensor:
    """Both parts of each number: a cast to float would drop half of a vector."""
    return torch.view_as_real(values).flatten(-2)


def _distances(points: Tensor, entities: Tensor) -> Tensor:
    points, entities = _real(points), _real(entities)
    if entities.ndim == 2:
        return torch.cdist(points, entities)
    return cast(Tensor, torch.linalg.vector_norm(entities - points[:, None], dim=2))


class RotatE(ManyAtOnce, models.RotatE):
    def __init__(self, **options: Any) -> None:
        super().__init__(loss=NSSALoss(margin=3.5, adversarial_temperature=2.0), **options)

    def vectors(self) -> Tensor:
        return _real(self._entities(None)[0])

    def _as_tails(self, head: Entities, relation: list[Tensor], tails: Entities) -> Tensor:
        return -_distances(head[0] * relation[0], tails[0])

    def _as_heads(self, heads: Entities, relation: list[Tensor], tail: Entities) -> Tensor:
        return -_distances(tail[0] * relation[0].conj(), heads[0])


MODELS: dict[str, Any] = {"mure": MuRE, "rotate": RotatE}
