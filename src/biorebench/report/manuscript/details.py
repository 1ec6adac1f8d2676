"""Scores in detail: by relation, sentence distance, instance length and training size."""

from collections.abc import Iterator

from biorebench.report.answers import BASELINE_TITLES
from biorebench.report.distances import distance_row, recalls
from biorebench.report.findings import Finding, Findings
from biorebench.report.instances import length_rows
from biorebench.report.manuscript.listings import CORPUS, SCORES_ARE, SYSTEM
from biorebench.report.manuscript.notes import notes_on
from biorebench.report.manuscript.table import SIGMA, Line, Table
from biorebench.report.results import Row
from biorebench.report.scores import baseline_column, relation_rows, size_rows
from biorebench.scoring.baselines import CALL_EVERYTHING, SEEN_IN_TRAINING
from biorebench.study.overview import KINDS
from biorebench.study.protocol import NONE

_SHORT_TITLES = {CALL_EVERYTHING: "all pairs", SEEN_IN_TRAINING: "seen pairs"}
_NO_TEXT_IS = "Without the text: F1 of {}, and of {}.".format(*BASELINE_TITLES.values())


def plain_cells(findings: Findings) -> list[Finding]:
    """Those without knowledge, if the study has any."""
    return [each for each in findings.scored if each.kind == NONE] or findings.scored


def heading(findings: Findings, finding: Finding) -> str:
    axes = ["model", "method", *(["augmentation"] if finding.kind != NONE else [])]
    return f"{findings.title('corpus', finding.cell.corpus)}: {findings.name(finding, axes)}"


def _baselines(row: Row) -> Line:
    return {
        ("No text", title): row.get(baseline_column(name)) for name, title in _SHORT_TITLES.items()
    }


def _best_by_kind(findings: Findings, base: Finding) -> dict[str, Finding]:
    rivals = [each for each in findings.scored if each.cell[:3] == base.cell[:3] and each.may_win]
    return {
        kind: max(of_kind, key=lambda each: each.validation_f1)
        for kind in KINDS.values()
        if (of_kind := [each for each in rivals if each.kind == kind])
    }


def _relation_lines(findings: Findings, base: Finding, best: dict[str, Finding]) -> Iterator[Line]:
    columns = {"Baseline": base, **best}
    rows = {name: {r["relation"]: r for r in relation_rows(its)} for name, its in columns.items()}
    figures = findings.published.figures(base.cell)
    published = figures.of("by_relation") if figures else {}
    glossary = findings.published.about("corpora", base.cell.corpus).get("labels", {})
    for label, row in rows["Baseline"].items():
        line: Line = {
            CORPUS: heading(findings, base),
            "Relation": f"{label} ({glossary[label][0]})" if label in glossary else label,
            "Support": row["gold"],
        }
        for place, name in enumerate(["Baseline", *KINDS.values()]):
            its = rows.get(name, {}).get(label, {})
            # A held-out graph or a user's own knowledge has no counterpart.
            is_alike = its and label in published and findings.published.figures(columns[name].cell)
            line |= {(name, "F1"): its.get("f1"), (name, SIGMA): its.get("f1_sd")}
            line[name, "publ."] = published[label][place] if is_alike else None
        yield line | _baselines(row)


def relations_table(findings: Findings) -> Table:
    winners = {
        base: _best_by_kind(findings, base)
        for base in findings.scored
        if base.kind == NONE
        and len(base.answers().task.labels) > 1
        and findings.best_models.get((base.cell.corpus, base.cell.method))
        in (None, base.cell.model)
    }
    chosen = [
        f"{heading(findings, base)}. Best on validation: "
        f"{', '.join(each.cell.augmentation for each in best.values())}."
        for base, best in winners.items()
        if best
    ]
    shown = [each for base, best in winners.items() for each in (base, *best.values())]
    lines = [
        line for base, best in winners.items() for line in _relation_lines(findings, base, best)
    ]
    is_published = any(line["Baseline", "publ."] for line in lines)
    return Table(
        "relations",
        "F1 by relation",
        f"{SCORES_ARE} Each corpus has its best model, alone and with the best augmentation of "
        f"each kind that does not leak. {_NO_TEXT_IS}",
        lines,
        CORPUS,
        chosen + notes_on(findings, shown, is_published),
        "Sänger AT.7",
    )


