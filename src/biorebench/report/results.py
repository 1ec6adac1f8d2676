"""A study's runs, each with its place in the study, its record and its test score."""

from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from biorebench.storage.runs import RunFolder
from biorebench.study.final_scores import FinalScores
from biorebench.study.jobs import Cell, cell_of
from biorebench.study.selection import Selection, identity, selected
from biorebench.training.orders import Pointer, Trial

Row = dict[str, Any]
SPREAD = ("runs", "precision", "recall", "f1", "f1_sd")


@dataclass(frozen=True)
class Result:
    cell: Cell
    seed: int
    trial: Trial
    selected: bool
    folder: RunFolder
    record: dict[str, Any]
    test: dict[str, Any] | None  # None unless the run is selected and has finished
    documents: int | None = None  # for a run on part of the training split

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.trial["settings"])


def read_results(pointers: list[Pointer], choices: Selection, scores: FinalScores) -> list[Result]:
    """One for each setting and seed, however many jobs have led to it."""
    # A later job takes a run at least as far as an earlier one.
    latest = {(identity(each), each["seed"], each["documents"]): each for each in pointers}
    pointers = list(latest.values())
    return [
        Result(
            cell := cell_of(pointer["trial"]),
            pointer["seed"],
            pointer["trial"],
            is_selected,
            RunFolder(Path(pointer["folder"])),
            _record(pointer),
            scores.get(cell.corpus, {}).get(pointer["folder"]) if is_selected else None,
            pointer["documents"],
        )
        for pointer, is_selected in zip(pointers, selected(pointers, choices), strict=True)
    ]


def _record(pointer: Pointer) -> dict[str, Any]:
    """As far as this study has taken the run. Another may have taken it further."""
    record = RunFolder(Path(pointer["folder"])).read()
    if pointer["validation_f1"] is None or pointer["epochs"] == record["settings"]["epochs"]:
        return record
    curve = record["curve"][: pointer["epochs"]]
    best = max(curve, key=lambda epoch: epoch["validation_f1"])
    return record | {
        "status": "eliminated",
        "curve": curve,
        "validation_f1": best["validation_f1"],
        "best_epoch": best["epoch"],
    }


def over_seeds(scores: list[dict[str, Any]]) -> Row:
    """One run has no deviation, and none has no mean: those cells stay empty."""
    row: Row = {**dict.fromkeys(SPREAD), "runs": len(scores)}
    if scores:
        row |= {
            key: mean(float(each[key]) for each in scores) for key in ("precision", "recall", "f1")
        }
    if len(scores) > 1:
        row["f1_sd"] = stdev(float(each["f1"]) for each in scores)
    return row


def spread_of(seeds: list[Result]) -> Row:
    return over_seeds([each.test for each in seeds if each.test])


def status_of(seeds: list[Result]) -> str:
    diverged = sum(result.test is None for result in seeds)
    if diverged == 0:
        return "finished"
    return "diverged" if diverged == len(seeds) else f"{diverged} of {len(seeds)} diverged"
