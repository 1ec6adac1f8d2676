"""What is left of a study: its trainings, and their tokens, hours and disk."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from biorebench.corpus.folder import CorpusFolder, read_task
from biorebench.instances.folder import InstanceFolder
from biorebench.storage.files import read_json
from biorebench.storage.runs import RUN_STORE, RunFolder
from biorebench.study.jobs import Cell, Job, Point, cell_of
from biorebench.study.plan import Plan
from biorebench.study.protocol import STAGES
from biorebench.study.work import STATE_BYTES_A_PARAMETER, work_of
from biorebench.training.orders import Trial
from biorebench.training.request import epochs_at

# In a run's files: a candidate's ids, with its share of the predictions, and each of its scores.
_CANDIDATE_BYTES, _SCORE_BYTES = 45, 12
# Tokens, seconds, kept bytes and bytes of state. Not a number where a measurement is missing.
Cost = np.ndarray[Any, np.dtype[np.float64]]


@dataclass
class Stage:
    trainings: int = 0
    stored: int = 0
    undecided: int = 0  # those whose settings wait for a selection
    cost: Cost = field(default_factory=lambda: np.zeros(4))

    def add(self, cost: Cost) -> None:
        self.cost = np.append(self.cost[:3] + cost[:3], np.maximum(self.cost[3], cost[3]))


def _if_there(path: Path) -> Any:
    return read_json(path) if path.exists() else None


class Forecast:
    def __init__(self, plan: Plan) -> None:
        study = plan.config.study
        self._read: Callable[[Path], Any] = cache(_if_there)
        self._mean: Callable[[Point, float, float, int | None], Cost] = cache(self._mean_cost)
        self._labels: Callable[[str], int] = cache(
            lambda folder: len(read_task(CorpusFolder(Path(folder)).task).labels)
        )
        self._timed = plan.timed(study)
        self._reached: dict[str, int] = {}  # each run's epochs, once the jobs so far are done
        self.stages = {name: Stage() for name in STAGES}
        for job in plan.jobs(study):
            self._count(job, self.stages[job.stage])
        timings = filter(None, (self._read(Path(each.path)) for each in self._timed.values()))
        self.devices = list({repr(each["device"]): each["device"] for each in timings}.values())

    def key_of(self, job: Job, trial: Trial) -> str:
        """Jobs with one key are one training."""
        try:
            return job.order.request(trial).key
        except FileNotFoundError:  # what has not been prepared has not been trained here
            return job.folder

    def _count(self, job: Job, stage: Stage) -> None:
        order = job.order
        if order.choice and not Path(order.choice).exists():
            stage.trainings += not job.paused_at
            stage.undecided += not job.paused_at
            stage.add(self._mean(job.point, job.paused_at, job.share, job.documents))
            return
        if (trial := order.trial()) is None:
            return
        epochs = trial["settings"]["epochs"]
        last, done = epochs_at(job.share, epochs), 0
        key = self.key_of(job, trial)
        run = RunFolder(RUN_STORE / key)
        if run.has_reached(last):
            done = epochs if run.record.exists() else last
        elif run.paused.exists() and run.state.exists():
            done = len(run.read()["curve"])
        if key not in self._reached:
            stage.trainings += 1
            stage.stored += done >= last
        done = max(done, self._reached.get(key, 0))
        self._reached[key] = max(done, last)
        if done < last:
            stage.add(self._cost(trial, done, last, job.documents))

    def _mean_cost(self, point: Point, since: float, until: float, documents: int | None) -> Cost:
        costs = []
        for trial in point.possible:
            epochs = trial["settings"]["epochs"]
            done = epochs_at(since, epochs) if since else 0
            costs.append(self._cost(trial, done, epochs_at(until, epochs), documents))
        mean: Cost = np.mean(costs, axis=0)
        return mean

    def _summary(self, trial: Trial, cell: Cell) -> dict[str, Any] | None:
        """Instances that wait for a choice and for descriptions are taken to fill their limit."""
        summary: dict[str, Any] | None = self._read(
            InstanceFolder(Path(trial["instances"])).summary
        )
        other = self._timed[cell].trials[0]["instances"]
        if summary or not (alike := self._read(InstanceFolder(Path(other)).summary)):
            return summary
        limit = trial["settings"]["max_length"]
        return {
            split: {**alike[split], "tokens": limit * alike[split]["instances"]}
            for split in ("train", "validation", "test")
        }

    def _cost(self, trial: Trial, done: int, last: int, documents: int | None) -> Cost:
        cell, settings = cell_of(trial)._replace(augmentation=""), trial["settings"]
        if (summary := self._summary(trial, cell)) is None:
            return np.full(4, np.nan)
        work, epochs = work_of(summary, settings, documents), last - done
        ends, seconds = last == settings["epochs"], np.nan
        if timing := self._read(Path(self._timed[cell].path)):
            step = _step_seconds(timing["steps"], work.train_tokens / work.steps)
            predicted = epochs * work.validation_tokens + ends * work.test_tokens
            seconds = (
                timing["start_seconds"]
                + epochs * work.steps * step
                + predicted * timing["seconds_a_predicted_token"]
                + (epochs - ends) * timing["save_seconds"]
            )
        candidates = summary["validation"]["questions"] + summary["test"]["questions"]
        kept = candidates * (_CANDIDATE_BYTES + _SCORE_BYTES * self._labels(trial["corpus_folder"]))
        state = STATE_BYTES_A_PARAMETER * self._read(Path(trial["model_record"]))["parameters"]
        return np.array([epochs * work.train_tokens, seconds, ends * kept, state])


def _step_seconds(timed: list[dict[str, float]], tokens: float) -> float:
    """On the line between the two timed steps, and in proportion past the larger."""
    small, large = (extreme(timed, key=lambda step: step["tokens"]) for extreme in (min, max))
    if tokens >= large["tokens"]:
        return large["seconds"] * tokens / large["tokens"]
    if tokens <= small["tokens"]:
        return small["seconds"]
    share = (tokens - small["tokens"]) / (large["tokens"] - small["tokens"])
    return small["seconds"] + share * (large["seconds"] - small["seconds"])
