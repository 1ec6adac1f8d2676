"""Score tables with a column for each corpus (Sänger & Leser, Tables 2 and 3)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from biorebench.report.answers import BASELINE_TITLES
from biorebench.report.comparisons import HIGHER, LOWER, Comparison, first_comparisons
from biorebench.report.findings import Finding, Findings
from biorebench.report.manuscript.listings import SCORES_ARE, SYSTEM
from biorebench.report.manuscript.notes import notes_on
from biorebench.report.manuscript.table import SIGMA, Line, Shown, Table
from biorebench.report.tsv import DASH
from biorebench.study.jobs import Cell
from biorebench.study.protocol import NONE

_SECTION = "Section"
_ARROWS = {HIGHER: "\N{UPWARDS ARROW}", LOWER: "\N{DOWNWARDS ARROW}"}


class _Row(NamedTuple):
    section: str
    axis: str  # the one that it is named by
    cells: list[Finding]


def _rows_on(findings: Findings, method: str, models: dict[str, str | None]) -> list[_Row]:
    """One for each augmentation or ablation, on each corpus's given model."""
    rows = []
    for name in (*findings.study["augmentations"], *findings.study["ablations"]):
        cells = (Cell(corpus, model or "", method, name) for corpus, model in models.items())
        found = [findings.cells[cell] for cell in cells if cell in findings.cells]
        if name != NONE and any(each.seeds for each in found):
            rows.append(_Row(found[0].kind, "augmentation", found))
    kinds = [row.section for row in rows]
    return sorted(rows, key=lambda row: kinds.index(row.section))


def _plain_row(findings: Findings, method: str, model: str, section: str) -> list[_Row]:
    cells = [
        each
        for each in findings.cells.values()
        if each.seeds and each.cell[1:] == (model, method, NONE)
    ]
    return [_Row(section, "model", cells)] if cells else []


def _lines(findings: Findings, row: _Row, tested: dict[Cell, Comparison]) -> Iterator[Line]:
    ours: Line = {_SECTION: row.section, SYSTEM: findings.name(row.cells[0], [row.axis])}
    ours |= dict.fromkeys(product(_titles(findings), ("F1", SIGMA)))
    theirs: Line = {}
    for finding in row.cells:
        title, scores = findings.title("corpus", finding.cell.corpus), finding.scores
        if not finding.applies:
            ours |= dict.fromkeys([(title, "F1"), (title, SIGMA)], DASH)
        elif finding.finished:
            arrow = _ARROWS.get(tested[finding.cell].verdict, "") if finding.cell in tested else ""
            ours[title, "F1"] = Shown(scores["f1"], f"{arrow}{scores['f1']:.2f}")
            ours[title, SIGMA] = scores["f1_sd"]
            if figures := findings.published.figures(finding.cell):
                theirs |= {(title, "F1"): figures.f1, (title, SIGMA): figures.f1_sd}
    yield ours
    if theirs:
        yield {_SECTION: row.section, SYSTEM: f"{ours[SYSTEM]}, published", **theirs}


def _titles(findings: Findings) -> list[str]:
    return [findings.title("corpus", corpus) for corpus in findings.corpora]


def _grid(findings: Findings, rows: list[_Row], comparisons: list[Comparison]) -> Table:
    tested = first_comparisons(comparisons, "model") | first_comparisons(
        comparisons, "augmentation"
    )
    lines = [line for row in rows for line in _lines(findings, row, tested)]
    for name, title in BASELINE_TITLES.items() if lines else ():
        scores = (findings.answers(corpus).baseline_scores[name] for corpus in findings.corpora)
        f1 = {(t, "F1"): its.overall.f1 for t, its in zip(_titles(findings), scores, strict=True)}
        lines.append({_SECTION: "Without reading the text", SYSTEM: title, **f1})
    shown = [each for row in rows for each in row.cells if each.applies]
    caption = SCORES_ARE.replace("scores", "F1")
    if holding := [
        tested[each.cell] for each in shown if each.cell in tested and tested[each.cell].holds
    ]:
        baselines = " or ".join(dict.fromkeys(each.names(findings)[1] for each in holding))
        caption += (
            f" An arrow marks a difference that holds after Holm's correction: to {baselines}, "
            "with all else equal."
        )
    return Table("", "", caption, lines, _SECTION, notes_on(findings, shown))


def _on_best_models(findings: Findings, method: str) -> list[_Row]:
    models = findings.study["models"]
    best = {
        corpus: findings.best_models.get((corpus, method)) if len(models) > 1 else models[0]
        for corpus in findings.corpora
    }
    return _rows_on(findings, method, best)


def _best_models_note(findings: Findings, rows: list[_Row]) -> list[str]:
    corpora: dict[str, dict[str, None]] = defaultdict(dict)
    axes = [axis for axis in findings.varying if axis != "augmentation"]
    for finding in (each for row in rows if row.axis == "augmentation" for each in row.cells):
        model = ", ".join(findings.title(axis, getattr(finding.cell, axis)) for axis in axes)
        corpora[model][findings.title("corpus", finding.cell.corpus)] = None
    best = "; ".join(f"{model} for {', '.join(its)}" for model, its in corpora.items())
    is_chosen = best and "model" in axes
    return [f"The further rows are of the best model on validation: {best}."] if is_chosen else []


def grid_tables(findings: Findings, comparisons: list[Comparison]) -> list[Table]:
    main: list[_Row] = []
    others: list[_Row] = []
    for method in findings.study["methods"]:
        suffix = f", {method}" * ("method" in findings.varying)
        on_best = _on_best_models(findings, method)
        placed = {each for row in on_best for each in row.cells}
        for model in findings.study["models"]:
            main += _plain_row(findings, method, model, f"Without knowledge{suffix}")
            section = findings.title("model", model) + suffix
            rows = _rows_on(findings, method, dict.fromkeys(findings.corpora, model))
            if any(each.finished and each not in placed for row in rows for each in row.cells):
                others += _plain_row(findings, method, model, section)
                others += [row._replace(section=section) for row in rows]
        main += [row._replace(section=row.section + suffix) for row in on_best]
    overview, by_model = (_grid(findings, rows, comparisons) for rows in (main, others))
    notes = [*_best_models_note(findings, main), *overview.notes]
    return [
        replace(overview, name="overview", title="Overview", notes=notes, counterpart="Sänger 2"),
        replace(by_model, name="other-models", title="Knowledge by model", counterpart="Sänger 3"),
    ]
