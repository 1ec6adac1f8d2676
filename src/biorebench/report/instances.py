"""Tables about instances: their sizes, and scores by their length (Liu et al., Tables 2, 7, 8)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from statistics import mean

from biorebench.corpus.model import SPLITS, Relation
from biorebench.instances.folder import InstanceFolder
from biorebench.report.answers import Answers
from biorebench.report.findings import Finding
from biorebench.report.results import SPREAD, Row, over_seeds
from biorebench.report.scores import BASELINE_F1, MARKS, baseline_column
from biorebench.scoring.counts import score
from biorebench.storage.files import read_json
from biorebench.study.jobs import Cell

LENGTH_COLUMNS = (
    *Cell._fields,
    *("tokens", "positive", "negative", *SPREAD, "accuracy", *MARKS, *BASELINE_F1),
)
_STEP = 50


def statistics_rows(finding: Finding) -> list[Row]:
    if not finding.seeds:
        return []
    summary = read_json(InstanceFolder(Path(finding.instances)).summary)
    rows = []
    for split in SPLITS:
        counts = summary[split]
        instances, sentences, tokens = map(counts.get, ("instances", "sentences", "tokens"))
        rows.append(
            {
                **finding.cell._asdict(),
                "split": split,
                **{key: counts[key] for key in ("documents", "instances", "questions", "cut")},
                "sentences_an_instance": sentences / instances if instances else None,
                "tokens_an_instance": tokens / instances if instances else None,
                "tokens_a_sentence": tokens / sentences if instances else None,
            }
        )
    return rows


class _Bins:
    """Test pairs by length. A pair with several instances has that of its shortest."""

    def __init__(self, answers: Answers, instances: str) -> None:
        lengths = answers.lengths(instances)
        self._places = {pair: (length - 1) // _STEP for pair, length in lengths.items()}
        self._sizes, self._gold = Counter(self._places.values()), self._binned(answers.gold)
        self._baselines = {
            baseline_column(name): {
                place: score(its, self._gold[place], False).overall.f1
                for place, its in self._binned(said).items()
            }
            for name, said in answers.baselines.items()
        }

    def _binned(self, relations: Iterable[Relation]) -> dict[int | None, set[Relation]]:
        binned = defaultdict(set)
        for relation in relations:
            binned[self._places.get(relation[:3])].add(relation)
        return binned

    def rows(self, runs: list[set[Relation]]) -> Iterator[Row]:
        said = list(map(self._binned, runs))
        for place, size in sorted(self._sizes.items()):
            true, seeds = self._gold[place], [each[place] for each in said]
            wrong = [len({each[:3] for each in seed ^ true}) for seed in seeds]
            positive = len({each[:3] for each in true})
            yield {
                "tokens": f"{place * _STEP + 1} to {(place + 1) * _STEP}",
                "positive": positive,
                "negative": size - positive,
                **over_seeds([score(seed, true, False).as_dict() for seed in seeds]),
                "accuracy": 100 * (1 - mean(wrong) / size) if wrong else None,
                **{column: f1.get(place, 0.0) for column, f1 in self._baselines.items()},
            }
        if missed := {each[:3] for each in self._gold[None]}:
            yield {"tokens": "out of reach", "positive": len(missed), "negative": 0}


# Cells that follow each other often differ only in a knowledge branch, and share their instances.
_bins_of = lru_cache(maxsize=4)(_Bins)


def length_rows(finding: Finding) -> list[Row]:
    if not finding.seeds:
        return []
    bins = _bins_of(finding.answers(), finding.instances)
    return [{**finding.cell._asdict(), **row, **finding.marks} for row in bins.rows(finding.said)]
