"""A corpus's test split, and what runs and baselines say of it."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from biorebench.corpus.folder import CorpusFolder, read_relations, read_task
from biorebench.corpus.model import Pair, Relation, Split
from biorebench.corpus.parquet import read_split
from biorebench.instances.folder import InstanceFolder
from biorebench.scoring.baselines import (
    CALL_EVERYTHING,
    SEEN_IN_TRAINING,
    call_everything,
    seen_in_training,
)
from biorebench.scoring.counts import Score, distinct, score

BASELINE_TITLES = {
    CALL_EVERYTHING: "every co-occurring pair",
    SEEN_IN_TRAINING: "pairs seen in training",
}


class Answers:
    """All its relations are in one order where the task is symmetric, so sets of them compare."""

    def __init__(self, folder: CorpusFolder) -> None:
        self.folder, self.task = folder, read_task(folder.task)
        self.split: Callable[[str], Split] = cache(lambda name: read_split(folder, name))
        self.lengths: Callable[[str], dict[Pair, int]] = cache(self._lengths)
        # Hundreds of runs say much the same, so each relation is held once.
        self._known: dict[Relation, Relation] = {}
        self.test = self.split("test")
        self.gold = self._held(self.test.gold)

    def said_in(self, predictions: Path) -> set[Relation]:
        return self._held(read_relations(predictions))

    @cached_property
    def baselines(self) -> dict[str, set[Relation]]:
        documents, train = self.test.documents, self.split("train")
        return {
            CALL_EVERYTHING: self._held(call_everything(documents, self.task)),
            SEEN_IN_TRAINING: self._held(seen_in_training(documents, train, self.task)),
        }

    @cached_property
    def baseline_scores(self) -> dict[str, Score]:
        return {name: score(said, self.gold, False) for name, said in self.baselines.items()}

    def _held(self, relations: Iterable[Relation]) -> set[Relation]:
        return {
            self._known.setdefault(each, each) for each in distinct(relations, self.task.symmetric)
        }

    def _lengths(self, instances: str) -> dict[Pair, int]:
        """The pairs that these instances ask about, each with the tokens of its shortest."""
        folder = InstanceFolder(Path(instances))
        test = folder.read_arrays("test")
        tokens = np.repeat(test.lengths, test.passages.question_counts if test.passages else 1)
        lengths: dict[Pair, int] = {}
        by_question = tokens.tolist()
        for row in sorted(folder.read_pairs("test"), key=lambda row: -by_question[row.instance]):
            relation = Relation(row.document, row.head, row.tail, "")
            pair = (relation.unordered() if self.task.symmetric else relation)[:3]
            lengths[pair] = by_question[row.instance]
        return lengths
