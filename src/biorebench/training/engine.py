"""One optimizer step, and the state that the next depends on."""

from collections import defaultdict
from typing import Any

import torch
from accelerate import Accelerator
from torch import Tensor
from transformers.optimization import get_linear_schedule_with_warmup

from biorebench.instances.arrays import Instances
from biorebench.instances.ragged import Indices
from biorebench.models.batch import on_device
from biorebench.models.classifier import Classifier
from biorebench.training.predictor import Predictor

_WARMUP_SHARE = 0.1


class Engine(Predictor):
    """Plain Adam, with 10% of warm-up and linear decay, on the mean loss of the questions."""

    def __init__(
        self, model: Classifier, accelerator: Accelerator, learning_rate: float, steps: int
    ) -> None:
        super().__init__(model, accelerator)
        self.learning_rate = learning_rate
        optimizer = torch.optim.Adam(self.model.parameter_groups(), learning_rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, int(_WARMUP_SHARE * steps), steps)
        self.optimizer, self.schedule = accelerator.prepare(optimizer, schedule)

    def state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """All but the weights that the next step depends on: tensors, and plain values."""
        optimizer, scaler = self.optimizer.state_dict(), self.accelerator.scaler
        tensors = {
            f"adam.{index}.{name}": tensor
            for index, moments in optimizer["state"].items()
            for name, tensor in moments.items()
        }
        tensors["random.cpu"] = torch.get_rng_state()
        if not self._on_cpu:
            tensors["random.cuda"] = torch.cuda.get_rng_state()
        return tensors, {
            "groups": optimizer["param_groups"],
            "schedule": self.schedule.state_dict(),
            "scaler": scaler and scaler.state_dict(),
            "token_limit": {self.accelerator.device.type: self.token_limit},
        }

    def restore(self, tensors: dict[str, Tensor], values: dict[str, Any]) -> None:
        """The state may come from another kind of device, which a cluster can give a retry."""
        moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            if key.startswith("adam."):
                _, index, name = key.split(".")
                moments[int(index)][name] = tensor
        self.optimizer.load_state_dict({"state": moments, "param_groups": values["groups"]})
        self.schedule.load_state_dict(values["schedule"])
        if self.accelerator.scaler and values["scaler"]:
            self.accelerator.scaler.load_state_dict(values["scaler"])
        self.token_limit = values["token_limit"].get(self.accelerator.device.type, self.token_limit)
        torch.set_rng_state(tensors["random.cpu"])
        if self._on_cpu:
            # A CPU keeps gradients as zeros, so Adam also moves weights that a batch leaves out.
            for parameter in self.optimizer.state:
                parameter.grad = torch.zeros_like(parameter)
        elif "random.cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random.cuda"])

    def step(self, instances: Instances, indices: Indices) -> Tensor:
        """Returns the loss, on the device: reading it would make a GPU's caller wait."""
        self.model.train()
        loss = self._shrinking(lambda: self.gradient(instances, indices), instances, indices)
        if self.model.gradient_limit:
            self.accelerator.clip_grad_norm_(self.model.parameters(), self.model.gradient_limit)
        self.optimizer.step()
        self.schedule.step()
        return loss

    def gradient(self, instances: Instances, indices: Indices) -> Tensor:
        """Leaves the gradient of the whole batch's mean loss, however the batch is split."""
        batch, device = instances.take(indices), self.accelerator.device
        # A CPU pays for fresh memory, a GPU for the extra kernels of reusing it.
        self.optimizer.zero_grad(set_to_none=not self._on_cpu)
        total = torch.zeros((), device=device)
        # The branches run once for the whole batch, and its parts gather their gradient.
        knowledge = self._knowledge(batch)
        shared = None if knowledge is None else knowledge.detach().requires_grad_()
        assert batch.labels is not None
        for _, questions, logits in self._parts(batch, shared):
            loss = self.model.loss(logits, on_device(batch.labels[questions], device).float())
            loss = loss * (len(questions) / batch.question_count)
            self.accelerator.backward(loss)
            total += loss.detach()
        if knowledge is not None and shared is not None and knowledge.requires_grad:
            knowledge.backward(shared.grad)
        return total
