"""Time and peak memory of every rule, method, augmentation and command, at two sizes.

The encoder is tiny, so the figures are of everything around it; training_speed.py and
predict_speed.py time real ones. Of a rule's jobs, the slowest and the largest are shown.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml
from commands import time_command
from tabulate import tabulate

from biorebench.study.home import HOME

# The tests' servers, and their writers of providers' files.
sys.path.append(str(HOME / "tests"))
from builders import bioc_json
from loopback import Reply, serving
from services import pubtator3_of
from synthetic_inputs import Inputs

Costs = dict[str, tuple[float, int | None]]
_HERE = Path(__file__).resolve().parent
_API = "from biorebench.prediction.model import Model; list(Model('model').predict('test.txt'))"
_CONFIG = "--configfile everything.yaml"
_RUN = f"--quiet all {_CONFIG} --config study="


@contextmanager
def _configured(folder: Path) -> Iterator[None]:
    """The training split is downloaded, and the test split is known to PubTator3."""
    config = yaml.safe_load((_HERE / "everything.yaml").read_text())
    abstracts = json.loads(bioc_json((folder / "test.txt").read_text()))["documents"]
    with (
        serving([Reply((folder / "train.txt").read_bytes())]) as (files, _),
        serving(pubtator3_of(abstracts)) as (service, _),
    ):
        config["corpora"]["own"]["files"]["train"] = {"url": f"{files}/train.txt"}
        config["knowledge"]["pubtator"] = {"url": service}
        (folder / "everything.yaml").write_text(yaml.safe_dump(config))
        yield


def _commands(folder: Path) -> Iterator[tuple[str, str]]:
    """Each is made when the ones before it have run."""
    yield "plan --quick", f"plan --quick {_RUN}knowledge"
    yield "run, four methods", f"run {_RUN}methods"
    yield "run, appending descriptions", f"run instances {_RUN}appended"
    yield "run, eight augmentations", f"run {_RUN}knowledge"
    yield "run, with nothing to do", f"run {_RUN}knowledge"
    yield "run --report", f"run --report packed.html {_RUN}knowledge"
    yield "plan", f"plan {_RUN}knowledge"
    yield "report", "report knowledge"
    yield "inspect", f"inspect own {_CONFIG}"
    yield "export", "export knowledge --cell mure"
    yield "predict", "predict model test.txt -o found.tsv"
    yield "run predictions", f"run predictions {_RUN}knowledge"
    yield "score", f"score own found.tsv {_CONFIG}"
    yield "compare", "compare own none mure --study knowledge"
    pointer = json.loads(next(folder.glob("results/jobs/**/mure/**/pointer.json")).read_text())
    gold = next(folder.glob("results/prepared/corpora/*/*/test.gold.tsv"))
    pair = gold.read_text().splitlines()[1].split("\t")[:3]
    yield "explain", f"explain {pointer['folder']} {' '.join(pair)}"
    yield "prune", "prune"


def _of_jobs(notes: Path) -> Costs:
    jobs: dict[str, list[tuple[float, int]]] = {}
    first_steps = []
    for job in map(json.loads, notes.read_text().splitlines()):
        name = f"rule {job['rule']}"
        if job["rule"] in ("train", "build_instances", "match_knowledge"):
            knowledge = job.get("augmentation", "none")
            name += f", {job['method'] if knowledge == 'none' else knowledge}"
        jobs.setdefault(name, []).append((job["seconds"], job["mb"]))
        first_steps += [job["first_step"]] if "first_step" in job else []
    costs = {name: tuple(map(max, zip(*its, strict=True))) for name, its in sorted(jobs.items())}
    return {**costs, "a training's first step, at the latest": (max(first_steps), None)}


def measure(folder: Path, scale: float) -> Costs:
    folder.mkdir(parents=True)
    Inputs(scale).write(folder)
    notes = folder / "jobs.jsonl"
    environment = {**os.environ, "PYTHONPATH": str(_HERE / "probe"), "PROBE_FILE": str(notes)}
    costs: Costs = {}
    with _configured(folder):
        for name, command in _commands(folder):
            print(f"At scale {scale:g}: biorebench {command}", file=sys.stderr)
            costs[name] = time_command(command.split(), folder, environment=environment)
    costs["Model.predict in Python"] = time_command(["-c", _API], folder, "python")
    return costs | _of_jobs(notes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scales", type=float, nargs="+", default=[1, 10])
    parser.add_argument("--folder", type=Path, help="a new one, to keep the studies in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = (options.folder or Path(name)).resolve()
        measured = [measure(folder / f"{scale:g}", scale) for scale in options.scales]
    header = [f"{unit} at {scale:g}x" for scale in options.scales for unit in ("s", "MB")]
    rows = ([step, *(each for its in measured for each in its[step])] for step in measured[0])
    print(tabulate(rows, ["Step", *header], "github", floatfmt=".1f", intfmt=","))


if __name__ == "__main__":
    main()
