"""Projects the hours of Sänger & Leser's study on this device, as they ran it and as we do.

`biorebench plan` times bert-base, which stands in for each of their models. Their hours are those
of every grid point, also where two are the same run, at the plain recipe's rate.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from biorebench.study.config import load_config
from biorebench.study.forecast import Forecast
from biorebench.study.jobs import Job
from biorebench.study.plan import Plan
from biorebench.study.protocol import AUGMENTATION_STAGES
from biorebench.training.orders import Trial

_CONFIG = Path(__file__).resolve().with_name("paper_cost.yaml")
_WAYS = {
    "grid": "ours, the full grid",
    "halving": "ours, with halving",
    "one-pass": "`one-pass` and no grid",
}


class _EveryPoint(Forecast):
    def key_of(self, job: Job, trial: Trial) -> str:
        return job.folder


def _projected(study: str, kind: type[Forecast] = Forecast) -> tuple[int, float, float]:
    """Trainings, billions of tokens and hours, for as many models as the paper has at a stage."""
    config = load_config({"study": study}, [_CONFIG])
    paper, trainings, tokens, seconds = config.studies["paper"], 0, 0.0, 0.0
    for name, stage in kind(Plan(config)).stages.items():
        models = len(paper.augment if name in AUGMENTATION_STAGES else paper.models)
        trainings += models * stage.trainings
        tokens, seconds = tokens + models * stage.cost[0], seconds + models * stage.cost[1]
    return trainings, tokens / 1e9, seconds / 3600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratio", type=float, help="of training_speed.py, for bert-base here")
    parser.add_argument("--folder", type=Path, help="to keep the instances and timings in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(options.folder or folder)
        for study in _WAYS:
            plan = [Path(sys.executable).with_name("biorebench"), "plan", "--configfile", _CONFIG]
            subprocess.run([*plan, "--config", f"study={study}"], stdout=sys.stderr, check=True)
        trainings, tokens, hours = _projected("grid", _EveryPoint)
        rows = {"the authors'": (trainings, tokens, theirs := hours * options.ratio)}
        rows |= {way: _projected(study) for study, way in _WAYS.items()}
    table = ([way, *its, f"1/{theirs / its[2]:.1f}"] for way, its in rows.items())
    header = ["Way", "Trainings", "Billion tokens", "Hours", "Share"]
    print(tabulate(table, header, "github", floatfmt=("", "", ".1f", ",.0f"), intfmt=","))


if __name__ == "__main__":
    main()
