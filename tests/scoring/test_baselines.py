import pytest
from builders import task_at

from biorebench.cli.corpora import open_corpus
from biorebench.corpus.model import Document, Mention, Relation, Split
from biorebench.scoring.baselines import call_everything, seen_in_training
from biorebench.scoring.counts import Counts, score


def document(name, *words):
    mentions = [
        Mention(
            f"T{place}", "Disease" if place else "Chemical", place, place + 1, word, (word.upper(),)
        )
        for place, word in enumerate(words)
    ]
    return Document(name, "x" * len(words), ((0, len(words)),), tuple(mentions))


@pytest.mark.parametrize(
    ("level", "known", "said"),
    [("document", ("A", "B"), ("A", "B")), ("mention", ("T0", "T1"), ("T0", "T2"))],
)
def test_a_seen_pair_is_known_by_its_concepts_or_its_words(level, known, said):
    task = task_at(level)
    train = Split([document("old", "a", "b", "c")], [Relation("old", *known, task.labels[0])])
    new = [document("new", "A", "c", "B"), document("other", "z", "b")]
    assert list(seen_in_training(new, train, task)) == [Relation("new", *said, task.labels[0])]


def test_every_co_occurring_pair_of_bc5cdr(real_data):
    corpus = open_corpus("bc5cdr", [])[1]
    test = corpus.splits["test"]
    counts = score(call_everything(test.documents, corpus.task), test.gold, False).overall
    assert counts == Counts(1066, 5405 - 1066, 0)
