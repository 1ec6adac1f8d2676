"""`biorebench prune`: the stored runs that no study in results/ uses any more."""

import shutil
from pathlib import Path

from filelock import Timeout

from biorebench.errors import UserError
from biorebench.storage.files import read_json
from biorebench.storage.runs import RUN_STORE, RunFolder
from biorebench.study.layout import POINTER
from biorebench.study.record import record_paths
from biorebench.study.stored import all_pointers


def prune(delete: bool) -> None:
    pointers = {path: each and Path(each["folder"]) for path, each in all_pointers().items()}
    used = set()
    for record in record_paths():
        wanted = [Path(job["folder"], POINTER) for job in read_json(record)["jobs"]]
        if not all(pointer in pointers for pointer in wanted):
            raise UserError(
                f"{record.parent} is unfinished, and may yet use any stored run. "
                "Finish the study, or delete that folder."
            )
        used |= {pointers[pointer] for pointer in wanted}
    count = 0
    for run in map(RunFolder, sorted(RUN_STORE.glob("*/"))):
        # With every study finished, none will resume a run.
        spare = run.state if run.path in used else run.path
        if not spare.exists():
            continue
        try:
            with run.lock().acquire(timeout=0):
                if delete:
                    # A pointer left behind would tell Snakemake that the run is still there.
                    for pointer in (each for each, path in pointers.items() if path == spare):
                        shutil.rmtree(pointer.parent)
                    shutil.rmtree(spare)
        except Timeout:
            continue  # it is being trained
        print(spare)
        count += 1
    print(f"Deleted {count}." if delete else f"{count} unused. --delete removes them.")
