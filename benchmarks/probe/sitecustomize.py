"""On PYTHONPATH, it makes each job of the workflow note its time and memory. Linux only."""

import atexit
import json
import logging
import os
import re
import sys
import time
from pathlib import Path

_STARTED = time.perf_counter()
_moments = {}


def _watch(record: logging.LogRecord) -> bool:
    if record.getMessage().startswith("Training "):  # the last line before the first step
        _moments["first_step"] = time.perf_counter() - _STARTED
    return True


@atexit.register
def _note() -> None:
    if job := getattr(sys.modules["__main__"], "snakemake", None):
        # getrusage would count the memory of the Snakemake that started this process.
        peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
        costs = {"seconds": time.perf_counter() - _STARTED, "mb": int(peak) >> 10, **_moments}
        with Path(os.environ["PROBE_FILE"]).open("a") as stream:
            print(
                json.dumps({"rule": job.rule, **dict(job.wildcards.items()), **costs}), file=stream
            )


logging.getLogger("biorebench").addFilter(_watch)
