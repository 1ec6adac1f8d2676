"""Predicted relations, each with the mentions and sentences that speak for it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from biorebench.corpus.model import Document, Mention, Relation, Task
from biorebench.instances.candidates import near_pairs, place_of, sentence_numbers
from biorebench.instances.folder import PairRow
from biorebench.scoring.decisions import decide


@dataclass(frozen=True)
class Found:
    document: str
    head: str  # a concept's id or, at mention level, a mention's
    tail: str
    relation: str
    score: float
    head_mention: Mention
    tail_mention: Mention
    sentences: tuple[str, ...]


@dataclass(frozen=True)
class Prediction:
    document: Document
    relations: list[Found]


def relations_in(
    document: Document,
    pairs: list[PairRow],
    probabilities: NDArray[np.float32],
    task: Task,
    threshold: float | None,
    by_concept: bool,
) -> list[Found]:
    """`by_concept`: a question was about all mentions of two concepts, not about one of each."""
    decided = decide(pairs, probabilities, task, threshold) if pairs else {}
    if not decided:
        return []
    evidence, asking = _Evidence(document), defaultdict(list)
    for pair in pairs:
        asking[pair.head, pair.tail].append((pair.instance, pair.head_mention, pair.tail_mention))
        if task.symmetric:
            asking[pair.tail, pair.head].append(
                (pair.instance, pair.tail_mention, pair.head_mention)
            )

    def found(relation: Relation, score: float) -> Found:
        column = task.labels.index(relation.label)
        _, *names = max(asking[relation[1:3]], key=lambda each: probabilities[each[0], column])
        heads, tails = (
            evidence.mentions(name, concept if by_concept else None)
            for name, concept in zip(names, relation[1:3], strict=True)
        )
        return Found(*relation, score, *evidence.closest(heads, tails))

    return [found(*each) for each in sorted(decided.items())]


class _Evidence:
    def __init__(self, document: Document) -> None:
        self._document, self._sentence = document, sentence_numbers(document)
        self._by_id = {mention.id: mention for mention in document.mentions}
        self._by_concept = defaultdict(list)
        for mention in sorted(document.mentions, key=place_of):
            for concept in mention.concepts:
                self._by_concept[concept, mention.type].append(mention)

    def mentions(self, name: str, concept: str | None) -> list[Mention]:
        mention = self._by_id[name]
        return [mention] if concept is None else self._by_concept[concept, mention.type]

    def closest(
        self, heads: list[Mention], tails: list[Mention]
    ) -> tuple[Mention, Mention, tuple[str, ...]]:
        """The two that stand closest, and each sentence that holds both or else their own."""
        sentence = self._sentence
        near = near_pairs([each.start for each in heads], [each.start for each in tails], 2)
        pairs = [(heads[head], tails[tail]) for head, tail in near]
        pairs = [(head, tail) for head, tail in pairs if head is not tail] or pairs
        head, tail = min(
            pairs,
            key=lambda two: (
                abs(sentence[two[0].id] - sentence[two[1].id]),
                abs(two[0].start - two[1].start),
            ),
        )
        shared = {
            sentence[one.id] for one, other in pairs if sentence[one.id] == sentence[other.id]
        }
        spans = (
            self._document.sentences[each]
            for each in sorted(shared or {sentence[head.id], sentence[tail.id]})
        )
        return (
            head,
            tail,
            tuple(" ".join(self._document.text[start:end].split()) for start, end in spans),
        )
