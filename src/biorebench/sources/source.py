"""A knowledge source while a job reads it, and the account that the job gives of it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biorebench.corpus.files import on_disk
from biorebench.sources.locate import record_of
from biorebench.storage.digests import content_digest
from biorebench.storage.files import read_json

Stamp = dict[str, Any]


@dataclass
class Source:
    name: str
    format: str
    kind: str | None = None
    paths: list[Path] = field(default_factory=list)
    url: str = ""
    vocabulary: "Source | None" = None
    # For new text, which may be millions of documents, stored replies are used but none is added.
    keeps_replies: bool = True
    # What was merged, left out or not found, and how often.
    notes: Counter[str] = field(default_factory=Counter)
    _origins: dict[str, Stamp] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, given: dict[str, Any]) -> "Source":
        vocabulary = given["vocabulary"] and cls.from_dict(given["vocabulary"])
        return cls(**{**given, "paths": list(map(Path, given["paths"])), "vocabulary": vocabulary})

    def stamp(self, origin: str, release: str, sha256: str) -> None:
        self._origins[origin] = {"origin": origin, "release": release, "sha256": sha256}

    def stamp_file(self, path: Path, release: str | None = None) -> None:
        holder = on_disk(path) or path
        if release is None and record_of(holder).exists():
            release = f"fetched {read_json(record_of(holder))['fetched']}"
        self.stamp(str(path), release or "not stated", content_digest(holder))

    def stamps(self) -> list[Stamp]:
        """One for each file or service that was read, the vocabulary's too."""
        own = [
            {"source": self.name, **origin, "notes": dict(+self.notes)}
            for origin in self._origins.values()
        ]
        return own + (self.vocabulary.stamps() if self.vocabulary else [])
