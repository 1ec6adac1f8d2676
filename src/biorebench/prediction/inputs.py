"""From what a user names to documents as the model's corpus had them, one at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from biorebench.corpus.files import SourceFile, on_disk
from biorebench.corpus.limits import MOST_PROBLEMS, PastLimitError
from biorebench.corpus.model import Document, Split, id_key
from biorebench.corpus.readers.formats import FORMATS
from biorebench.corpus.readers.pubtator import has_text_or_mentions
from biorebench.corpus.readers.reading import Part, Reading, occurs_twice
from biorebench.corpus.spelling import Spellings, concepts_as_mention_ids, name_key, respelled
from biorebench.corpus.survey import files_of_one_format, places_at
from biorebench.errors import UserError, suggestion
from biorebench.linking.kinds import kind_of
from biorebench.prediction import pmids
from biorebench.prediction.folder import Manifest
from biorebench.prediction.tally import Tally
from biorebench.sources import pubtator

# A file, a folder, an archive or a PubMed id.
Input = str | int | Path


class Inputs:
    """What cannot be used is left in the tally, and the reading goes on."""

    def __init__(
        self,
        given: Iterable[Input],
        manifest: Manifest,
        tally: Tally,
        types: Mapping[str, str] | None = None,
        pubtator_url: str = pubtator.URL,
    ) -> None:
        self._manifest, self._tally, self._url = manifest, tally, pubtator_url
        self._type_of = cache(_TypeNames(manifest, types or {}))
        self._seen: set[str] = set()
        self._pmids: list[str] = []
        self._lists: list[SourceFile] = []
        self.format, self._files = self._of_one_format(self._sorted(given))
        self._reading = self._new_reading(self.format)

    @property
    def expected(self) -> int | None:
        """The number of documents, if it is known once the first has been read."""
        has_pmids = self._pmids or self._lists
        return None if has_pmids else self._reading.expected

    def reads(self, path: Path) -> bool:
        return path.exists() and any(
            (holder := on_disk(Path(file.name))) and holder.samefile(path)
            for file in (*self._files, *self._lists)
        )

    def _sorted(self, given: Iterable[Input]) -> list[SourceFile]:
        """Keeps the PubMed ids apart, and returns the other files."""
        files: dict[str, SourceFile] = {}
        for each in given:
            if ids := _as_pmids(each):
                self._pmids += ids
            else:
                found = chain.from_iterable(places_at(Path(str(each))).values())
                files |= {file.name: replace(file, is_streamed=True) for file in found}
        return list(files.values())

    def _of_one_format(self, files: list[SourceFile]) -> tuple[str, list[SourceFile]]:
        name, kept = files_of_one_format(files)
        if name == "pubtator":  # also for want of any other
            kept = list(filter(has_text_or_mentions, kept))
        names = {file.name for file in kept}
        others = [file for file in files if file.name not in names]
        self._lists = [file for file in others if not kept and pmids.is_list(file)]
        if others and not (kept or self._lists):
            raise UserError(
                f"{others[0].name}: neither a list of PubMed ids, nor a format with mentions such "
                "as PubTator, BioC or brat. A model relates mentions, and does not find them. Text "
                "files are read as UTF-8."
            )
        names.update(file.name for file in self._lists)
        like = f"{name} with mentions" if kept else "a list of PubMed ids"
        for file in files:
            if file.name not in names:
                self._tally.leave_out("", f"{file.name}: not {like}, as the other files are.")
        return name, kept

    def _new_reading(self, format: str) -> Reading:
        corpus, separators = self._manifest.corpus, FORMATS[format].separators
        if corpus.id_separator is not None and (separators or format == corpus.format):
            separators = corpus.id_separator
        return Reading(self._manifest.task.level, separators, self._tally.notes, with_gold=False)

    def pmids(self) -> Iterator[str]:
        seen: set[str] = set()
        for pmid in chain(self._pmids, *(pmids.listed(file, self._tally) for file in self._lists)):
            self._tally.notes["repeated PubMed ids asked about once"] += pmid in seen
            if pmid not in seen:
                seen.add(pmid)
                yield pmid

    def __iter__(self) -> Iterator[Document]:
        return chain(self.of_files(), self.of_pmids())

    def of_pmids(self) -> Iterator[Document]:
        return self._documents(pmids.abstracts(self.pmids(), self._url, self._tally), "bioc")

    def of_files(self) -> Iterator[Document]:
        if self._files:
            yield from self._documents(
                FORMATS[self.format].parts(self._files, self._reading), self.format
            )

    def _documents(self, parts: Iterator[Part], format: str) -> Iterator[Document]:
        faulty_in_a_row = 0
        for part in parts:
            self._take_problems()
            reading, split = self._new_reading(format), Split([], [])
            try:
                split = part.read(reading)
            except UserError as error:
                reading.problems.append(str(error))
            if split.documents and part.name in self._seen:
                self._tally.leave_out(part.name, str(occurs_twice(part.place, part.name)))
            elif reading.problems:
                # Without a faulty mention, the model would be asked about another document.
                self._tally.leave_out(part.name, reading.problems[0])
                if (faulty_in_a_row := faulty_in_a_row + 1) >= MOST_PROBLEMS:
                    raise PastLimitError(
                        f"{reading.problems[0]}\nThe reading stopped after {MOST_PROBLEMS:,} "
                        "faulty documents in a row."
                    )
            elif split.documents:
                self._seen.add(part.name)
                faulty_in_a_row = 0
                yield self._as_trained(split.documents[0], format)
        self._take_problems()

    def _take_problems(self) -> None:
        """Those that lie outside any document, such as XML that breaks off."""
        for problem in self._reading.problems:
            self._tally.leave_out("", problem)
        self._reading.problems.clear()

    def _as_trained(self, document: Document, format: str) -> Document:
        document = respelled(document, self._type_of, Spellings(key=id_key))
        if self._manifest.task.level == "mention" and not FORMATS[format].names_mentions:
            (document,) = concepts_as_mention_ids(Split([document], []), "").documents
        return document


def _as_pmids(given: Input) -> list[str] | None:
    """None for a path, which a folder named 2026 is too."""
    if isinstance(given, Path):
        return None
    if ids := pmids.pmids_in(name := str(given)):
        return None if ids == [given] and Path(name).exists() else ids
    if "\n" in name or not name.strip():
        raise UserError("An input is a path or a PubMed id. Write any text to a file.")
    return None


class _TypeNames:
    """A type is the corpus's of that name or, failing that, its most frequent of the same kind."""

    def __init__(self, manifest: Manifest, renamed: Mapping[str, str]) -> None:
        corpus = manifest.corpus
        self._kinds, own = corpus.kinds, {name_key(name): name for name in corpus.types}
        for name in renamed.values():
            if name_key(name) not in own:
                raise UserError(
                    f"The model knows no type '{name}'. {suggestion(name, corpus.types)}"
                )
        self._names = own | {
            name_key(old): own.get(name_key(new), new)
            for old, new in [*corpus.renamed_types.items(), *renamed.items()]
        }
        arguments = manifest.task.argument_types
        self._by_kind = {
            kind_of(name, corpus.kinds): name
            for name in reversed(corpus.types)
            if name in arguments
        }

    def __call__(self, given: str) -> str:
        kind = kind_of(given, self._kinds)
        return self._names.get(name_key(given)) or (kind and self._by_kind.get(kind)) or given
