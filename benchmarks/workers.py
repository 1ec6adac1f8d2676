"""One side of a benchmark, in a process of its own that keeps its model between rounds."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from typing import Any

import recipes
import torch
from cases import Case

from biorebench.instances.arrays import Instances
from biorebench.instances.ragged import Indices
from biorebench.training import hardware
from biorebench.training.loop import epoch_batches

_worker: dict[str, Any] = {}


def process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def start(side: str, case: Case, instances: Instances, warm_up_seconds: float) -> str:
    """Build one side and warm it up. Returns the attention that it uses."""
    model = recipes.encoder(case.weights)
    _worker["config"] = model.config
    _worker["step"] = getattr(recipes, side)(model, instances)
    batches = cycle(epoch_batches(len(instances), case.batch_size, seed=907, epoch=0))
    attention = "packed"
    if side == "plain":
        trial, seconds = [next(batches) for _ in range(2)], {}
        for attention in ("eager", "sdpa"):
            model.set_attn_implementation(attention)
            time_steps(trial[:1])
            seconds[attention] = time_steps(trial)
        attention = min(seconds, key=seconds.get)
        model.set_attn_implementation(attention)
    while warm_up_seconds > 0:
        warm_up_seconds -= time_steps([next(batches)])
    return attention


def time_steps(batches: list[Indices]) -> float:
    started = time.perf_counter()
    for batch in batches:
        _worker["step"](batch)
    if recipes.DEVICE.type == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - started


def needed_operations(lengths: Indices) -> float:
    """In the matrix products of training steps, with no padding and only [CLS] from the end."""
    config = _worker["config"]
    width, tokens = config.hidden_size, float(lengths.sum())
    weights = 4 * width**2 + 2 * width * config.intermediate_size
    layer = tokens * weights + 2 * width * float((lengths**2).sum())
    # Two operations a product, once forward and twice backward.
    return 6 * ((config.num_hidden_layers - 1) * layer + tokens * 2 * width**2)


def product_rate(seconds: float = 1.0) -> float:
    """Operations a second in large square products, at the precision that trains here."""
    kinds = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
    size = 8192 if recipes.DEVICE.type == "cuda" else 2048
    square = torch.randn(size, size, device=recipes.DEVICE).to(kinds[hardware.native_precision()])
    result, count = square @ square, 0
    started = time.perf_counter()
    while time.perf_counter() - started < seconds:
        torch.mm(square, square, out=result)[0, 0].item()  # waits for a GPU
        count += 1
    return count * 2 * size**3 / (time.perf_counter() - started)


def _device() -> dict[str, Any]:
    return hardware.describe(hardware.make_accelerator("auto"))


def print_device() -> None:
    # In a process of its own, so that the plain recipe inherits none of the engine's settings.
    with process() as pool:
        device = pool.submit(_device).result()
    print(
        "{name}, {threads} threads, {precision},".format(**device), f"torch {torch.__version__}\n"
    )


def print_row(row: dict[str, Any], is_first: bool) -> None:
    if is_first:
        print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
    print("|", " | ".join(map(str, row.values())), "|", flush=True)
