"""The figure of `biorebench explain`, after Liu et al.'s Figures 4 to 6."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from numpy.typing import NDArray

from biorebench.storage.files import write_bytes

FIGURE_FORMATS = ("png", "pdf", "svg")
SOURCES = ("[CLS]", "head", "tail")
_MOST_ROWS = 64
_ROW_INCHES, _COLUMN_INCHES = 0.135, 3.4
# Most weights are tiny, so their root sets the shade. From this weight on, it is full.
_FULL_WEIGHT = 0.25


def _cells(weights: NDArray[np.float32]) -> NDArray[np.float64]:
    """[token, column, RGBA]: each source's heads side by side, and a gap after them."""
    heads = weights.shape[1]
    cells = np.zeros((weights.shape[2], len(weights), heads + 1, 4))
    cells[:, :, :heads] = colormaps["tab10"](np.arange(heads) % 10)
    cells[:, :, :heads, 3] = np.sqrt(weights.transpose(2, 0, 1) / _FULL_WEIGHT).clip(max=1)
    return cells.reshape(len(cells), -1, 4)[:, :-1]


def plot_attention(
    words: list[str], sources: Sequence[int], weights: NDArray[np.float32], title: str, path: Path
) -> None:
    """`weights` is [source, head, token], and `sources` are the places of SOURCES in `words`."""
    cells, heads = _cells(weights), weights.shape[1]
    columns = -(-len(words) // _MOST_ROWS)
    rows = -(-len(words) // columns)
    figure = Figure(
        figsize=(max(6.8, _COLUMN_INCHES * columns), 1.3 + _ROW_INCHES * rows), layout="constrained"
    )
    panels = figure.subplots(1, columns, squeeze=False)[0]
    for start, panel in zip(range(0, len(words), rows), panels, strict=True):
        shown = words[start : start + rows]
        panel.imshow(cells[start : start + rows], aspect="auto", interpolation="none")
        panel.set_yticks(range(len(shown)), shown, fontsize=7, parse_math=False)
        panel.set_ylim(rows - 0.5, -0.5)
        for place, label in enumerate(panel.get_yticklabels(), start):
            label.set_fontweight("bold" if place in sources else "normal")
        lefts = (heads + 1) * np.arange(len(SOURCES))
        panel.set_xticks(lefts + (heads - 1) / 2, [f"from {name}" for name in SOURCES], fontsize=8)
        panel.tick_params(length=0, labeltop=True, labelbottom=False)
        for left in lefts[1:]:
            panel.axvline(left - 1, color="0.6", linewidth=0.6)
    figure.suptitle(title, fontsize=10, parse_math=False)
    figure.supxlabel(
        f"The last layer's attention. Each strip has heads 1 to {heads} from the left. "
        f"The shade is full from {_FULL_WEIGHT:.0%}.",
        fontsize=8,
    )
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:].lower(), dpi=150)
    write_bytes(path, content.getvalue())