def _recalls(row: Row) -> Line:
    parts = {"within": "recall_within", "across": "recall_across", "all": "recall"}
    return {("Recall", title): row[key] for title, key in parts.items()}


def _distance_lines(findings: Findings, cells: list[Finding]) -> Iterator[Line]:
    answers, rows = cells[0].answers(), list(map(distance_row, cells))
    section = (
        f"{findings.title('corpus', cells[0].cell.corpus)}: {rows[0]['gold_within']:,} relations "
        f"within a sentence, {rows[0]['gold_across']:,} across"
    )
    for finding, row in zip(cells, rows, strict=True):
        figures = findings.published.figures(finding.cell)
        published = figures.of("recall") if figures and finding.kind == NONE else {}
        yield {
            CORPUS: section,
            SYSTEM: findings.name(finding),
            **_recalls(row),
            ("Ceiling", "across"): row["ceiling_across"],
            ("Ceiling", "all"): row["ceiling"],
            **{("Published", key): published.get(key) for key in ("within", "across", "ceiling")},
        }
    for name, said in answers.baselines.items():
        yield {CORPUS: section, SYSTEM: BASELINE_TITLES[name], **_recalls(recalls(answers, [said]))}


def distances_table(findings: Findings) -> Table:
    shown = plain_cells(findings)
    by_corpus = ([each for each in shown if each.cell.corpus == c] for c in findings.corpora)
    lines = [line for cells in by_corpus if cells for line in _distance_lines(findings, cells)]
    is_published = any(line.get(("Published", "ceiling")) for line in lines)
    return Table(
        "distances",
        "Recall within and across sentences",
        "Mean test recall in percent. A relation is within a sentence if its arguments share one "
        "anywhere. The ceiling is the share of the gold that the method's window reaches."
        + " The published ceiling is of the whole corpus."
        * is_published,
        lines,
        CORPUS,
        notes_on(findings, shown, is_published),
        "Sänger §4.3",
    )


def lengths_table(findings: Findings) -> Table:
    shown = plain_cells(findings)
    titles = {"tokens": "Tokens", "positive": "Positive", "negative": "Negative"}
    titles |= {"precision": "P", "recall": "R", "f1": "F1", "accuracy": "Accuracy"}
    return Table(
        "lengths",
        "Scores by instance length",
        "Test pairs by the tokens of their shortest instance, and their mean scores in percent. "
        f"Gold pairs without an instance are out of reach. {_NO_TEXT_IS}",
        [
            {
                CORPUS: heading(findings, finding),
                **{title: row.get(key) for key, title in titles.items()},
                **_baselines(row),
            }
            for finding in shown
            for row in length_rows(finding)
        ],
        CORPUS,
        notes_on(findings, shown, False),
        "Liu 7, 8",
    )


def sizes_table(findings: Findings) -> Table:
    lines: dict[tuple[str, int], Line] = {}
    shown = [each for each in findings.scored if size_rows(each)]
    for finding in shown:
        name, corpus = findings.name(finding), findings.title("corpus", finding.cell.corpus)
        for row in size_rows(finding):
            line = lines.setdefault((corpus, row["documents"]), {CORPUS: corpus})
            line |= {"Documents": row["documents"], **_baselines(row), (name, "F1"): row["f1"]}
            line |= {(name, SIGMA): row["f1_sd"], (name, "%"): row["percent_of_full_f1"]}
    return Table(
        "sizes",
        "F1 by training size",
        f"{SCORES_ARE} % is the share of the F1 with all training documents. {_NO_TEXT_IS} "
        "The latter are those of the whole training split.",
        list(lines.values()),
        CORPUS,
        notes_on(findings, shown, False),
        "Sänger §4.2",
    )
