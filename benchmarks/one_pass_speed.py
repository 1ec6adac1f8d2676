"""How long `one-pass` trains, against `markers` in the plain recipe and in our engine.

The three take turns. `one-pass` runs a whole epoch, and `markers` a sample of its batches. Each
is scaled to its epochs: the defaults for `one-pass`, and those of studies.yaml for `markers`.

Once the study `laptop` has run, `--goals bc5cdr=F1` also says when it reaches a
validation F1, such as that of `markers`.
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import workers
from cases import MINILM, Case

from biorebench.instances.settings import InstanceSettings
from biorebench.storage.logs import reporting
from biorebench.storage.runs import RunFolder
from biorebench.study.config import load_config
from biorebench.study.jobs import Job
from biorebench.study.plan import Plan
from biorebench.study.selection import read_pointers
from biorebench.training.loop import epoch_batches
from biorebench.training.orders import settings_of

# Each side's recipe, and the study that has its settings.
SIDES = {
    "plain markers": ("plain", "markers"),
    "our markers": ("ours", "markers"),
    "one-pass": ("ours", "laptop"),
}


def _jobs(plan: Plan, study: str, corpus: str) -> list[Job]:
    return [job for job in plan.jobs(study) if job.point.cell.corpus == corpus]


def training_seconds(
    plan: Plan, corpus: str, rounds: int, steps: int, warm_up: float
) -> dict[str, float]:
    with ExitStack() as stack:
        sides = {}
        for name, (recipe, study) in SIDES.items():
            trial = _jobs(plan, study, corpus)[0].point.changes
            settings, size = trial["settings"], trial["settings"]["batch_size"]
            case = Case(
                MINILM, corpus, size, trial["method"], settings_of(InstanceSettings, settings)
            )
            instances, pool = case.instances(), stack.enter_context(workers.process())
            pool.submit(workers.start, recipe, case, instances, warm_up).result()
            epoch = list(epoch_batches(len(instances), size, seed=907, epoch=1))
            timed = epoch if instances.passages else epoch[: rounds * steps]
            share = instances.lengths[np.concatenate(timed)].sum() / len(instances.tokens)
            sides[name] = pool, timed, settings["epochs"] / share
        seconds = dict.fromkeys(sides, 0.0)
        for turn in range(rounds):
            for name, (pool, timed, scale) in sides.items():
                seconds[name] += (
                    scale * pool.submit(workers.time_steps, timed[turn::rounds]).result()
                )
    return seconds


def share_to_reach(plan: Plan, corpus: str, goal: float) -> float:
    """Of its epochs, for the slowest seed of `one-pass`. Infinite if one never gets there."""
    pointers = read_pointers(job.pointer for job in _jobs(plan, "laptop", corpus))
    curves = (RunFolder(Path(pointer["folder"])).read()["curve"] for pointer in pointers)
    reached = ([epoch["validation_f1"] >= goal for epoch in curve] for curve in curves)
    return max((1 + each.index(True)) / len(each) if any(each) else np.inf for each in reached)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", default=["bc5cdr", "chemprot", "ddi"])
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--steps", type=int, default=3, help="of `markers`, in each round")
    parser.add_argument("--warm-up", type=float, default=8, help="untimed seconds for each side")
    parser.add_argument("--goals", nargs="+", default=[], metavar="CORPUS=F1")
    options = parser.parse_args()
    goals = {corpus: float(f1) for corpus, f1 in (each.split("=") for each in options.goals)}
    plan = Plan(load_config({}, [Path(__file__).with_name("studies.yaml")]))
    workers.print_device()
    for index, corpus in enumerate(options.corpora):
        seconds = training_seconds(plan, corpus, options.rounds, options.steps, options.warm_up)
        plain, markers, one_pass = seconds.values()
        row = {"corpus": corpus, **{f"{name}, s": f"{each:.0f}" for name, each in seconds.items()}}
        row |= {
            "of our markers": f"{one_pass / markers:.2f}",
            "of plain": f"1/{plain / one_pass:.0f}",
        }
        row["to the goal"] = ""
        if corpus in goals:
            needed = one_pass * share_to_reach(plan, corpus, goals[corpus])
            row["to the goal"] = f"{needed:.0f} s, 1/{plain / needed:.0f} of plain"
        workers.print_row(row, index == 0)


if __name__ == "__main__":
    with reporting():
        main()
