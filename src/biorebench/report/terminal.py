"""Results on the terminal."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from tabulate import tabulate

from biorebench.training.orders import AXES

# The columns beside a cell's name: those always shown, and those shown where they say something.
_MAIN_TABLES = {
    "scores.tsv": ("runs precision recall f1 f1_sd f1_low f1_high", ("status", "leakage")),
    "comparisons.tsv": ("baseline difference low high p_holm verdict", ("leakage",)),
}


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], as_text: bool = False
) -> None:
    """`as_text` is for numbers that are formatted already."""
    aligned = ["left", *["right"] * (len(header) - 1)] if as_text else None
    print(tabulate(rows, header, floatfmt=".2f", disable_numparse=as_text or [0], colalign=aligned))


def print_if_new(tables: Path, since: float) -> None:
    """The main tables of a study, if this call of the workflow has made them."""
    scores = tables / "scores.tsv"
    if not scores.exists() or scores.stat().st_mtime < since:
        return
    notes: dict[str, dict[str, None]] = defaultdict(dict)
    for name, (columns, if_any) in _MAIN_TABLES.items():
        with (tables / name).open(encoding="utf-8", newline="") as stream:
            rows = list(csv.DictReader(stream, delimiter="\t"))
        for row in (row for row in rows if row["note"]):
            notes[row["corpus"]] |= dict.fromkeys(row["note"].split("; "))
        telling = [key for key in if_any if {row[key] for row in rows} - {"finished", ""}]
        if rows:
            header = [*AXES, *columns.split(), *telling]
            grid = tabulate(
                [[row[key] for key in header] for row in rows], header, disable_numparse=True
            )
            print(f"\n{tables / name}\n{grid}")
    print("", *(f"Note on {corpus}: {'; '.join(its)}" for corpus, its in notes.items()), sep="\n")
