"""Where a trained model's last layer looks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from biorebench.instances.arrays import Instances
from biorebench.instances.ragged import Indices, Runs, starts_of
from biorebench.models.batch import on_device
from biorebench.models.classifier import Classifier
from biorebench.models.pair_scorer import passage_batch


@dataclass(frozen=True)
class AttentionMaps:
    tokens: NDArray[np.int32]  # of the windows that hold the arguments; mostly there is one
    sources: Indices  # among them: the first token, the head's and the tail's
    weights: NDArray[np.float32]  # [source, head, token]


@torch.no_grad()
def last_attention(
    classifier: Classifier, instance: Instances, places: Sequence[int]
) -> AttentionMaps:
    """From [CLS] and from the tokens at `places`, by the stock model's own forward pass."""
    model = classifier.eval().encoder.model
    model.set_attn_implementation("eager")  # the fused kernels keep no weights
    table = model.get_input_embeddings()
    inputs, lengths = table(on_device(instance.tokens, model.device)), instance.lengths
    if instance.passages:
        batch = passage_batch(instance, table.weight)
        inputs, lengths = inputs + batch.additions, batch.lengths
    starts = starts_of(lengths)
    windows = np.searchsorted(starts, [places[0], *places], side="right") - 1
    sources = np.array([starts[windows[0]], *places])
    rows = []
    for source, start, length in zip(sources, starts[windows], lengths[windows], strict=True):
        output = model(inputs_embeds=inputs[None, start : start + length], output_attentions=True)
        weights = output.attentions[-1][0, :, source - start].float().cpu().numpy()
        rows.append(np.pad(weights, ((0, 0), (start, len(inputs) - start - length))))
    shown = Runs(lengths).members(np.unique(windows))
    return AttentionMaps(
        instance.tokens[shown], np.searchsorted(shown, sources), np.stack(rows)[..., shown]
    )
