"""A study's record: the job that opens an edition with it, and finding it again."""

import shutil
from pathlib import Path
from typing import Any

from biorebench.errors import UserError, suggestion
from biorebench.storage.files import read_json, write_json
from biorebench.study.layout import RESULTS, STUDY_RECORD

# `Plan.record` has its keys.
Record = dict[str, Any]
_MADE = (
    "tables",
    "figures",
    "errors",
    "report",
    "summary.md",
    "selection.json",
    "test-scores.json",
)


def record_study(path: Path, content: Record) -> None:
    """Earlier results move to previous/, so that none outlives a failed rerun as if it were new."""
    folder, previous = path.parent, path.parent / "previous"
    outdated = [
        *folder.glob(STUDY_RECORD.format(edition="*")),
        *(folder / name for name in _MADE),
    ]
    if (folder / "tables/scores.tsv").exists():
        shutil.rmtree(previous, ignore_errors=True)
        previous.mkdir()
        for each in filter(Path.exists, outdated):
            each.rename(previous / each.name)
    else:
        # An edition that never finished must not displace the last one that did.
        for record in folder.glob(STUDY_RECORD.format(edition="*")):
            record.unlink()
    write_json(path, content)


def record_paths() -> list[Path]:
    """Of the studies in results/, from the first that started to the last."""
    paths = RESULTS.glob(f"*/{STUDY_RECORD.format(edition='*')}")
    return sorted(paths, key=lambda path: path.stat().st_mtime)


def find_record(study: str | None) -> Path:
    """Without a name, that of the study that started last."""
    paths = {path.parent.name: path for path in record_paths()}
    if not paths:
        raise UserError(f"No study has started in {RESULTS}/. Work in the folder where it runs.")
    if study and study not in paths:
        raise UserError(f"No study '{study}' has started in {RESULTS}/. {suggestion(study, paths)}")
    return paths[study] if study else list(paths.values())[-1]


def read_record(path: Path) -> Record:
    record: Record = read_json(path)
    if "steps" not in record:
        raise UserError(
            f"{path} lacks what this command needs. Run the study once more: its stored runs are "
            "not trained again."
        )
    return record


def study_of(record: Record) -> dict[str, Any]:
    entry: dict[str, Any] = record["config"]["studies"][record["config"]["study"]]
    return entry
