"""What can be predicted without reading a text."""

from collections import defaultdict
from collections.abc import Iterator

from biorebench.corpus.model import Document, Relation, Split, Task
from biorebench.instances.candidates import relations_in_reach, whole_pairs_of

CALL_EVERYTHING, SEEN_IN_TRAINING = "call-everything", "seen-in-training"


def call_everything(documents: list[Document], task: Task) -> Iterator[Relation]:
    """Every pair of two different arguments is called related, by every label."""
    candidates = {document.id: whole_pairs_of(document, task) for document in documents}
    return (each for each in relations_in_reach(candidates, task) if each.head != each.tail)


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
