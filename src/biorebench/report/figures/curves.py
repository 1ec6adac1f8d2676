"""Learning curves: the chosen settings' loss and validation F1 by epoch."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from biorebench.report.figures import style
from biorebench.report.findings import Findings

_TITLE = "Learning curves"
_PANELS = {"loss": "Training loss", "validation_f1": "Validation F1 (%)"}


def plot_curves(findings: Findings) -> style.Plot:
    """Every study has this figure."""
    if not (shown := style.featured(findings)):
        figure, caption = Figure(figsize=(style.WIDTH, 1)), "No chosen run has finished."
        figure.text(0.5, 0.5, caption, ha="center")
        return style.Plot("curves", _TITLE, caption, figure, shown)
    labels = [("Epoch", title) for title in _PANELS.values()]
    figure, rows = style.corpus_rows(findings, shown, labels)
    styles = style.series_styles([findings.name(each) for each in shown])
    for finding in shown:
        for panel, key in zip(rows[finding.cell.corpus], _PANELS, strict=True):
            panel.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
            for curve in (result.record["curve"] for result in finding.validated):
                epochs, values = ([epoch[name] for epoch in curve] for name in ("epoch", key))
                its = styles[findings.name(finding)]
                panel.plot(epochs, values, **its, linewidth=0.8, markersize=2.5, alpha=0.85)
    style.add_legend(figure, styles)
    caption = (
        "Mean training loss and validation F1 after each epoch of the chosen setting. A line is "
        f"one seed, trained without the validation split. {style.FEATURED_ARE}"
    )
    return style.Plot("curves", _TITLE, caption, figure, shown)
