"""Timing a command as a user calls it."""

import os
import subprocess
import sys
import time
from pathlib import Path


def time_command(arguments: list[str], folder: Path) -> tuple[float, int]:
    """Seconds, and the peak memory in MB of its largest process."""
    command = [Path(sys.executable).with_name("biorebench"), *arguments]
    started = time.perf_counter()
    job = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(job.pid, 0)
    if status:
        raise SystemExit(f"biorebench {arguments[0]} failed.")
    seconds = time.perf_counter() - started
    return seconds, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
