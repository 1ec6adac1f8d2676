"""From a stored run's folder back to what it was asked for, and to its weights."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from biorebench.corpus.folder import read_relations
from biorebench.errors import UserError
from biorebench.storage.files import read_json
from biorebench.storage.logs import log
from biorebench.storage.runs import RUN_STORE, RunFolder
from biorebench.study.layout import DOCUMENT_ORDER, POINTER, RESULTS
from biorebench.training.job import ensure_weights
from biorebench.training.orders import Order, Pointer, Trial
from biorebench.training.request import Request


@dataclass(frozen=True)
class StoredRun:
    folder: RunFolder
    trial: Trial
    request: Request


def all_pointers() -> dict[Path, Pointer | None]:
    return {path: read_json(path) for path in sorted(RESULTS.glob(f"jobs/**/{POINTER}"))}


def finished_run(name: Path) -> StoredRun:
    """`name` is the run's folder, or its last part."""
    folder = RunFolder(RUN_STORE / name.name)
    if not folder.record.exists() or folder.read()["status"] != "finished":
        raise UserError(
            f"{folder.path} is no finished run. Take one from the column `folder` of a study's "
            "tables/runs.tsv, and work where the study ran."
        )
    for pointer in filter(None, all_pointers().values()):
        if Path(pointer["folder"]) == folder.path:
            with suppress(UserError):
                return stored_run(folder, pointer["trial"], pointer["seed"], pointer["documents"])
    raise _gone(folder)


def stored_run(
    folder: RunFolder, trial: Trial, seed: int, documents: int | None = None
) -> StoredRun:
    edition = Path(trial["corpus_folder"]).name
    places = RESULTS / DOCUMENT_ORDER.format(corpus=trial["corpus"], edition=edition, seed=seed)
    with suppress(FileNotFoundError):
        request = Order(trial, seed, documents=documents, document_order=str(places)).request(trial)
        if request.key == folder.path.name:
            return StoredRun(folder, trial, request)
    raise _gone(folder)


def _gone(folder: RunFolder) -> UserError:
    return UserError(f"What {folder.path} was trained from is gone. Run its study again first.")


def with_weights(stored: StoredRun) -> RunFolder:
    """The run if it kept its weights, and else a repetition of it that did."""
    run, record = stored.folder, stored.folder.read()
    if not run.weights.exists() and not run.repetitions.exists():
        log.warning(
            "%s kept no weights, so it is trained once more, which took %.0f s the first time. "
            "A study with `keep_weights: true` needs no such step.",
            run.path,
            record["train_seconds"],
        )
    # As many threads as the first time, since they decide how sums are rounded.
    trained = ensure_weights(stored.request, run, record["device"]["threads"])
    if not trained.weights.exists():
        raise UserError(f"The repeated training has left no weights. See {trained.log}.")
    first, again = (set(read_relations(each.predictions("test"))) for each in (run, trained))
    if first != again:
        log.warning(
            "The repeated training differs from the run in %d test predictions, as it may on "
            "another device. What follows is of the repeated one.",
            len(first ^ again),
        )
    return trained
