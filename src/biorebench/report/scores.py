"""The rows of the score tables: by cell, by relation and by training size."""

from collections import defaultdict

from biorebench.report.answers import Answers
from biorebench.report.findings import Finding, Findings
from biorebench.report.results import SPREAD, Row, over_seeds, spread_of, status_of
from biorebench.report.tsv import DASH
from biorebench.scoring.baselines import CALL_EVERYTHING, SEEN_IN_TRAINING
from biorebench.study.jobs import Cell

MARKS = ("leakage", "note")


def baseline_column(baseline: str) -> str:
    return f"f1_{baseline.replace('-', '_')}"


BASELINE_F1 = tuple(baseline_column(name) for name in (CALL_EVERYTHING, SEEN_IN_TRAINING))
SCORE_COLUMNS = (*Cell._fields, *SPREAD, "status", *MARKS, "f1_low", "f1_high", *BASELINE_F1)
RELATION_COLUMNS = (*Cell._fields, "relation", "gold", *SPREAD, *MARKS, *BASELINE_F1)


def baseline_f1(answers: Answers, label: str | None = None) -> Row:
    counts = {
        name: score.overall if label is None else score.by_relation.get(label)
        for name, score in answers.baseline_scores.items()
    }
    return {baseline_column(name): its.f1 if its else 0.0 for name, its in counts.items()}


def score_rows(findings: Findings) -> list[Row]:
    rows = [
        {
            **cell._asdict(),
            **(finding.scores if finding.applies else {**dict.fromkeys(SPREAD, DASH), "runs": 0}),
            "status": finding.status,
            **finding.marks,
            **baseline_f1(finding.answers()),
        }
        for cell, finding in findings.cells.items()
    ]
    return rows + [
        {
            **Cell(corpus, DASH, CALL_EVERYTHING, DASH)._asdict(),
            **findings.answers(corpus).baseline_scores[CALL_EVERYTHING].as_dict(),
            "runs": 0,
            "status": "baseline",
            "note": "reads no text",
        }
        for corpus, entry in findings.config["corpora"].items()
        if entry["show_baseline"]
    ]


def relation_rows(finding: Finding) -> list[Row]:
    # A label that one seed predicts and the gold lacks scores 0 for the other seeds too.
    nothing = dict.fromkeys(("tp", "fn", "precision", "recall", "f1"), 0)
    tests = [result.test["by_relation"] for result in finding.seeds if result.test]
    rows = []
    for label in sorted({label for test in tests for label in test}):
        scores = [test.get(label, nothing) for test in tests]
        rows.append(
            {
                **finding.cell._asdict(),
                "relation": label,
                "gold": scores[0]["tp"] + scores[0]["fn"],
                **over_seeds(scores),
                **finding.marks,
                **baseline_f1(finding.answers(), label),
            }
        )
    return rows


def size_rows(finding: Finding) -> list[Row]:
    sized = defaultdict(list)
    for result in finding.results:
        if result.documents and result.selected:
            sized[result.documents].append(result)
    rows = []
    for documents, seeds in sized.items():
        scores, full = spread_of(seeds), finding.scores["f1"]
        rows.append(
            {
                **finding.cell._asdict(),
                "documents": documents,
                **scores,
                "percent_of_full_f1": 100 * scores["f1"] / full
                if scores["runs"] and full
                else None,
                "status": status_of(seeds),
                **finding.marks,
                **baseline_f1(finding.answers()),
            }
        )
    return rows
