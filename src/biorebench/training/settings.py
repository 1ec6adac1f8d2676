"""The settings of a training. The defaults are Sänger & Leser's."""

import math
from dataclasses import dataclass
from typing import Literal

Precision = Literal["auto", "fp32", "bf16", "fp16"]
# 2.5e-5 for a base-sized encoder and batches of 4.
_AUTO_RATE = 0.0235


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = 12
    """The best on validation is kept."""
    learning_rate: float | Literal["auto"] = 3e-5
    """Adam's peak rate. The default suits base and large models; MiniLM needs about 1e-4. `auto` is
    [the rule of `one-pass`](../docs/methods.md#defaults)."""
    batch_size: int = 32
    """Instances in an optimizer step, whatever the device can hold."""
    precision: Precision = "auto"
    """`fp32`, `bf16`, `fp16` (GPU only), or [the hardware's
    best](../docs/training.md#precision)."""
    pretrained: bool = True
    """`false` starts from random weights, with the model's architecture and tokenizer."""

    def __post_init__(self) -> None:
        numbers = (self.epochs, self.learning_rate, self.batch_size)
        if not all(value == "auto" or 0 < value < math.inf for value in numbers):
            raise ValueError("must be above 0")

    def rate_for(self, width: int, layers: int) -> float:
        """`auto` is lower for a wider or deeper encoder, and higher for a larger batch."""
        if self.learning_rate != "auto":
            return self.learning_rate
        return _AUTO_RATE * math.pow(self.batch_size, 0.75) / (width * math.sqrt(layers))
