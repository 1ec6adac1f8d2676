"""`biorebench plan`: what a study would cost, before a training starts."""

import math
import subprocess
import sys
from collections import Counter
from typing import Any

from biorebench.cli.run import snakemake_command
from biorebench.cli.studies import config_values
from biorebench.errors import UserError
from biorebench.report.terminal import print_json, print_table
from biorebench.study.config import load_config
from biorebench.study.forecast import Forecast, Stage
from biorebench.study.plan import Plan

_UNITS = {"tokens": 1, "hours": 3600, "disk_mb": 1e6, "state_mb": 1e6}


def plan(arguments: list[str], quick: bool, json: bool) -> None:
    command, options = snakemake_command(
        ["timings", "--quiet", "rules", "host", "--keep-going", *arguments]
    )
    planned = Plan(load_config(config_values(options.config), options.configfile))
    failed = not quick and subprocess.run(command, stdout=sys.stderr, check=False).returncode
    forecast, total = Forecast(planned), Stage()
    stages = {name: stage for name, stage in forecast.stages.items() if stage.trainings}
    for stage in stages.values():
        total.add(stage.cost)
        total.trainings += stage.trainings
        total.stored += stage.stored
        total.undecided += stage.undecided
    paused = Counter(
        job.point.cell
        for job in planned.jobs(planned.config.study)
        if job.share < 1 and not job.paused_at
    )
    summary = {
        **_row(total),
        "stages": {name: _row(stage) for name, stage in stages.items()},
        "paused_runs": max(paused.values(), default=0),
        "devices": forecast.devices,
    }
    (print_json if json else _print)(summary)
    if failed:
        raise UserError("Some jobs above failed, so the plan may have gaps.")


def _row(stage: Stage) -> dict[str, Any]:
    costs = {
        name: None if math.isnan(value) else float(value / unit)
        for (name, unit), value in zip(_UNITS.items(), stage.cost, strict=True)
    }
    counts = {"trainings": stage.trainings, "stored": stage.stored, "undecided": stage.undecided}
    return counts | costs


def _print(summary: dict[str, Any]) -> None:
    formats = dict.fromkeys(("trainings", "stored", "undecided", "tokens"), ",.0f")
    formats |= {"hours": ",.2f", "disk_mb": ",.1f"}
    print_table(
        ["stage", *formats],
        (
            [
                name,
                *("?" if row[key] is None else format(row[key], formats[key]) for key in formats),
            ]
            for name, row in {**summary["stages"], "total": summary}.items()
        ),
        as_text=True,
    )
    print("\nTokens, hours and disk are what is left to do. Hours are summed over jobs.")
    for device in summary["devices"]:
        print("Timed on {name} in {precision}; threads: {threads}.".format(**device))
    if summary["hours"] is None:
        print(
            "?: not measured. `biorebench plan` without --quick prepares and times what it needs."
        )
    if summary["undecided"]:
        print("An undecided training waits for a selection, and counts as its candidates' mean.")
    if state := summary["state_mb"]:
        print(f"Until it ends, a training also holds up to {state:,.0f} MB of state on disk.")
        if paused := summary["paused_runs"]:
            gigabytes = paused * state / 1000
            print(
                f"Halving pauses up to {paused} in each cell under way: {gigabytes:,.1f} GB a cell."
            )
