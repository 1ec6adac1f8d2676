"""What each job asks the scheduler for. None of it decides a result."""

import math
import platform
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from biorebench.instances.methods import METHODS
from biorebench.prediction.folder import ModelFolder
from biorebench.storage.files import read_json
from biorebench.storage.runs import RUN_STORE, RunFolder
from biorebench.study.jobs import Job
from biorebench.study.schema import Config
from biorebench.study.work import STATE_BYTES_A_PARAMETER, work_of
from biorebench.training.gpus import visible_gpus
from biorebench.training.orders import Order, Trial
from biorebench.training.request import Request

# These only size a request, so they are far on the slow side. `plan` measures instead.
_FLOPS = {"gpu": 1.5e13, "cpu thread": 2e10}
_SECONDS_A_STEP_AND_LAYER = 0.006
_SAVED_BYTES_A_SECOND = 1e8
_TOKENS_A_DOCUMENT = {True: 500, False: 10_000}  # of an abstract, with `one-pass` and without
_SECONDS_A_DOCUMENT, _BYTES_A_DOCUMENT = 0.02, 30_000
_START_MINUTES = 10
_PROCESS_MB, _WAITING_MB = 5000, 1000
_CLUSTER_THREADS = {"gpu": 2, "cpu": 8}


@dataclass(frozen=True)
class Needs:
    mem_mb: float
    runtime: float  # in minutes
    trains: bool = False


class Requests:
    def __init__(self, config: Config) -> None:
        self._cluster = config.cluster
        self._threads = config.threads or config.studies[config.study].threads
        self._gpus = cache(visible_gpus)
        # Snakemake asks for a job's resources one by one, and must get them of one moment.
        self._training = lru_cache(maxsize=1)(self._training_needs)

    def threads(self, cores: int, on_cluster: bool) -> int:
        """On a workstation, one training runs for each GPU, or else one in all."""
        if on_cluster:
            return self._threads or _CLUSTER_THREADS["gpu" if self._cluster.gpu else "cpu"]
        # With GPUs, as few as keep it at that, which leaves cores for preparing.
        return self._threads or min(cores, cores // (len(self._gpus()) + 1) + 1)

    def request(self, needs: Needs, attempt: int) -> dict[str, int | str | None]:
        """Snakemake is not told why a job failed, so every retry asks for more of both."""
        cluster = self._cluster
        gpu = needs.trains and cluster.gpu
        return {
            "mem_mb": math.ceil(needs.mem_mb * (1 + attempt) / 2),
            "runtime": min(math.ceil(needs.runtime * attempt), cluster.max_runtime),
            "gpu": int(gpu),
            "gpu_model": cluster.gpu_type if gpu else None,
            "constraint": cluster.gpu_constraint if gpu else None,
            "slurm_account": cluster.account,
            "slurm_partition": (gpu and cluster.gpu_partition) or cluster.partition,
        }

    def training(self, job: Job, attempt: int, threads: int) -> Needs:
        """A job whose run is stored, or is being trained by another, needs no GPU."""
        try:
            return self._training(job, attempt, threads)
        except FileNotFoundError:  # asked before its inputs are made; it is asked again then
            return Needs(_PROCESS_MB, self._cluster.max_runtime, trains=True)

    def timing(self, trial: Trial, threads: int) -> Needs:
        with suppress(FileNotFoundError):
            needs = self._sized(Order(trial).request(trial), None, threads)
            return replace(needs, runtime=_START_MINUTES)
        return Needs(_PROCESS_MB, _START_MINUTES, trains=True)

    def prediction(self, job: dict[str, Any]) -> Needs:
        """For one shard."""
        folder = ModelFolder(Path(job["model"]))
        parameters = read_json(folder.encoder)["parameters"]
        tokens = _TOKENS_A_DOCUMENT[METHODS[folder.read().method].is_one_pass]
        flops = self._flops(self.threads(0, on_cluster=True))
        seconds = job["shard_size"] * (_SECONDS_A_DOCUMENT + 2 * parameters * tokens / flops)
        held = 12 * parameters + _BYTES_A_DOCUMENT * job["shard_size"]
        return Needs(_PROCESS_MB + held / 1e6, _START_MINUTES + seconds / 60, trains=True)

    def _flops(self, threads: int) -> float:
        return _FLOPS["gpu"] if self._cluster.gpu else _FLOPS["cpu thread"] * threads

    def device(self, threads: int, on_cluster: bool) -> list[object]:
        """What a timing holds for."""
        cluster = self._cluster
        there = cluster.model_dump(exclude={"account", "max_runtime"}).values()
        return [threads, *(there if on_cluster else [platform.node(), *sorted(self._gpus())])]

    def _training_needs(self, job: Job, _attempt: int, threads: int) -> Needs:
        if trial := job.order.trial():
            request = job.order.request(trial)
            run = RunFolder(RUN_STORE / request.key)
            if not run.has_reached(request.last_epoch):
                needs = self._sized(request, job.documents, threads)
                return Needs(_WAITING_MB, needs.runtime) if run.is_live() else needs
        return Needs(_WAITING_MB, _START_MINUTES)

    def _sized(self, request: Request, documents: int | None, threads: int) -> Needs:
        model, summary = read_json(request.model_record), read_json(request.instances.summary)
        encoders = filter(None, (branch.encoder_record for branch in request.branches))
        parameters = model["parameters"] + sum(read_json(each)["parameters"] for each in encoders)
        work = work_of(summary, request.preparation_settings, documents)
        flops = self._flops(threads)
        state = STATE_BYTES_A_PARAMETER * parameters
        predicting = 2 * parameters / flops  # seconds a token; training takes three times that
        epoch = (
            predicting * (3 * work.train_tokens + work.validation_tokens)
            + work.steps * model["layers"] * _SECONDS_A_STEP_AND_LAYER
            + state / _SAVED_BYTES_A_SECOND
        )
        seconds = request.last_epoch * epoch + predicting * work.test_tokens
        files = [*request.instances.files(), *(branch.features for branch in request.branches)]
        # The state passes through the host's memory. Without a GPU, it lives there too.
        held = state * (1.5 if self._cluster.gpu else 4)
        held += 8 * sum(file.stat().st_size for file in files)
        return Needs(_PROCESS_MB + held / 1e6, _START_MINUTES + seconds / 60, trains=True)
