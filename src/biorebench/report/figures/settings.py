"""The effect of each hyperparameter on validation F1."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from biorebench.report.figures import style
from biorebench.report.findings import Finding, Findings
from biorebench.report.manuscript.table import setting, text_of
from biorebench.report.results import Result
from biorebench.study.grid import SETTING_NAMES
from biorebench.study.protocol import NONE
from biorebench.training.orders import WITH_VALIDATION

Value = tuple[str, object]  # a setting's name, and one of its values


def _grid_scores(runs: list[Result]) -> list[float]:
    """After the share of epochs that all have reached: under halving, the first rung."""
    shares = [
        len(run.record["curve"]) / run.settings["epochs"]
        for run in runs
        if run.record["status"] == "eliminated"
    ]
    share = min(shares, default=1.0)
    return [
        max(
            epoch["validation_f1"]
            for epoch in run.record["curve"][: max(1, round(share * run.settings["epochs"]))]
        )
        if run.record["validation_f1"] is not None
        else 0.0
        for run in runs
    ]


def effects(finding: Finding, first_seed: int) -> Iterator[tuple[Value, float]]:
    """Each value's mean score, less the grid's. Only the first seed has trained the whole grid."""
    runs = [
        each
        for each in finding.results
        if each.seed == first_seed and not each.documents and WITH_VALIDATION not in each.settings
    ]
    scores = _grid_scores(runs)
    for name in SETTING_NAMES:
        by_value = defaultdict(list)
        for run, score in zip(runs, scores, strict=True):
            by_value[run.settings.get(name)].append(score)
        if len(by_value) > 1:
            yield from (((name, v), fmean(its) - fmean(scores)) for v, its in by_value.items())


def _order(value: Value) -> tuple[int, float, str]:
    name, its = value
    return SETTING_NAMES.index(name), its if isinstance(its, int | float) else 0, str(its)


def plot_settings(findings: Findings) -> style.Plot | None:
    found: dict[tuple[str, str, Value], list[float]] = defaultdict(list)
    searched_plain, shown = set(), []
    axes = ["model", *(["method"] if len(findings.study["methods"]) > 1 else [])]
    for finding in sorted(findings.scored, key=lambda each: each.kind != NONE):
        series = ", ".join(findings.title(axis, getattr(finding.cell, axis)) for axis in axes)
        for value, effect in effects(finding, findings.study["seeds"][0]):
            if finding.kind == NONE:
                searched_plain.add((finding.cell[:3], value[0]))
            if finding.kind == NONE or (finding.cell[:3], value[0]) not in searched_plain:
                found[finding.cell.corpus, series, value].append(effect)
                shown.append(finding)
    if not found:
        return None
    values = sorted({value for *_, value in found}, key=_order)
    rows = [f"{name.replace('_', ' ')}: {text_of(setting(its))}" for name, its in values]
    measure = "Validation F1 (points) above the mean of the grid"
    figure, panels = style.corpus_columns(findings, shown, rows, measure)
    styles = style.series_styles([series for _, series, _ in found])
    shifts = dict(zip(styles, np.linspace(-0.35, 0.35, len(styles) + 2)[1:], strict=False))
    for its in styles.values():
        its |= {"linestyle": "none", "markersize": 3.5}
    for (corpus, series, value), its_effects in found.items():
        row = values.index(value) + shifts[series]
        panels[corpus].plot(fmean(its_effects), row, **styles[series])
    reach = 1.15 * max(abs(fmean(its)) for its in found.values()) or 1
    for panel in panels.values():
        panel.set_xlim(-reach, reach)
        panel.grid(False)
        for name in list(dict.fromkeys(name for name, _ in values))[::2]:
            own = [row for row, value in enumerate(values) if value[0] == name]
            panel.axhspan(own[0] - 0.5, own[-1] + 0.5, color="0.94", linewidth=0, zorder=0)
    style.add_legend(figure, styles)
    caption = (
        "The mean validation F1 of the grid points with each value, less that of the whole grid, "
        "for the first seed. A diverged run counts as 0. Under halving, all runs are taken at the "
        "first rung. A setting that only augmentations vary is averaged over them."
    )
    return style.Plot("settings", "Effect of each setting", caption, figure, shown)
