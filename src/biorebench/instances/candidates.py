"""The pairs that a model is asked about. They never depend on the gold."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

from biorebench.corpus.model import Document, Mention, Pair, Task, arguments_of
from biorebench.instances.quan import QuanFilter

Mentions = tuple[Mention, ...]


@dataclass(frozen=True)
class Candidate:
    """Two mentions."""

    head: Mention
    tail: Mention
    first_sentence: int
    last_sentence: int

    @property
    def mentions(self) -> tuple[Mentions, Mentions]:
        return (self.head,), (self.tail,)

    @property
    def slots(self) -> tuple[int, int]:
        """Which id of each mention is meant, from 1. 0 is the mention as a whole."""
        return 0, 0

    def arguments(self, task: Task) -> Iterator[tuple[str, str]]:
        """The pairs of ids that this candidate speaks for: several, if a mention is composite."""
        return product(arguments_of(self.head, task.level), arguments_of(self.tail, task.level))


@dataclass(frozen=True)
class ConceptPair(Candidate):
    """Two concepts with all their mentions. Knowledge is looked up by `head` and `tail`."""

    concepts: tuple[str, str]
    heads: Mentions
    tails: Mentions

    @property
    def mentions(self) -> tuple[Mentions, Mentions]:
        return self.heads, self.tails

    @property
    def slots(self) -> tuple[int, int]:
        head, tail = (
            1 + mention.concepts.index(concept) if len(mention.concepts) > 1 else 0
            for mention, concept in zip((self.head, self.tail), self.concepts, strict=True)
        )
        return head, tail

    def arguments(self, task: Task) -> Iterator[tuple[str, str]]:
        yield self.concepts


def place_of(mention: Mention) -> tuple[int, int, str, tuple[str, ...], str]:
    return mention.start, mention.end, mention.type, mention.concepts, mention.id


def sentence_numbers(document: Document) -> dict[str, int]:
    """By mention id."""
    starts = [start for start, _ in document.sentences]
    return {mention.id: bisect_right(starts, mention.start) - 1 for mention in document.mentions}


def candidates_of(document: Document, task: Task) -> list[Candidate]:
    """Pairs of mentions, no further apart than the task allows."""
    sentence = sentence_numbers(document)
    pairs: Iterable[tuple[Mention, Mention]]
    if document.listed_pairs is None:
        pairs = _typed_pairs(document, task, sentence)
    else:
        by_id = {mention.id: mention for mention in document.mentions}
        pairs = ((by_id[head], by_id[tail]) for head, tail in document.listed_pairs)
    if task.candidate_filter:
        pairs = filter(QuanFilter(document).keeps, pairs)
    # Sorted, since a file's own order can betray its labels.
    return [
        Candidate(head, tail, *sorted((sentence[head.id], sentence[tail.id])))
        for head, tail in sorted(pairs, key=lambda pair: (place_of(pair[0]), place_of(pair[1])))
    ]


def whole_pairs_of(document: Document, task: Task) -> list[Candidate]:
    """One candidate for each pair that a relation can name. Concepts may lie anywhere."""
    if task.level == "mention":
        return candidates_of(document, task)
    sentence, allowed = sentence_numbers(document), set(task.pairs)
    found = defaultdict(list)
    for mention in sorted(document.mentions, key=place_of):
        for concept in sorted(mention.concepts):
            found[concept, mention.type].append(mention)
    pairs: list[Candidate] = []
    for one, other in combinations_with_replacement(found, 2):
        orders = [
            (head, tail)
            for head, tail in dict.fromkeys([(one, other), (other, one)])
            if (head[1], tail[1]) in allowed
        ]
        for head, tail in orders[: 1 if task.symmetric else None]:
            heads, tails = tuple(found[head]), tuple(found[tail])
            sentences = [sentence[mention.id] for mention in heads + tails]
            plainest = (min(each, key=lambda m: len(m.concepts)) for each in (heads, tails))
            span, concepts = (min(sentences), max(sentences)), (head[0], tail[0])
            pairs.append(ConceptPair(next(plainest), next(plainest), *span, concepts, heads, tails))
    return pairs


def _typed_pairs(
    document: Document, task: Task, sentence: dict[str, int]
) -> Iterator[tuple[Mention, Mention]]:
    mentions = sorted((m for m in document.mentions if arguments_of(m, task.level)), key=place_of)
    sentences = [sentence[mention.id] for mention in mentions]
    allowed = set(task.pairs)
    for index, head in enumerate(mentions):
        near = range(
            bisect_left(sentences, sentences[index] - task.sentence_distance),
            bisect_right(sentences, sentences[index] + task.sentence_distance),
        )
        for other in near:
            tail = mentions[other]
            if other == index or (head.type, tail.type) not in allowed:
                continue
            # Where both orders mean the same, the pair is asked once, in the order of the text.
            if not (task.symmetric and other < index and (tail.type, head.type) in allowed):
                yield head, tail


def near_pairs(heads: list[int], tails: list[int], reach: int) -> Iterator[tuple[int, int]]:
    """Given rising places, the index of each head with those of `reach` tails on either side."""
    for head, place in enumerate(heads):
        middle = bisect_left(tails, place)
        yield from (
            (head, tail)
            for tail in range(max(0, middle - reach), min(len(tails), middle + reach + 1))
        )


def pairs_asked(document: str, candidate: Candidate, task: Task) -> list[Pair]:
    """Where the task is symmetric, in the order of `Relation.unordered`."""
    return [
        (document, tail, head) if task.symmetric and tail < head else (document, head, tail)
        for head, tail in candidate.arguments(task)
    ]
