"""Every job of a config, found by the path that a rule has matched."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from biorebench.errors import UserError
from biorebench.instances.folder import InstanceFolder
from biorebench.sources.locate import Download
from biorebench.storage.files import TABLE
from biorebench.study import layout
from biorebench.study.cells import Cells
from biorebench.study.jobs import Cell, Choice, InstanceJob, Job, Timing
from biorebench.study.layout import MODEL_RECORD, RESULTS, edition_of
from biorebench.study.materials import Materials, Step
from biorebench.study.overview import cell_marks, graph_overview, knowledge_overview
from biorebench.study.protocol import Protocol
from biorebench.study.schema import Config
from biorebench.training.orders import Trial

Key = TypeVar("Key")
Found = TypeVar("Found")


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._materials = Materials(config)
        self._cells = Cells(self._materials)
        self.corpus, self.model = self._materials.corpus, self._materials.model
        self.protocol: Callable[[str], Protocol] = cache(self._protocol)
        self.record: Callable[[str], dict[str, Any]] = cache(self._record)
        self.record_path: Callable[[str], Path] = cache(self._record_path)
        self.timed: Callable[[str], dict[Cell, Timing]] = cache(self._timed)
        self._jobs: dict[str, Job] = {}
        self._choices: dict[str, Choice] = {}
        self.place: dict[str, int] = {}  # each job folder's, in its study's order
        self.protocol(config.study)  # so that a missing file is an error before any job starts
        # Taken now, before a look-up can add those of other studies.
        self.online = self._online()

    def jobs(self, study: str) -> list[Job]:
        return self.protocol(study).jobs

    def job_at(self, wildcards: Any) -> Job:
        return self._look_up(self._jobs, _matched(layout.JOB, wildcards))

    def choice_at(self, wildcards: Any) -> Choice:
        return self._look_up(self._choices, _matched(layout.CHOICE, wildcards))

    def instances_at(self, wildcards: Any) -> InstanceJob:
        return self._look_up(self._cells.instances, Path(_matched(layout.INSTANCES, wildcards)))

    def step_at(self, template: str, wildcards: Any) -> Step:
        return self._look_up(self._materials.steps, Path(_matched(template, wildcards)))

    def download_at(self, path: Path) -> Download:
        return self._look_up(self._materials.downloads, path)

    def first_instances(self, study: str) -> list[Path]:
        """Those that wait for no choice."""
        points = (job.point for job in self.jobs(study) if job.point.choice is None)
        folders = dict.fromkeys(point.changes["instances"] for point in points)
        return [InstanceFolder(Path(folder)).summary for folder in folders]

    def _timed(self, study: str) -> dict[Cell, Timing]:
        """For each corpus, model and method. Without branches, which wait for their tables."""
        groups: dict[Cell, dict[tuple[str, int], Trial]] = defaultdict(dict)
        for job in self.jobs(study):
            if job.point.choice is None:
                trial = {**job.point.changes, "branches": [], "accounts": []}
                step = (trial["instances"], trial["settings"]["batch_size"])
                groups[job.point.cell._replace(augmentation="")].setdefault(step, trial)
        return {
            cell: Timing(
                _matched(layout.TIMING, {**cell._asdict(), "edition": edition_of(list(trials))}),
                list(trials.values()),
            )
            for cell, trials in groups.items()
        }

    def _online(self) -> list[Path]:
        """The outputs of all jobs that may use the network."""
        asking = [RESULTS / each.partition("{")[0] for each in (layout.LINKS, layout.SOURCE)]
        study = self.config.studies[self.config.study]
        parts = [part for name in study.augmentations for part in self.config.parts_of(name)]
        encoders = {part.entry.encoder for part in parts if part.entry.encoder}
        models = [name for name in sorted(encoders) if self.config.models[name].weights]
        return [
            *self._materials.downloads,
            *(each.folder.summary for each in map(self.corpus, study.corpora) if each.tagger_url),
            *(folder / TABLE for folder in self._materials.steps if folder.parents[1] in asking),
            *(self.model(name).folder / MODEL_RECORD for name in (*study.models, *models)),
        ]

    def _protocol(self, name: str) -> Protocol:
        protocol = Protocol(self.config.studies[name], self._cells, self._materials)
        for place, job in enumerate(protocol.jobs):
            self._jobs.setdefault(job.folder, job)
            self.place.setdefault(job.folder, place)
        self._choices.update({choice.path: choice for choice in protocol.choices})
        return protocol

    def _record(self, study: str) -> dict[str, Any]:
        """With the pointers that it names, it is all that the study's report and export need."""
        config, protocol, entry = self.config, self.protocol(study), self.config.studies[study]
        parts = [part for job in protocol.jobs for part in job.point.knowledge]
        used = {
            "knowledge": {name for part in parts for name in part.matched.sources},
            "graphs": {part.graph.name for part in parts if part.graph},
        }
        return {
            "config": config.part_for(study, used),
            "corpora": {name: str(self.corpus(name).folder.path) for name in entry.corpora},
            "models": {name: str(self.model(name).folder) for name in entry.models},
            "cells": cell_marks(config, protocol, entry.ablations),
            "knowledge": knowledge_overview(config, protocol),
            "graphs": graph_overview(config, protocol),
            "steps": {
                folder.as_posix(): self._materials.steps[folder].arguments
                for part in parts
                for folder in (part.links.folder, part.matched.folder)
            },
            "jobs": [
                {"stage": job.stage, "cell": job.point.cell, "folder": job.folder}
                for job in protocol.jobs
            ],
        }

    def _record_path(self, study: str) -> Path:
        return RESULTS / study / layout.STUDY_RECORD.format(edition=edition_of(self.record(study)))

    def _look_up(self, known: dict[Key, Found], path: Key) -> Found:
        if path not in known:
            # The target belongs to a study other than the chosen one.
            for study in self.config.studies:
                with suppress(UserError):
                    self.protocol(study)
        if path not in known:
            raise UserError(f"{path} belongs to no study of this config.")
        return known[path]


def _matched(template: str, wildcards: Any) -> str:
    return f"{RESULTS}/{template.format(**dict(wildcards.items()))}"
