"""Timing a command as a user calls it."""

import resource
import subprocess
import sys
import time
from pathlib import Path


def time_command(
    arguments: list[str],
    folder: Path,
    program: str = "biorebench",
    environment: dict[str, str] | None = None,
) -> tuple[float, int]:
    """Seconds, and the peak memory in MB of its largest process."""
    command = [Path(sys.executable).with_name(program), *arguments]
    # Through this file as a small process, since a child's peak starts at its parent's size.
    done = subprocess.run(
        [sys.executable, __file__, *command], cwd=folder, env=environment, stdout=subprocess.PIPE
    )
    if done.returncode:
        raise SystemExit(f"{program} {arguments[0]} failed.")
    seconds, memory = done.stdout.split()
    return float(seconds), int(memory)


if __name__ == "__main__":
    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(time.perf_counter() - started, peak >> (20 if sys.platform == "darwin" else 10))
    sys.exit(status)
