"""How knowledge about a pair's arguments enters beside the [CLS] state (Sänger & Leser, 2.3)."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from biorebench.instances.ragged import Indices
from biorebench.knowledge.features import Features
from biorebench.models.batch import Batch, on_device, split_by_tokens
from biorebench.models.encoders import encoder_for

_WIDTH = 100
_DROPOUT = 0.2
# A batch's molecules nearly always fit one pass. A whole split's do not.
_TOKENS_AT_ONCE = 8192
_INSTANCES_AT_ONCE = 4096


class Branch(nn.Module):
    """Its forward takes rows of its table, [instance, side], and gives [instance, width]."""

    def __init__(self, width: int, learning_rate: float) -> None:
        super().__init__()
        self.width, self.learning_rate = width, learning_rate

    def look_up_in(self, features: Features) -> None:
        """From now on, rows are those of this table."""
        raise NotImplementedError


class VectorBranch(Branch):
    """Frozen vectors, joined, through two layers."""

    vectors: Tensor

    def __init__(self, features: Features, learning_rate: float) -> None:
        super().__init__(_WIDTH, learning_rate)
        self.register_buffer(
            "vectors", torch.from_numpy(features.arrays["vectors"]), persistent=False
        )
        self.layers = nn.Sequential(
            nn.Linear(len(features.sides) * self.vectors.shape[1], _WIDTH),
            nn.ReLU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(_WIDTH, _WIDTH),
            nn.Dropout(_DROPOUT),
        )

    def look_up_in(self, features: Features) -> None:
        vectors = torch.from_numpy(features.arrays["vectors"]).to(self.vectors.device)
        self.vectors = nn.functional.pad(vectors, (0, self.vectors.shape[1] - vectors.shape[1]))

    def forward(self, rows: Indices) -> Tensor:
        parts = on_device(rows, self.vectors.device).split(_INSTANCES_AT_ONCE)
        # Too small to gain from half precision, in which a user's large numbers could overflow.
        with torch.autocast(self.vectors.device.type, enabled=False):
            return torch.cat([self.layers(self.vectors[part].flatten(1).float()) for part in parts])


class MoleculeBranch(Branch):
    """A molecule encoder's last [CLS] state for each argument, or zeros without a molecule."""

    def __init__(self, features: Features, learning_rate: float, model: Any) -> None:
        super().__init__(len(features.sides) * model.config.hidden_size, learning_rate)
        self.encoder = encoder_for(model)
        self.look_up_in(features)

    def look_up_in(self, features: Features) -> None:
        self._lengths = features.arrays["lengths"].astype(np.int64)
        self._molecules = np.split(features.arrays["tokens"], np.cumsum(self._lengths)[:-1])

    def forward(self, rows: Indices) -> Tensor:
        device = next(self.parameters()).device
        distinct = np.setdiff1d(rows, [0])
        parts = split_by_tokens(distinct, self._lengths, _TOKENS_AT_ONCE) if len(distinct) else []
        states = [torch.zeros(1, self.width // rows.shape[1], device=device)]
        states += [
            self.encoder(Batch.of_sequences([self._molecules[row] for row in part])).float()
            for part in parts
        ]
        order = np.concatenate([[0], *parts])
        place = np.zeros(len(self._lengths), np.int64)
        place[order] = np.arange(len(order))
        chosen = torch.cat(states).index_select(0, on_device(place[rows].ravel(), device))
        return chosen.view(len(rows), -1)
