"""Times `biorebench report` on a synthetic study with the jobs and corpus sizes of `paper`.

It chooses settings, scores, tests, and makes every table, figure and page, all in one process.
"""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from commands import time_command
from synthetic_study import Shape, SyntheticStudy

from biorebench.study.config import load_config
from biorebench.study.plan import Plan

# With about the real corpora's candidates and gold.
SHAPES = {
    "bc5cdr": Shape((500, 500, 500), 9, 0.17),
    "chemdisgene": Shape((320, 80, 123), 9, 0.1),
    "chemprot": Shape((1020, 612, 800), 10, 0.22),
    "cpi": Shape((1208, 300, 300), 2, 0.5),
    "ddi": Shape((550, 101, 191), 7, 0.17),
}


def write_study(folder: Path, scale: int) -> None:
    os.chdir(folder)
    os.environ.pop("BIOREBENCH_DATA", None)
    shapes = {
        name: shape._replace(documents=tuple(scale * count for count in shape.documents))
        for name, shape in SHAPES.items()
    }
    study = SyntheticStudy(Plan(load_config({"study": "paper"})), shapes)
    study.train(study.jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="times the documents")
    parser.add_argument("--folder", type=Path, help="to keep the study and its report in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = options.folder or Path(name)
        folder.mkdir(exist_ok=True)
        # In a process of its own, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(write_study, folder, options.scale).result()
        seconds, memory = time_command(["report"], folder)
        size = (folder / "report.html").stat().st_size
    print(f"{seconds:.0f} s, {memory:,} MB at the peak, and a report of {size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
