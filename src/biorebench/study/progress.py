"""How far a study has come, and which of its cells may be scored on test already."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from biorebench.storage.files import read_json
from biorebench.storage.logs import errors_in, logs_since
from biorebench.study.jobs import Cell
from biorebench.study.layout import LOGS, POINTER, RESULTS
from biorebench.study.protocol import NONE, RETRAINING, SIZES
from biorebench.study.record import Record, study_of
from biorebench.study.selection import Selection, selection
from biorebench.training.orders import Pointer


@dataclass(frozen=True)
class _Job:
    stage: str
    cell: Cell
    folder: Path
    is_done: bool
    pointer: Pointer | None  # None also for a place that a choice left empty


def _read_job(stage: str, cell: list[str], folder: str) -> _Job:
    with suppress(FileNotFoundError):
        return _Job(stage, Cell(*cell), Path(folder), True, read_json(Path(folder, POINTER)))
    return _Job(stage, Cell(*cell), Path(folder), False, None)


def _pointers(jobs: list[_Job]) -> list[Pointer]:
    return [job.pointer for job in jobs if job.pointer]


class Progress:
    def __init__(self, record: Record) -> None:
        self._retrains = study_of(record)["retrain"]
        self.jobs = [_read_job(**job) for job in record["jobs"]]
        self.pointers = _pointers(self.jobs)
        self.missing = [job for job in self.jobs if not job.is_done]
        self._by_cell: dict[Cell, list[_Job]] = defaultdict(list)
        for job in self.jobs:
            if job.stage != SIZES:
                self._by_cell[job.cell].append(job)

    def pending(self, cell: Cell) -> str:
        """Empty once all of its own jobs are done."""
        jobs = self._by_cell.get(cell, [])
        done = sum(job.is_done for job in jobs)
        return f"{done} of {len(jobs)} jobs done" if done < len(jobs) else ""

    def model_of(self, cell: Cell) -> str | None:
        """The one that its runs have, which for the best model only they can tell."""
        runs = _pointers(self._by_cell.get(cell, []))
        return runs[0]["trial"]["model"] if runs else None

    def choices(self) -> Selection:
        """Those that later runs cannot change, so that no test score is seen of a loser."""
        settled = [job for jobs in self._by_cell.values() if self._is_settled(jobs) for job in jobs]
        plain = [
            job
            for job in self.jobs
            if job.cell.augmentation == NONE and job.stage not in (RETRAINING, SIZES)
        ]
        racing = {(job.cell.corpus, job.cell.method) for job in plain if not job.is_done}
        ended = [job for job in plain if (job.cell.corpus, job.cell.method) not in racing]
        return {
            "cells": selection(_pointers(settled))["cells"],
            "best_models": selection(_pointers(ended))["best_models"],
        }

    def _is_settled(self, jobs: list[_Job]) -> bool:
        if self._retrains:
            return any(job.is_done for job in jobs if job.stage == RETRAINING)
        has_one_setting = len({job.folder.parent for job in jobs}) == 1
        return has_one_setting or all(job.is_done for job in jobs)

    def failures(self, started: float) -> list[str]:
        """The messages of the jobs that the missing results may wait for."""
        if not self.missing:
            return []
        logs = [
            *(
                log
                for folder in ("download", "prepared")
                for log in logs_since(LOGS / folder, started)
            ),
            *(LOGS / job.folder.relative_to(RESULTS) / "train.log" for job in self.missing),
        ]
        return errors_in(filter(Path.exists, logs))
