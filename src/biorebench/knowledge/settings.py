"""The settings of augmentations. Each counts only where an augmentation uses it."""

import math
from dataclasses import dataclass
from typing import Literal

Fingerprint = Literal["atom-pair", "morgan", "rdk", "all"]


@dataclass(frozen=True)
class KnowledgeSettings:
    graph: str | None = None
    """The [graph](../docs/graphs.md) to embed. By default the corpus's."""
    inferred: bool = False
    """Include CTD's inferred rows."""
    vector_size: int = 500
    """Which of a source's `sizes`: 500, 1000, 1500 or 2000 for `literature`."""
    fingerprint: Fingerprint = "morgan"
    """`atom-pair`, `morgan`, `rdk`, or `all` three joined."""
    branch_learning_rate: float = 5e-4
    """Of the vector branch, which under `one-pass` also takes descriptions. The paper tries 1e-4,
    5e-4 and 1e-3."""
    molecule_learning_rate: float = 1e-4
    """Of a molecule encoder. The paper tries the same three."""

    def __post_init__(self) -> None:
        numbers = (self.vector_size, self.branch_learning_rate, self.molecule_learning_rate)
        if not all(0 < value < math.inf for value in numbers):
            raise ValueError("must be above 0")
