"""A stream of documents in chunks of bounded size, each of which a model takes at once."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from biorebench.corpus.limits import MOST_PAIRS, require_within
from biorebench.corpus.model import Document, Task, arguments_of
from biorebench.instances.candidates import sentence_numbers

Item = TypeVar("Item")


def chunked(items: Iterable[Item], share_of: Callable[[Item], float]) -> Iterator[list[Item]]:
    """`share_of` says how much of a chunk an item fills."""
    chunk: list[Item] = []
    filled = 0.0
    for item in items:
        chunk.append(item)
        if (filled := filled + share_of(item)) >= 1 - 1e-9:
            yield chunk
            chunk, filled = [], 0.0
    if chunk:
        yield chunk


def pairs_in_reach(document: Document, task: Task, by_concept: bool) -> int:
    """Of the arguments' types, whether or not they fit each other. Counted, and not made."""
    types = task.argument_types
    mentions = [
        each for each in document.mentions if each.type in types and arguments_of(each, task.level)
    ]
    if by_concept:
        concepts = len({(concept, each.type) for each in mentions for concept in each.concepts})
        return concepts * (concepts + 1) // 2
    if document.listed_pairs is not None:
        return len(document.listed_pairs)
    sentence = sentence_numbers(document)
    held = Counter(sentence[each.id] for each in mentions)
    reach = range(min(task.sentence_distance, len(document.sentences)) + 1)
    return sum(count * held[number + step] for number, count in held.items() for step in reach)


def require_few_pairs(document: Document, pairs: int) -> None:
    advice = "Divide it into several documents."
    require_within(
        f"The document {document.id}",
        pairs,
        MOST_PAIRS,
        "pairs of arguments in reach of each other",
        advice,
    )
