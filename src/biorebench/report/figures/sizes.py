"""F1 by the number of training documents (Sänger & Leser, Figure 2)."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from biorebench.report.figures import style
from biorebench.report.findings import Findings
from biorebench.report.manuscript.table import SIGMA
from biorebench.report.scores import size_rows

_ALL = "with all documents"


def plot_sizes(findings: Findings) -> style.Plot | None:
    sized = {each: [row for row in size_rows(each) if row["runs"]] for each in findings.scored}
    if not (shown := [finding for finding, rows in sized.items() if rows]):
        return None
    labels = [("Training documents", y) for y in ("Test F1 (%)", "Share of full F1 (%)")]
    figure, panels = style.corpus_rows(findings, shown, labels)
    styles = style.series_styles([findings.name(each) for each in shown])
    for finding in shown:
        rows, its = (
            sorted(sized[finding], key=lambda r: r["documents"]),
            styles[findings.name(finding)],
        )
        documents, f1, spread = (
            np.array([row[key] or 0 for row in rows]) for key in ("documents", "f1", "f1_sd")
        )
        full, (absolute, relative) = finding.scores["f1"], panels[finding.cell.corpus]
        absolute.axhline(full, color=its["color"], linestyle=its["linestyle"], linewidth=0.6)
        for panel, scale in ((absolute, 1), (relative, 100 / full if full else np.nan)):
            band = scale * (f1 - spread), scale * (f1 + spread)
            panel.fill_between(documents, *band, color=its["color"], alpha=0.15, linewidth=0)
            panel.plot(documents, scale * f1, **its, markersize=3)
            panel.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 2.5, 5, 10]))
        relative.axhline(100, color=style.GREY, linewidth=0.6)
    style.add_legend(figure, styles | {_ALL: {"color": style.GREY, "linewidth": 0.6}})
    caption = (
        f"Mean test F1 after training on so many documents, in a band of one {SIGMA} over seeds. "
        "A thin line is the model's F1 with all documents. A seed's subsets are nested, "
        "stratified by label, and the same for every model."
    )
    return style.Plot("sizes", "Training size", caption, figure, shown)
