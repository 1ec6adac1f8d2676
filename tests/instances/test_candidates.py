from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from builders import load_texts, pubtator, random_instances
from hypothesis import given
from hypothesis import strategies as st

from biorebench.instances.build import build_instances
from biorebench.instances.candidates import candidates_of, near_pairs, whole_pairs_of
from biorebench.instances.labels import labels_of, once_a_label
from biorebench.instances.settings import InstanceSettings


def pairs(corpus):
    candidates = candidates_of(corpus.splits["train"].documents[0], corpus.task)
    return [each.head.text + each.tail.text for each in candidates]


@pytest.mark.parametrize(("distance", "expected"), [(0, ["ab"]), (None, ["ab", "ac", "ad"])])
def test_the_window_is_a_distance_in_sentences(tmp_path, distance, expected):
    abstract = "Then [c|Disease|2] came. Then [d|Disease|3] came. Then [e|Disease|4] came."
    text = pubtator("1", "[a|Chemical|C] [b|Disease|1] [z|Disease|-1] came.", abstract, ["CID C 1"])
    assert pairs(load_texts(tmp_path, text, sentence_distance=distance)) == expected


def test_an_unordered_pair_is_asked_once_in_the_order_of_the_text(tmp_path):
    text = pubtator("1", "[b|Gene|2] binds [a|Gene|1]", "", ["binds 1 2"])
    assert pairs(load_texts(tmp_path, text)) == ["ba"]
    assert pairs(load_texts(tmp_path, text, symmetric=False)) == ["ba", "ab"]


@pytest.mark.parametrize(
    ("title", "relations", "expected"),
    [
        (
            "[a|Chemical|C] [b|Disease|1] [c|Disease|2] [d|Disease|3|1]",
            ["causes C 1", "treats C 3"],
            [[1, 0], [0, 0], [1, 1]],
        ),
        ("[b|Gene|2] [a|Gene|1] [c|Gene|3]", ["binds 1 2"], [[1], [0], [0]]),
    ],
)
def test_every_mention_pair_of_a_related_pair_is_positive(
    tmp_path, vocabulary, title, relations, expected
):
    corpus = load_texts(tmp_path, pubtator("1", title, "", relations))
    train = corpus.splits["train"]
    built = build_instances(train.documents, corpus.task, "markers", vocabulary, InstanceSettings())
    assert labels_of(built.pairs, train.gold, corpus.task).tolist() == expected


def whole_pairs(corpus):
    return whole_pairs_of(corpus.splits["train"].documents[0], corpus.task)


def test_a_concept_pair_is_asked_once_however_far_apart_its_mentions_lie(tmp_path):
    abstract = "One. Two. Three. Then [c|Disease|2|1] came. Then [a|Chemical|C] went. End."
    text = pubtator("1", "[a|Chemical|C] [z|Disease|-1] came.", f"{abstract} [b|Disease|1].")
    found = whole_pairs(load_texts(tmp_path, text + "1\tCID\tC\t1\n"))
    assert [(each.concepts, each.first_sentence, each.last_sentence) for each in found] == [
        (("C", "1"), 0, 7),
        (("C", "2"), 0, 5),
    ]
    # Knowledge is looked up by a mention that means this concept alone.
    assert [(each.tail.text, len(each.heads)) for each in found] == [("b", 2), ("c", 2)]


def test_unordered_concept_pairs_include_self_pairs(tmp_path):
    text = pubtator("1", "[b|Gene|2] binds [a|Gene|1]", "", ["binds 1 2"])
    asked = [
        ["".join(each.concepts) for each in whole_pairs(load_texts(tmp_path, text, symmetric=both))]
        for both in (True, False)
    ]
    assert asked == [["22", "21", "11"], ["22", "21", "12", "11"]]


@pytest.mark.parametrize(
    ("sentence", "is_kept"),
    [
        ("[x|D|1] raises [y|D|2]", True),
        ("[x|D|1] raises [X|D|2]", False),
        ("[ab cd|D|1], also called [AC|D|2]", False),
        ("[x|D|1] [y|D|2]", False),
        ("[x|D|1] ([y|D|2])", False),
        ("[x|D|1], or [y|D|2]", False),
        ("[x|D|1] such as [y|D|2]", False),
        ("[x|D|1] and [y|D|2]", True),
        ("[x|D|1], [p q|D|3], [r|D|4] or [y|D|2]", False),
        ("[x|D|1], [p q|D|3] and [y|D|2]", True),
        ("[x|D|1], [p|D|3], [r|D|4] and [y|D|2]", False),
        ("[x|D|1], [p|D|3] with [y|D|2]", True),
    ],
)
def test_quans_filter_drops_synonyms_and_lists_but_no_gold(tmp_path, sentence, is_kept):
    text = pubtator("1", sentence, "", ["int 1 2"])
    corpus = load_texts(tmp_path, text, level="mention", candidate_filter="quan")
    asked = {(each.head.id, each.tail.id) for each in whole_pairs(corpus)}
    assert (("1", "2") in asked, len(corpus.splits["train"].gold)) == (is_kept, 1)


def test_under_a_softmax_a_pair_trains_once_a_label():
    labels = np.array([[1, 1], [0, 0], [0, 1]], np.uint8)
    repeated = once_a_label(replace(random_instances([3, 4, 5]), labels=labels))
    assert repeated.lengths.tolist() == [3, 3, 4, 5]
    assert repeated.labels.tolist() == [[1, 0], [0, 1], [0, 0], [0, 1]]


@given(*[st.lists(st.integers(0, 60), min_size=1, unique=True).map(sorted)] * 2, st.integers(1, 8))
def test_the_near_pairs_hold_the_closest_of_all_in_their_order(heads, tails, count):
    def closest(pairs):
        apart = [pair for pair in pairs if heads[pair[0]] != tails[pair[1]]]
        return sorted(apart, key=lambda pair: abs(heads[pair[0]] - tails[pair[1]]))[:count]

    every = product(range(len(heads)), range(len(tails)))
    assert closest(near_pairs(heads, tails, count)) == closest(every)
