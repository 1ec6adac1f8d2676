"""Planning what a study starts from: files, corpora and models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from biorebench.corpus.entry import DESCRIPTIVE_KEYS, CorpusEntry, FileEntry
from biorebench.corpus.folder import CorpusFolder
from biorebench.errors import UserError
from biorebench.sources.locate import Download, LocatedFiles, locate
from biorebench.storage.digests import content_digest, quick_digest, visible_files
from biorebench.study.layout import CORPUS, MODEL, MOLBERT, RESULTS, edition_of
from biorebench.study.schema import Config


@dataclass(frozen=True)
class PlannedCorpus:
    entry: dict[str, Any]
    files: LocatedFiles
    folder: CorpusFolder
    tagger_url: str | None


@dataclass(frozen=True)
class PlannedModel:
    weights: str
    revision: str | None
    folder: Path
    downloads: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Step:
    """One preparing job: its folder, the files that it waits for, and its arguments."""

    folder: Path
    made: list[Path]  # by other jobs
    on_disk: list[Path]
    arguments: dict[str, Any]  # plain values, which Snakemake can compare from one call to the next


class Materials:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.corpus: Callable[[str], PlannedCorpus] = cache(self._corpus)
        self.model: Callable[[str], PlannedModel] = cache(self._model)
        self.downloads: dict[Path, Download] = {}
        self.steps: dict[Path, Step] = {}

    def locate(self, section: str, name: str, groups: dict[str, list[FileEntry]]) -> LocatedFiles:
        local_data = Path(self.config.local_data).expanduser() if self.config.local_data else None
        files = locate(section, name, groups, local_data)
        self.downloads.update({download.path: download for download in files.downloads})
        return files

    def step(
        self, folder: str, arguments: dict[str, Any], made: list[Path], files: list[LocatedFiles]
    ) -> Step:
        downloads = [download.path for each in files for download in each.downloads]
        on_disk = [path for each in files for path in each.present]
        step = Step(RESULTS / folder, list(dict.fromkeys([*made, *downloads])), on_disk, arguments)
        return self.steps.setdefault(step.folder, step)

    def tagger_url(self, corpus: str) -> str | None:
        tagger = self.config.corpora[corpus].tagger
        return self.config.knowledge[tagger].url if tagger else None

    def _corpus(self, name: str) -> PlannedCorpus:
        files = self.locate("corpora", name, self.config.corpora[name].files)
        entry = self.config.corpora[name].model_dump(
            mode="json", include=set(CorpusEntry.model_fields)
        )
        unread = {*DESCRIPTIVE_KEYS, "files"}
        url = self.tagger_url(name)
        # Counted only where they are set, as a new edition costs a corpus its graph embeddings.
        rare = ("labels", "id_separator", "tagger", "candidate_filter")
        decisive = {key: value for key, value in entry.items() if value or key not in rare}
        edition = edition_of(
            {key: value for key, value in decisive.items() if key not in unread}
            | ({"tagger": url} if url else {}),
            files.identities(content_digest),
        )
        folder = RESULTS / CORPUS.format(corpus=name, edition=edition)
        return PlannedCorpus(entry, files, CorpusFolder(folder), url)

    def _model(self, name: str) -> PlannedModel:
        entry = self.config.models[name]
        if entry.weights is None and entry.archive:
            files = self.locate("models", name, {"": entry.archive})
            place = MODEL.format(model=name, edition=edition_of(files.identities(quick_digest)))
            downloads = tuple(download.path for download in files.downloads)
            return PlannedModel(str(files.paths[""][0]), None, RESULTS / place, downloads)
        if entry.weights is None:
            files = self.locate("models", name, {"": entry.molbert})
            checkpoint = str(files.paths[""][0])
            place = MOLBERT.format(model=name, edition=edition_of(files.identities(quick_digest)))
            return PlannedModel(
                checkpoint, None, self.step(place, {"checkpoint": checkpoint}, [], [files]).folder
            )
        weights, stamps = entry.weights, {}
        if (folder := Path(weights).expanduser()).is_dir():
            weights = str(folder)
            # Reading gigabytes on every call would be slow; the model's own job does it once.
            stamps = {
                file: (path.stat().st_size, path.stat().st_mtime_ns)
                for file, path in visible_files(folder).items()
            }
        elif weights.startswith((".", "/", "~")):
            raise UserError(f"models.{name}.weights: {weights} is not a folder. Correct the path.")
        place = MODEL.format(model=name, edition=edition_of(weights, entry.revision, stamps))
        return PlannedModel(weights, entry.revision, RESULTS / place)
