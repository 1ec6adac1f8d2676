"""Trains with the plain recipe and with our engine, side by side, on the same batches.

Each side has a process of its own, for a true peak memory. They take turns in short rounds, so
that a machine whose speed drifts slows both alike.
"""

import argparse
from itertools import cycle
from typing import Any

import numpy as np
import recipes
import workers
from cases import CASES, Case

from biorebench.storage.logs import reporting
from biorebench.training import hardware
from biorebench.training.loop import epoch_batches

SIDES = ("plain", "ours")


def measure(case: Case, rounds: int, steps: int, warm_up_seconds: float) -> dict[str, Any]:
    instances = case.instances()
    batches = cycle(epoch_batches(len(instances), case.batch_size, seed=907, epoch=1))
    schedule = [[next(batches) for _ in range(steps)] for _ in range(rounds)]
    timed = np.concatenate([batch for one_round in schedule for batch in one_round])
    with workers.process() as plain, workers.process() as ours, workers.process() as bare:
        pools = (plain, ours)
        attention, _ = (
            pool.submit(workers.start, side, case, instances, warm_up_seconds).result()
            for side, pool in zip(SIDES, pools, strict=True)
        )
        turns, rates = [], []
        for one in schedule:
            turns.append([pool.submit(workers.time_steps, one).result() for pool in pools])
            rates.append(bare.submit(workers.product_rate).result())
        operations = ours.submit(workers.needed_operations, instances.lengths[timed]).result()
        memory = [pool.submit(hardware.peak_memory_mb, recipes.DEVICE).result() for pool in pools]
    seconds, rate = np.array(turns), np.median(rates)
    ratios, totals = seconds[:, 0] / seconds[:, 1], seconds.sum(axis=0)
    return {
        "tokens an instance": f"{instances.lengths[timed].mean():.0f}",
        "plain, instances/s": f"{len(timed) / totals[0]:.1f} ({attention})",
        "ours, instances/s": f"{len(timed) / totals[1]:.1f}",
        "ratio": f"{totals[0] / totals[1]:.2f}",
        "ratio by round": f"{ratios.min():.1f} to {ratios.max():.1f}",
        "products, GFLOP/s": f"{rate / 1e9:.0f}",
        "ours, of that rate": f"{operations / totals[1] / rate:.0%}",
        "plain, peak MB": memory[0],
        "ours, peak MB": memory[1],
    }


def main() -> None:
    on_gpu = recipes.DEVICE.type == "cuda"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cases",
        nargs="+",
        choices=CASES,
        default=[name for name, case in CASES.items() if (case.corpus is None) == on_gpu],
        help="default: the synthetic case on a GPU, the real ones on a CPU",
    )
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--steps", type=int, default=50 if on_gpu else 4, help="in each round")
    parser.add_argument("--warm-up", type=float, default=20, help="untimed seconds for each side")
    options = parser.parse_args()

    workers.print_device()
    for index, name in enumerate(options.cases):
        row = {"case": name, **measure(CASES[name], options.rounds, options.steps, options.warm_up)}
        workers.print_row(row, index == 0)


if __name__ == "__main__":
    with reporting():
        main()
