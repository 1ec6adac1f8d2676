"""The figures that a study can fill."""

from matplotlib import rc_context

from biorebench.report.comparisons import Comparison
from biorebench.report.figures.cost import plot_cost
from biorebench.report.figures.curves import plot_curves
from biorebench.report.figures.differences import plot_differences
from biorebench.report.figures.settings import plot_settings
from biorebench.report.figures.sizes import plot_sizes
from biorebench.report.figures.style import STYLE, Plot
from biorebench.report.figures.thresholds import plot_thresholds
from biorebench.report.findings import Findings


def draw_figures(
    findings: Findings, comparisons: list[Comparison]
) -> list[tuple[Plot, dict[str, bytes]]]:
    """Each with its files, by their suffix."""
    with rc_context(STYLE):
        others = (plot_sizes, plot_settings, plot_curves, plot_thresholds, plot_cost)
        plots = [plot_differences(findings, comparisons), *(plot(findings) for plot in others)]
        drawn = []
        for plot in filter(None, plots):
            plot.add_notes(findings)
            drawn.append((plot, {suffix: plot.render(suffix) for suffix in ("png", "pdf")}))
    return drawn
