"""Test F1 against training time."""

from statistics import fmean
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from biorebench.report.figures import style
from biorebench.report.findings import Finding, Findings
from biorebench.study.augmentations import LEAKS
from biorebench.study.protocol import NONE

_PANELS_A_ROW = 3
_MOST_NAMED = 7
_HOLLOW = {"markerfacecolor": "white"}
_KINDS: dict[str, dict[str, Any]] = {
    "with knowledge, or an ablation": {"marker": "o", **_HOLLOW},
    "leaks": {"marker": "x"},
}


def _series(findings: Findings, finding: Finding, is_crowded: bool) -> tuple[str, str | None]:
    """Many cells are told apart by model and method alone, and by one of _KINDS."""
    if not is_crowded:
        return findings.name(finding), None
    other, leaks = _KINDS
    name = f"{findings.title('model', finding.cell.model)}, {finding.cell.method}"
    return name, None if finding.kind == NONE else leaks if finding.leakage == LEAKS else other


def plot_cost(findings: Findings) -> style.Plot | None:
    if not (shown := findings.scored):
        return None
    corpora = findings.corpora
    across, down = min(len(corpora), _PANELS_A_ROW), -(-len(corpora) // _PANELS_A_ROW)
    figure = Figure(figsize=(style.WIDTH, 0.9 + 2.2 * down))
    panels = {c: figure.add_subplot(down, across, place) for place, c in enumerate(corpora, 1)}
    is_crowded = len({findings.name(each) for each in shown}) > _MOST_NAMED
    series = {each: _series(findings, each, is_crowded) for each in shown}
    styles = style.series_styles([name for name, _ in series.values()])
    for finding, (name, kind) in series.items():
        minutes = fmean(run.record["train_seconds"] for run in finding.finished) / 60
        its: dict[str, Any] = {**styles[name], "linestyle": "none", "markersize": 5}
        panel, scores = panels[finding.cell.corpus], finding.scores
        if kind:
            its |= {
                "markersize": 3.5,
                "zorder": 1.8,
                **(_KINDS[kind] if finding.leakage == LEAKS else _HOLLOW),
            }
        else:
            panel.vlines(minutes, scores["f1_low"], scores["f1_high"], its["color"], linewidth=0.9)
        panel.plot(minutes, scores["f1"], **its)
    for corpus, panel in panels.items():
        panel.set_title(findings.title("corpus", corpus))
        panel.grid(axis="y")
        shortest, longest = panel.dataLim.intervalx
        if longest > 10 * shortest > 0:
            panel.set_xscale("log")
            panel.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
            panel.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
            panel.xaxis.set_minor_formatter(NullFormatter())
        else:
            panel.set_xlim(0, 1.15 * longest)
    figure.supxlabel("Training time of one run (minutes)")
    figure.supylabel("Test F1 (%)")
    kinds = {kind for _, kind in series.values()}
    keys = styles | {
        kind: {"color": style.GREY, **its} for kind, its in _KINDS.items() if kind in kinds
    }
    style.add_legend(figure, {name: its | {"linestyle": "none"} for name, its in keys.items()})
    devices = {run.record["device"]["name"] for each in shown for run in each.finished}
    caption = (
        "Each cell's mean test F1, with a 95% interval for the filled marks, against the mean time "
        f"of its training steps on {' or '.join(sorted(devices))}. The search for settings is left "
        "out." + " Times on different devices do not compare." * (len(devices) > 1)
    )
    return style.Plot("cost", "F1 against training time", caption, figure, shown)
