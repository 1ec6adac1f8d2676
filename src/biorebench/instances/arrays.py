"""Instances as arrays. An instance is encoded once, and asks one question or several.

A question is a candidate pair. It has a row of labels, and gets a row of probabilities.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biorebench.instances.ragged import Indices, Runs


@dataclass(frozen=True)
class Passages:
    """What `one-pass` knows of its instances besides their tokens."""

    # For each instance.
    window_counts: Indices
    name_counts: Indices
    question_counts: Indices
    # For each window. An instance's tokens are its windows, end to end.
    window_lengths: Indices
    # For each token. Windows overlap, and the kept tokens spell the passage once.
    kept: NDArray[np.bool_]
    name_lengths: NDArray[np.int32]  # 0, unless the token stands for a mention
    names: NDArray[np.int32]  # the tokens of those mentions' own words
    # For each question.
    facts: NDArray[np.float32]
    link_counts: Indices
    # For each link, which is a mention of the head and one of the tail: their places among the
    # instance's kept tokens, and how many sentences and how many mentions they lie apart.
    links: Indices

    @cached_property
    def runs(self) -> dict[str, Runs]:
        counted = ("window", "name", "question", "link")
        return {name: Runs(getattr(self, f"{name}_counts")) for name in counted}

    def take(self, instances: Indices, tokens: Indices, questions: Indices) -> "Passages":
        return Passages(
            self.window_counts[instances],
            self.name_counts[instances],
            self.question_counts[instances],
            self.window_lengths[self.runs["window"].members(instances)],
            self.kept[tokens],
            self.name_lengths[tokens],
            self.names[self.runs["name"].members(instances)],
            self.facts[questions],
            self.link_counts[questions],
            self.links[self.runs["link"].members(questions)],
        )


@dataclass(frozen=True)
class Instances:
    tokens: NDArray[np.int32]  # all instances, end to end
    lengths: Indices
    labels: NDArray[np.uint8] | None = None  # [question, label], for training alone
    # [question, 2]: the head's and the tail's number, by which knowledge is looked up.
    arguments: NDArray[np.int32] | None = None
    documents: NDArray[np.int32] | None = None  # each instance's document's place in the split
    # For each knowledge branch, the arguments' rows in its table. A training adds them.
    knowledge_rows: tuple[Indices, ...] = ()
    passages: Passages | None = None

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def question_count(self) -> int:
        return len(self.passages.facts) if self.passages else len(self)

    @cached_property
    def _tokens(self) -> Runs:
        return Runs(self.lengths)

    def questions_of(self, instances: Indices) -> Indices:
        return self.passages.runs["question"].members(instances) if self.passages else instances

    def take(self, instances: Indices) -> "Instances":
        tokens, questions = self._tokens.members(instances), self.questions_of(instances)
        return Instances(
            self.tokens[tokens],
            self.lengths[instances],
            None if self.labels is None else self.labels[questions],
            None if self.arguments is None else self.arguments[questions],
            None if self.documents is None else self.documents[instances],
            tuple(rows[questions] for rows in self.knowledge_rows),
            self.passages and self.passages.take(instances, tokens, questions),
        )

    def sequences(self) -> list[NDArray[np.int32]]:
        return np.split(self.tokens, np.cumsum(self.lengths)[:-1])

    def of_documents(self, places: Sequence[int]) -> "Instances":
        assert self.documents is not None
        return self.take(np.flatnonzero(np.isin(self.documents, places)))


def joined(parts: Sequence[Any]) -> Any:
    """Instances, passages or any of their fields, one after another."""
    first = parts[0]
    if isinstance(first, Instances | Passages):
        names = [field.name for field in fields(first)]
        return type(first)(*(joined([getattr(part, name) for part in parts]) for name in names))
    if isinstance(first, tuple):
        return tuple(map(joined, zip(*parts, strict=True)))
    return None if first is None else np.concatenate(parts)
