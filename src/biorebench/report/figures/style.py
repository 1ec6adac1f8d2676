"""What the figures share: their size, their series, and how they are saved."""

import io
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from biorebench.report.findings import Finding, Findings
from biorebench.report.manuscript.notes import cell_notes
from biorebench.study.protocol import NONE

WIDTH = 7.0  # inches: a page's text
GREY = "0.45"
# Okabe and Ito's colours, for colour-blind readers. In grey, marks and dashes tell series apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX*"
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MOST_CURVES = 5
_PANELS_A_ROW = 5
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.9",
    "axes.axisbelow": True,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
    "figure.labelsize": 8,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # a $ in a name is a $
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
}


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    caption: str
    figure: Figure
    shown: Sequence[Finding]

    def render(self, suffix: str) -> bytes:
        content = io.BytesIO()
        self.figure.savefig(content, format=suffix, dpi=170, bbox_inches="tight")
        return content.getvalue()

    def add_notes(self, findings: Findings) -> None:
        """A figure travels without its caption."""
        if notes := cell_notes(findings, self.shown):
            text = "\n".join(textwrap.fill(note, 150) for note in notes)
            self.figure.text(0.005, -0.005, text, fontsize=6, color=GREY, va="top")


def series_styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    styles = zip(dict.fromkeys(names), cycle(COLOURS), cycle(_MARKERS), cycle(_DASHES))
    return {
        name: {"color": colour, "marker": marker, "linestyle": dashes}
        for name, colour, marker, dashes in styles
    }


def add_legend(figure: Figure, styles: dict[str, dict[str, Any]]) -> None:
    handles = [Line2D([], [], **style) for style in styles.values()]
    columns = max(1, min(len(styles), 120 // (max(map(len, styles)) + 10)))
    figure.legend(handles, list(styles), loc="outside upper center", ncols=columns, handlelength=3)


def featured(findings: Findings) -> list[Finding]:
    """The cells that get a curve. Of many: those without knowledge, and the best with."""
    shown = []
    for corpus in findings.corpora:
        cells = [each for each in findings.of_corpus(corpus) if each.validated]
        if len(cells) > _MOST_CURVES:
            rivals = [each for each in cells if each.kind != NONE and each.may_win]
            best = sorted(rivals, key=lambda each: -each.validation_f1)[:1]
            cells = [each for each in cells if each.kind == NONE] + best or cells
        shown += cells
    return shown


FEATURED_ARE = (
    f"A corpus with more than {_MOST_CURVES} cells shows those without knowledge, and the best on "
    "validation with knowledge that does not leak."
)


def corpora_of(shown: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys(each.cell.corpus for each in shown))


def corpus_rows(
    findings: Findings, shown: Sequence[Finding], labels: Sequence[tuple[str, str]]
) -> tuple[Figure, dict[str, list[Axes]]]:
    """A row of panels for each corpus. `labels` are each column's x and y."""
    corpora = corpora_of(shown)
    figure = Figure(figsize=(WIDTH, 1.1 + 1.6 * len(corpora)))
    rows = figure.subplots(len(corpora), len(labels), squeeze=False)
    for corpus, row in zip(corpora, rows, strict=True):
        for panel, (x, y) in zip(row, labels, strict=True):
            panel.set(ylabel=y, xlabel=x if corpus == corpora[-1] else None)
            panel.grid(axis="y")
        row[0].set_title(findings.title("corpus", corpus), loc="left")
    return figure, {corpus: list(row) for corpus, row in zip(corpora, rows, strict=True)}


def corpus_columns(
    findings: Findings, shown: Sequence[Finding], rows: Sequence[str], measure: str
) -> tuple[Figure, dict[str, Axes]]:
    """A panel for each corpus, side by side, with the named `rows` from the top and a line at 0."""
    corpora = corpora_of(shown)
    across, down = min(len(corpora), _PANELS_A_ROW), -(-len(corpora) // _PANELS_A_ROW)
    labels_width = max(0.0, 0.075 * max(map(len, rows)) + 1.0 * across - WIDTH)
    figure = Figure(figsize=(WIDTH + labels_width, 0.5 + down * (0.8 + 0.2 * len(rows))))
    panels = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
    for spare in panels[len(corpora) :]:
        spare.remove()
    for corpus, panel in zip(corpora, panels, strict=False):
        panel.set_title(findings.title("corpus", corpus))
        panel.set_yticks(range(len(rows)), rows)
        panel.set_ylim(len(rows) - 0.4, -0.6)
        panel.axvline(0, color="black", linewidth=0.7)
        panel.spines["left"].set_visible(False)
        panel.tick_params(axis="y", length=0)
        panel.grid(axis="y")
    figure.supxlabel(measure)
    return figure, dict(zip(corpora, panels, strict=False))
