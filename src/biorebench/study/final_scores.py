"""Scoring a study's chosen runs on test. No selection comes after it."""

from functools import cache
from pathlib import Path
from typing import Any

from biorebench.corpus.folder import CorpusFolder, read_relations, read_task
from biorebench.scoring.counts import score
from biorebench.storage.runs import RunFolder
from biorebench.study.selection import Selection, selected
from biorebench.training.orders import Pointer

FinalScores = dict[str, dict[str, Any]]


def final_scores(pointers: list[Pointer], choices: Selection) -> FinalScores:
    """The counts by corpus and run folder. A run that diverged has none."""
    gold, scores = cache(read_relations), FinalScores()
    for pointer, is_selected in zip(pointers, selected(pointers, choices), strict=True):
        run, trial = RunFolder(Path(pointer["folder"])), pointer["trial"]
        if is_selected and run.read()["status"] == "finished":
            corpus = CorpusFolder(Path(trial["corpus_folder"]))
            predicted = read_relations(run.predictions("test"))
            counts = score(predicted, gold(corpus.gold("test")), read_task(corpus.task).symmetric)
            scores.setdefault(trial["corpus"], {})[pointer["folder"]] = counts.as_dict()
    return scores
