"""Precision and recall by threshold, on the validation split, where one may be chosen."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from biorebench.corpus.model import Relation, Task
from biorebench.instances.folder import PairRow
from biorebench.report.figures import style
from biorebench.report.findings import Findings
from biorebench.scoring.decisions import counts_by_threshold
from biorebench.storage.files import read_tsv

_THRESHOLDS = np.linspace(0.02, 0.98, 49)


def precision_and_recall(candidates: Path, task: Task, gold: list[Relation]) -> NDArray[np.float64]:
    """[2, threshold], in percent. Where nothing is predicted there is no precision."""
    rows, ids = read_tsv(candidates), len(PairRow._fields) - 1
    pairs = [PairRow(number, *row[:ids]) for number, row in enumerate(rows)]
    probabilities = np.array([row[ids:] for row in rows], np.float32).reshape(-1, len(task.labels))
    right, said, true = counts_by_threshold(pairs, probabilities, task, gold, _THRESHOLDS)
    return 100 * np.array([right / np.where(said, said, np.nan), right / max(1, true)])


def plot_thresholds(findings: Findings) -> style.Plot | None:
    if not (shown := style.featured(findings)):
        return None
    labels = [("Threshold", f"{measure} (%)") for measure in ("Precision", "Recall")]
    figure, rows = style.corpus_rows(findings, shown, labels)
    styles = style.series_styles([findings.name(each) for each in shown])
    for finding in shown:
        answers, runs = finding.answers(), finding.validated
        files = (run.folder.candidate_scores("validation") for run in runs)
        gold = answers.split("validation").gold
        curves = np.mean([precision_and_recall(file, answers.task, gold) for file in files], axis=0)
        used = [run.record["threshold"] for run in runs if run.record.get("threshold")]
        marked = [int(np.abs(_THRESHOLDS - np.mean(used)).argmin())] if used else []
        for panel, curve in zip(rows[finding.cell.corpus], curves, strict=True):
            panel.plot(_THRESHOLDS, curve, **styles[findings.name(finding)], markevery=marked)
            panel.set_xlim(0, 1)
    style.add_legend(figure, styles)
    caption = (
        "Mean precision and recall over seeds on the validation split, since a threshold must not "
        "be chosen on test. The mark is the mean threshold in use; a method that takes the most "
        f"likely class has none. {style.FEATURED_ARE}"
    )
    return style.Plot("thresholds", "Precision and recall by threshold", caption, figure, shown)
