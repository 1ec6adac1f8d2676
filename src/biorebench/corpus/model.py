"""The one document model that every format is read into. Spans are 0-based and end-exclusive."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Span = tuple[int, int]
Pair = tuple[str, str, str]  # a document, and two of its arguments
Level = Literal["document", "mention"]
SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Mention:
    id: str
    type: str
    start: int  # of a discontinuous mention, the outer span
    end: int
    text: str
    concepts: tuple[str, ...] = ()  # none if unlinked, several if composite


@dataclass(frozen=True)
class Document:
    """Text and mentions. Gold relations are kept apart, so that they cannot reach a prediction."""

    id: str
    text: str
    sentences: tuple[Span, ...]
    mentions: tuple[Mention, ...]
    # Mention ids, for a corpus that lists its own candidates.
    listed_pairs: tuple[tuple[str, str], ...] | None = None
    pmid: str | None = None  # where the corpus has ids of its own and gives PubMed's beside them
    # Such as title and abstract. Only writers need them, to keep a file's layout.
    passages: tuple[Span, ...] = field(default=(), compare=False)


class Relation(NamedTuple):
    """Its arguments are concept ids at document level and mention ids at mention level."""

    document: str
    head: str
    tail: str
    label: str

    def unordered(self) -> "Relation":
        document, head, tail, label = self
        return self if head <= tail else Relation(document, tail, head, label)


@dataclass(frozen=True)
class Task:
    """What is to be predicted. It comes from the config and the training split, never from test."""

    level: Level
    labels: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]
    symmetric: bool
    sentence_distance: int
    relation_words: str | None
    candidate_filter: Literal["quan"] | None = None

    @property
    def argument_types(self) -> set[str]:
        return {name for pair in self.pairs for name in pair}


@dataclass(frozen=True)
class Split:
    documents: list[Document]
    gold: list[Relation]


@dataclass(frozen=True)
class Corpus:
    task: Task
    splits: dict[str, Split]
    # What was merged, left out or taken on trust, and how often.
    notes: Counter[str] = field(default_factory=Counter)
    id_separator: str | None = None  # where it is not the format's


def arguments_of(mention: Mention, level: Level) -> tuple[str, ...]:
    """The ids by which a relation can name this mention."""
    return mention.concepts if level == "document" else (mention.id,)


def id_key(argument: str) -> str:
    """Equal for the spellings of one id, such as `MESH:D003924` and `d003924`."""
    return argument.strip().casefold().removeprefix("mesh:")
