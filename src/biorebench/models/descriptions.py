"""Descriptions as vectors, for a method that has no instance of one pair to append them to."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from biorebench.instances.vocabulary import Vocabulary
from biorebench.knowledge.features import Features
from biorebench.models.batch import Batch, split_by_tokens
from biorebench.models.encoders import encoder_for

_LONGEST = 256
_TOKENS_AT_ONCE = 4096


Vectors = NDArray[np.float32]


class Scale(NamedTuple):
    """That of a corpus's descriptions, by which those of new text are standardized too."""

    mean: Vectors
    deviation: Vectors

    @classmethod
    def of(cls, states: Vectors) -> "Scale":
        given = states[states.any(axis=1)]
        mean = given.mean(axis=0) if len(given) else states[0]
        deviation = (given - mean).std() if len(given) else 0
        return cls(mean, np.array([deviation or 1.0], np.float32))

    def applied(self, features: Features, states: Vectors) -> Features:
        vectors = (
            np.where(states.any(axis=1, keepdims=True), states - self.mean, 0) / self.deviation
        )
        return replace(features, texts=[], arrays={"vectors": vectors})


def encode_descriptions(features: Features, model: Any, vocabulary: Vocabulary) -> Features:
    states = mean_states(features.texts, model, vocabulary)
    return Scale.of(states).applied(features, states)


@torch.no_grad()
def mean_states(descriptions: list[str], model: Any, vocabulary: Vocabulary) -> Vectors:
    """Each text's mean last state. Without a text, it is zeros."""
    opening, closing = vocabulary.opening, vocabulary.closing
    room = min(_LONGEST, vocabulary.longest_input or _LONGEST) - len(opening) - len(closing)
    texts = [[*opening, *vocabulary.encode(text)[:room], *closing] for text in descriptions]
    lengths = np.array(list(map(len, texts)))
    given = np.flatnonzero(lengths > len(opening) + len(closing))
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
    if len(given):
        encoder = encoder_for(model).eval()
        for part in split_by_tokens(given, lengths, _TOKENS_AT_ONCE):
            tokens = np.concatenate([texts[row] for row in part])
            states = encoder(Batch.for_tokens(tokens, lengths[part], np.ones(len(tokens), bool)))
            means = [each.mean(dim=0) for each in states.float().split(lengths[part].tolist())]
            vectors[part] = torch.stack(means).cpu().numpy()
    return vectors
