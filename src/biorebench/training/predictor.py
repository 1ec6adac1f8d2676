"""A model's forward passes, on whatever the device can hold."""

from collections.abc import Callable, Iterator
from typing import TypeVar, cast

import numpy as np
import torch
from accelerate import Accelerator
from numpy.typing import NDArray
from torch import Tensor

from biorebench.errors import UserError
from biorebench.instances.arrays import Instances
from biorebench.instances.ragged import Indices
from biorebench.models.batch import on_device, split_by_tokens
from biorebench.models.classifier import Classifier
from biorebench.models.replay import Replayer

# Tokens in one pass. A CPU is no faster past this, and cannot recover from running out of memory.
_CPU_TOKENS = 3072
# Without a backward pass, more would go back to the system after each layer, and cost page faults.
_CPU_PREDICTED_TOKENS = 2048
_GPU_TOKENS = 32768

Result = TypeVar("Result")


class Predictor:
    def __init__(self, model: Classifier, accelerator: Accelerator) -> None:
        self.accelerator = accelerator
        self._on_cpu = accelerator.device.type == "cpu"
        self.token_limit = _CPU_TOKENS if self._on_cpu else _GPU_TOKENS
        self.model = accelerator.prepare(model)

    def _knowledge(self, instances: Instances) -> Tensor | None:
        with self.accelerator.autocast():
            return cast(Tensor | None, self.model.knowledge(instances.knowledge_rows))

    def _parts(
        self, instances: Instances, knowledge: Tensor | None
    ) -> Iterator[tuple[int, Indices, Tensor]]:
        """For each pass: how many instances it holds, their questions, and those logits."""
        limit = self.token_limit
        if self._on_cpu and not torch.is_grad_enabled():
            limit = min(limit, _CPU_PREDICTED_TOKENS)
        for part in split_by_tokens(np.arange(len(instances)), instances.lengths, limit):
            questions, known = instances.questions_of(part), knowledge
            if known is not None:
                known = known.index_select(0, on_device(questions, known.device))
            yield len(part), questions, self.model(instances.take(part), known)

    @torch.no_grad()
    def predict(
        self, instances: Instances, advance: Callable[[int], None] = lambda _: None
    ) -> NDArray[np.float32]:
        """Probabilities, [question, label]."""
        self.model.eval()
        probabilities = np.zeros((instances.question_count, self.model.labels), np.float32)

        def fill() -> None:
            knowledge = self._knowledge(instances)
            # One autocast around all parts converts the weights once.
            with self.accelerator.autocast():
                for count, questions, logits in self._parts(instances, knowledge):
                    probabilities[questions] = self.model.probabilities(logits).cpu().numpy()
                    advance(count)

        if len(instances):
            self._shrinking(fill, instances, np.arange(len(instances)))
        return probabilities

    def _shrinking(
        self, work: Callable[[], Result], instances: Instances, indices: Indices
    ) -> Result:
        """Do the work, anew in smaller parts whenever the device runs out of memory."""
        while True:
            try:
                return work()
            except torch.OutOfMemoryError:
                lengths = instances.lengths[indices]
                if self.token_limit <= lengths.min():
                    raise UserError(
                        "The device cannot hold this model with a single instance. "
                        "Lower `max_length`, or choose a smaller model or a larger device."
                    ) from None
                self.token_limit = max(1, min(self.token_limit, int(lengths.sum())) // 2)
            # Only here has the exception let go of the failed pass's tensors.
            for module in self.model.modules():
                if isinstance(module, Replayer):
                    module.forget()
            torch.cuda.empty_cache()
