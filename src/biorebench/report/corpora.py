"""The table of a study's corpora, with whom to credit."""

from collections.abc import Mapping
from pathlib import Path

from biorebench.corpus.folder import CorpusFolder
from biorebench.corpus.model import SPLITS
from biorebench.report.results import Row
from biorebench.storage.files import read_json
from biorebench.study.record import Record


def counted_notes(notes: Mapping[str, int]) -> str:
    return "; ".join(f"{count} {note}" for note, count in notes.items())


def summaries_of(record: Record) -> dict[str, Row]:
    """Of the corpora that have been read by now."""
    paths = {name: CorpusFolder(Path(folder)).summary for name, folder in record["corpora"].items()}
    return {name: read_json(path) for name, path in paths.items() if path.exists()}


def corpus_rows(record: Record) -> list[Row]:
    entries = record["config"]["corpora"]
    return [
        {
            "corpus": name,
            **{key: summary[key] for key in ("level", "documents", "mentions", "relations")},
            **{split: summary["splits"][split]["documents"] for split in SPLITS},
            **{key: entries[name][key] for key in ("licence", "citation", "note")},
            "reading": counted_notes(summary["notes"]),
        }
        for name, summary in summaries_of(record).items()
    ]
