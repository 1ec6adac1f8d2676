"""The forest plot of a study's comparisons."""

from collections import defaultdict
from typing import Any

from biorebench.report.comparisons import NOT_SIGNIFICANT, ONE_SEED, Comparison
from biorebench.report.figures import style
from biorebench.report.findings import Findings
from biorebench.statistics.inference import LEVEL
from biorebench.study.augmentations import LEAKS

_HOLDS, _ALONE, _UNTESTED = "holds", "holds only before Holm's correction", "one seed: too bold"
_OF_LEAKS: dict[str, Any] = {"color": style.COLOURS[1], "marker": "D"}
_STYLES: dict[str, dict[str, Any]] = {
    _HOLDS: {"color": style.COLOURS[0], "marker": "o"},
    _ALONE: {"color": style.COLOURS[0], "marker": "o", "fillstyle": "left", "mfcalt": "white"},
    NOT_SIGNIFICANT: {"color": style.GREY, "marker": "o", "mfc": "white"},
    _UNTESTED: {"color": style.GREY, "marker": "s", "linestyle": ":", "mfc": "white"},
}


def _kind(comparison: Comparison) -> str:
    if comparison.verdict == ONE_SEED:
        return _UNTESTED
    if comparison.holds:
        return _HOLDS
    return _ALONE if comparison.test.p <= LEVEL else NOT_SIGNIFICANT


def _place(findings: Findings, each: Comparison) -> tuple[str, str]:
    """Its heading, which says what both sides share, and its row."""
    cell = each.finding.cell
    shared = [axis for axis in findings.varying if axis not in (each.axis, "augmentation")]
    context = ", ".join(findings.title(axis, getattr(cell, axis)) for axis in shared)
    heading = f"{context}, against" if context else "Against"
    return f"{heading} {each.names(findings)[1]}", findings.name(each.finding, [each.axis])


def plot_differences(findings: Findings, comparisons: list[Comparison]) -> style.Plot | None:
    if not comparisons:
        return None
    places = {each: _place(findings, each) for each in comparisons}
    groups: dict[str, dict[str, None]] = defaultdict(lambda: {"": None})
    for each in sorted(comparisons, key=lambda each: each.axis == "augmentation"):
        groups[places[each][0]][places[each][1]] = None
    rows = [(heading, name) for heading, names in groups.items() for name in names]
    shown = [side for each in comparisons for side in (each.baseline, each.finding)]
    measure = "Difference in test F1 (points), with its 95% interval"
    labels = [name or heading for heading, name in rows]
    figure, panels = style.corpus_columns(findings, shown, labels, measure)
    for panel in panels.values():
        for (_, name), tick in zip(rows, panel.yaxis.get_major_ticks(), strict=True):
            tick.label1.set_fontweight("normal" if name else "bold")
            tick.gridline.set_visible(bool(name))
    for each in comparisons:
        test, row = each.test, rows.index(places[each])
        its = _STYLES[_kind(each)] | (_OF_LEAKS if each.leakage == LEAKS else {})
        panel = panels[each.finding.cell.corpus]
        panel.plot([test.low, test.difference, test.high], [row] * 3, markevery=[1], ms=5, **its)
    used = set(map(_kind, comparisons))
    keys = {kind: its for kind, its in _STYLES.items() if kind in used}
    if any(each.leakage == LEAKS for each in comparisons):
        keys["leaks"] = {**_OF_LEAKS, "mfc": "white"}
    style.add_legend(figure, keys)
    caption = (
        "Each cell minus its baseline. An interval covers test documents and seeds, and is not "
        "corrected for the others. A filled mark holds at the 5% level after Holm's correction."
    )
    return style.Plot("differences", "Differences", caption, figure, shown)
