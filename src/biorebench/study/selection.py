"""Choosing among runs. It reads their pointers, which hold validation scores and no other."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from biorebench.storage.files import read_json, write_json
from biorebench.storage.runs import RunFolder
from biorebench.study.jobs import Cell, cell_of, kept
from biorebench.study.protocol import NONE
from biorebench.training.orders import WITH_VALIDATION, Pointer

Selection = dict[str, list[dict[str, Any]]]
# Just below 0, so that a setting which finished with F1 0 beats one that diverged.
_DIVERGED = -1e-9


def read_pointers(paths: Iterable[str]) -> list[Pointer]:
    """Without the places that a choice left empty."""
    return [pointer for path in paths if (pointer := read_json(Path(path)))]


def is_whole(pointer: Pointer) -> bool:
    """Whether it stands for all epochs on all training documents."""
    return not pointer["documents"] and pointer["epochs"] == pointer["trial"]["settings"]["epochs"]


def identity(pointer: Pointer) -> tuple[Cell, frozenset[Any]]:
    return cell_of(pointer["trial"]), frozenset(pointer["trial"]["settings"].items())


def ranked(pointers: list[Pointer]) -> list[list[Pointer]]:
    """The trials' runs, by their mean validation F1 over the seeds. Of equals, the first.

    Only trials with all seeds compete, and those that are the very same runs compete once.
    """
    trials: dict[object, dict[int, Pointer]] = defaultdict(dict)
    for pointer in pointers:
        trials[identity(pointer)][pointer["seed"]] = pointer
    seeds = max(map(len, trials.values()))
    distinct: dict[frozenset[str], list[Pointer]] = {}
    for runs in (list(each.values()) for each in trials.values() if len(each) == seeds):
        distinct.setdefault(frozenset(run["folder"] for run in runs), runs)
    return sorted(distinct.values(), key=_standing)


def _standing(runs: list[Pointer]) -> tuple[float, float]:
    f1 = fmean(_DIVERGED if run["validation_f1"] is None else run["validation_f1"] for run in runs)
    # Early in their schedule many runs predict nothing yet, and only their losses differ.
    return -f1, 0.0 if is_whole(runs[0]) else runs[0]["loss"] or 0.0


def choose(paths: list[str], keep: int, one_in: int | None, output: Path) -> None:
    """Writes the winners' trials and no score, so that the same choice reruns nothing."""
    trials = ranked(read_pointers(paths))
    keep = kept(len(trials), keep, one_in)
    for run in (run for runs in trials[keep:] for run in runs if not is_whole(run)):
        RunFolder(Path(run["folder"])).eliminate(run["epochs"])
    write_json(output, [runs[0]["trial"] for runs in trials[:keep]])


def selection(pointers: list[Pointer]) -> Selection:
    """Each cell's setting, and each corpus's best model without knowledge."""
    cells: dict[Cell, list[Pointer]] = defaultdict(list)
    retrained: dict[Cell, list[Pointer]] = defaultdict(list)
    plain = defaultdict(list)
    for pointer in filter(is_whole, pointers):
        cell = cell_of(pointer["trial"])
        is_retrained = WITH_VALIDATION in pointer["trial"]["settings"]
        (retrained if is_retrained else cells)[cell].append(pointer)
        if cell.augmentation == NONE and not is_retrained:
            plain[cell.corpus, cell.method].append(pointer)

    def winner(runs: list[Pointer]) -> dict[str, Any]:
        trial = ranked(runs)[0][0]["trial"]
        return {**cell_of(trial)._asdict(), "settings": trial["settings"]}

    return {
        "cells": list(map(winner, (cells | retrained).values())),
        "best_models": list(map(winner, plain.values())),
    }


def selected(pointers: list[Pointer], choices: Selection) -> list[bool]:
    """For each, whether a table shows its test score."""
    chosen = {(cell_of(each), frozenset(each["settings"].items())) for each in choices["cells"]}
    return [
        identity(pointer) in chosen and (is_whole(pointer) or bool(pointer["documents"]))
        for pointer in pointers
    ]
