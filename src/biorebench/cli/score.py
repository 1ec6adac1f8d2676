"""`biorebench score`: official micro precision, recall and F1 of a prediction file."""

from pathlib import Path

from biorebench.cli.corpora import chosen_split, open_corpus, predictions_in
from biorebench.report.terminal import print_json, print_table
from biorebench.scoring import counts
from biorebench.scoring.baselines import CALL_EVERYTHING, co_occurring_pairs, with_every_label
from biorebench.study.schema import StudiedCorpus


def score(
    corpus: str, predictions: Path, split: str | None, configfile: list[Path], json: bool
) -> None:
    entry, loaded = open_corpus(corpus, configfile, tagged=False)
    split = chosen_split(corpus, loaded, split)
    given, task = loaded.splits[split], loaded.task
    result = counts.score(predictions_in(predictions, loaded, split), given.gold, task.symmetric)
    beside = {}
    if isinstance(entry, StudiedCorpus) and entry.show_baseline:
        pairs = co_occurring_pairs(given.documents, task)
        beside[CALL_EVERYTHING] = with_every_label(pairs, given.gold, task)
    if json:
        print_json(result.as_dict() | {name: each.as_dict() for name, each in beside.items()})
        return
    rows = [*result.by_relation.items(), ("overall", result.overall), *beside.items()]
    print_table(
        ["relation", *result.overall.as_dict()],
        ([label, *each.as_dict().values()] for label, each in rows),
    )
