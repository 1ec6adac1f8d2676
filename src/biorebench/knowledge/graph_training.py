"""PyKEEN's training loop, for graphs of many entities."""

from typing import Any, cast

import torch
from pykeen.training import SLCWATrainingLoop
from torch import Tensor

from biorebench.knowledge.graph_models import ManyAtOnce


class _KeepingAdam(torch.optim.Adam):
    """A fresh table of zeros for every step's gradient would be most of the step."""

    def zero_grad(self, set_to_none: bool = False) -> None:
        for weight in (weight for group in self.param_groups for weight in group["params"]):
            weight.grad = torch.zeros_like(weight) if weight.grad is None else weight.grad.zero_()


class BothEndsLoop(SLCWATrainingLoop):
    """Its sampler draws other tails, and each of them is tried as the head too."""

    def __init__(self, model: Any, others: int, **options: Any) -> None:
        sampling = {"num_negs_per_pos": others, "corruption_scheme": ["tail"]}
        adam = _KeepingAdam(model.get_grad_params(), fused=True)
        super().__init__(model=model, optimizer=adam, negative_sampler_kwargs=sampling, **options)
        for table in model.entity_representations.modules():
            if isinstance(table, torch.nn.Embedding):
                table.sparse = True  # its few rows are added to the gradient that Adam keeps

    def _process_batch(self, batch: Any, start: int, stop: int, *_: Any, **__: Any) -> Tensor:
        model = cast(ManyAtOnce, self.model)
        scores = model.score_corrupted(
            batch["positives"][start:stop], batch["negatives"][start:stop, :, 2]
        )
        return cast(Tensor, self.loss.process_slcwa_scores(*scores))
