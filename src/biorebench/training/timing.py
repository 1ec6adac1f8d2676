"""A short training on the real device, from which `biorebench plan` works out hours."""

import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from biorebench.instances.arrays import Instances
from biorebench.instances.ragged import Indices
from biorebench.storage.files import read_json, write_json
from biorebench.training import hardware
from biorebench.training.assembly import build_engine, explaining_memory, read_splits
from biorebench.training.engine import Engine
from biorebench.training.loop import epoch_batches
from biorebench.training.outcome import Epoch, Outcome
from biorebench.training.request import Request
from biorebench.training.resuming import save_state

_WARMUP_SECONDS, _TIMED_SECONDS = 3.0, 9.0


def _step_tokens(request: Request) -> float:
    train = read_json(request.instances.summary)["train"]
    size = min(request.settings.batch_size, train["instances"])
    return float(size * train["tokens"] / train["instances"])


def _time_steps(
    engine: Engine, instances: Instances, batches: Iterator[Indices], seconds: float
) -> dict[str, float]:
    started, tokens, steps = time.perf_counter(), 0, 0
    while time.perf_counter() - started < seconds:
        batch = next(batches)
        loss = engine.step(instances, batch)
        tokens, steps = tokens + int(instances.lengths[batch].sum()), steps + 1
    loss.item()  # waits for a GPU
    return {"tokens": tokens / steps, "seconds": (time.perf_counter() - started) / steps}


def _time_training(engine: Engine, request: Request) -> dict[str, float]:
    instances, size = read_splits(request, [])["train"], request.settings.batch_size
    batches = (each for epoch in count() for each in epoch_batches(len(instances), size, 0, epoch))
    first = _time_steps(engine, instances, batches, _WARMUP_SECONDS)
    if first["seconds"] > _TIMED_SECONDS:  # so long a step hides the cost of being the first
        return first
    return _time_steps(engine, instances, batches, _TIMED_SECONDS)


def _time_prediction(engine: Engine, validation: Instances, step: dict[str, float]) -> float:
    """On as many tokens as a timing trains on, so that it is short on a slow device too."""
    order = np.random.default_rng(0).permutation(len(validation))
    tokens = _TIMED_SECONDS * step["tokens"] / step["seconds"]
    sample = validation.take(
        order[: 1 + np.searchsorted(validation.lengths[order].cumsum(), tokens)]
    )
    engine.predict(sample)
    started = time.perf_counter()
    engine.predict(sample)
    return (time.perf_counter() - started) / len(sample.tokens)


def _time_saving(engine: Engine, folder: Path) -> float:
    outcome = Outcome(curve=[Epoch(1, 0, 0, 0, 0)])
    outcome.probabilities["validation"] = np.zeros(1, np.float32)
    with tempfile.TemporaryDirectory(dir=folder) as state:
        started = time.perf_counter()
        save_state(Path(state), engine, outcome)
        return time.perf_counter() - started


def time_training(requests: list[Request], threads: int, started: float, output: Path) -> None:
    """Times the requests with the fewest and the most tokens a step. All have the same model."""
    by_size = sorted(requests, key=_step_tokens)
    extremes = {_step_tokens(each): each for each in (by_size[0], by_size[-1])}
    splits = read_splits(by_size[0], [])
    with explaining_memory(by_size[0]):
        engine = build_engine(by_size[0], [], len(splits["train"]), threads)
        start_seconds = time.time() - started
        steps = [_time_training(engine, request) for request in extremes.values()]
        timing = {
            "device": hardware.describe(engine.accelerator),
            "start_seconds": start_seconds,
            "steps": steps,
            "seconds_a_predicted_token": _time_prediction(engine, splits["validation"], steps[-1]),
            "save_seconds": _time_saving(engine, output.parent),
        }
    write_json(output, timing)
