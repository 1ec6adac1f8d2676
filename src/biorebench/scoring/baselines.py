"""What can be predicted without reading a text."""

from collections import defaultdict
from collections.abc import Iterator

from biorebench.corpus.model import Document, Pair, Relation, Split, Task
from biorebench.instances.candidates import pairs_asked, whole_pairs_of
from biorebench.scoring.counts import Counts, distinct

CALL_EVERYTHING, SEEN_IN_TRAINING = "call-everything", "seen-in-training"


def co_occurring_pairs(documents: list[Document], task: Task) -> set[Pair]:
    """Of two different arguments."""
    return {
        pair
        for document in documents
        for candidate in whole_pairs_of(document, task)
        for pair in pairs_asked(document.id, candidate, task)
        if pair[1] != pair[2]
    }


def call_everything(documents: list[Document], task: Task) -> Iterator[Relation]:
    """Every co-occurring pair is called related, by every label."""
    pairs = co_occurring_pairs(documents, task)
    return (Relation(*pair, label) for pair in pairs for label in task.labels)


def with_every_label(pairs: set[Pair], gold: list[Relation], task: Task) -> Counts:
    """The counts of calling these pairs everything, without listing all that."""
    true = distinct(gold, task.symmetric)
    right = sum(each[:3] in pairs and each.label in task.labels for each in true)
    return Counts(right, len(pairs) * len(task.labels) - right, len(true) - right)


def seen_in_training(documents: list[Document], train: Split, task: Task) -> Iterator[Relation]:
    """A pair gets each label that it has in some training document."""
    labels = defaultdict(set)
    for relation, pair in _named(train.gold, train.documents, task):
        labels[pair].add(relation.label)
    for relation, pair in _named(list(call_everything(documents, task)), documents, task):
        if relation.label in labels.get(pair, ()):
            yield relation


def _named(
    relations: list[Relation], documents: list[Document], task: Task
) -> Iterator[tuple[Relation, tuple[str, ...]]]:
    """Each with its pair as any document would name it: by concepts, or by the mentions' words."""
    words = {
        (document.id, mention.id): mention.text.casefold()
        for document in (documents if task.level == "mention" else ())
        for mention in document.mentions
    }
    for relation in relations:
        names = [words.get((relation.document, each), each) for each in relation[1:3]]
        yield relation, tuple(sorted(names) if task.symmetric else names)
