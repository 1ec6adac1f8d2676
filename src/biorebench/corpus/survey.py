"""From a file or folder to the config entry that reads it."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from biorebench.corpus.files import SourceFile, files_at
from biorebench.corpus.limits import MOST_BYTES
from biorebench.corpus.model import SPLITS
from biorebench.corpus.readers import biocreative_tsv as tsv
from biorebench.corpus.readers.bioc import ARGUMENT_KEYS
from biorebench.corpus.readers.brat import text_and_annotations

_SPLIT_WORDS = {
    word: split
    for split, words in zip(
        SPLITS,
        ("train training", "dev devel development val valid validation", "test testing"),
        strict=True,
    )
    for word in words.split()
}
# The first that is found near a file's start.
_SIGNS = {
    "bigbio": rb'\APAR1|"document_id"\s*:|"offsets"\s*:',
    "bioc": rb'<collection|<passage|"passages"\s*:|"infons"\s*:',
    "cpi-xml": rb"<pair [^>]*\binteraction=",
    "ddi-xml": rb"<sentence ",
    "pubtator": rb"(?im)^[^|\t\n]+\|t\|",
}
_RELATION_LINE = re.compile(rb"(?m)^[^\t\n]+\t[A-Za-z][^\t\n]*(\t[^\t\n]+){2}")
_HEAD_KEYS = "|".join(head for head, _ in ARGUMENT_KEYS)
_CONCEPT_INFON = re.compile(rf'(?i)key=.({_HEAD_KEYS})\W|"({_HEAD_KEYS})"\s*:'.encode())
_LOCATION = re.compile(rb'<location|"length"')
_READ_ALL = ("pubtator", "bioc", "bigbio")


class Survey(NamedTuple):
    entry: dict[str, Any]  # as a config gives it
    left_out: list[str]  # files of another format or of no split


def format_of(file: SourceFile) -> str | None:
    start = file.head().replace(b"\0", b"")
    found = next((name for name, sign in _SIGNS.items() if re.search(sign, start)), None)
    if found == "bioc":  # a corpus often comes in both encodings
        return "bioc" if b"<collection" in start or b"<passage" in start else "bioc-json"
    if found:
        return found
    words = (tsv.ABSTRACTS, tsv.ENTITIES, tsv.GOLD, tsv.RELATIONS)
    if any(word in file.plain_name for word in words):
        return "biocreative-tsv"
    return "relations" if _RELATION_LINE.search(start) else None


def files_of_one_format(files: list[SourceFile]) -> tuple[str, list[SourceFile]]:
    """The format of the most files."""
    if pairs := [pair for pair in text_and_annotations(files).values() if "ann" in pair]:
        return "brat", [file for pair in pairs for file in pair.values()]
    formats = {file.name: format_of(file) for file in files}
    found = Counter(filter(None, formats.values()))
    if not any(tsv.ENTITIES in file.plain_name for file in files):
        del found["biocreative-tsv"]
    del found["relations"]
    name = max(found, key=found.__getitem__, default="pubtator")
    # PubTator's relations may have files of their own, and a file without pairs fits either XML.
    alike = {"pubtator": ("relations", "biocreative-tsv"), "cpi-xml": ("ddi-xml",)}.get(name, ())
    kept = [file for file in files if formats[file.name] in (name, *alike)] or files
    if name in ("bioc", "bioc-json"):
        # Files without a single mention belong to another task, such as PPIm's triage.
        return "bioc", [file for file in kept if any(map(_LOCATION.search, file.pieces()))] or kept
    return name, kept


def _split_of(root: Path, file: SourceFile) -> tuple[str, Path] | None:
    """By the outermost folder or file that is named for one."""
    path = root
    for part in Path(file.name).relative_to(root).parts:
        path /= part
        words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", part))
        if len(named := {_SPLIT_WORDS[word] for word in words if word in _SPLIT_WORDS}) == 1:
            return named.pop(), path
    return None


def places_at(path: Path) -> dict[Path, list[SourceFile]]:
    """The files at this path, by what a config must name to read them."""
    if path.is_file() and path.with_suffix(".txt").is_file() and path.with_suffix(".ann").is_file():
        return {
            each: files_at(each, MOST_BYTES) for each in map(path.with_suffix, (".txt", ".ann"))
        }
    files = files_at(path, MOST_BYTES)
    if not any(file.name.lower().endswith(".zip") for file in files):
        return {path: files}
    return {
        place: its
        for file in files
        for place, its in (
            places_at(Path(file.name))
            if file.name.lower().endswith(".zip")
            else {Path(file.name): [file]}
        ).items()
    }


def survey(path: Path, by_split: bool) -> Survey:
    """Without `by_split`, or without names that tell them, all files are the split `train`."""
    holders = places_at(path)
    files = [file for its in holders.values() for file in its]
    name, kept = files_of_one_format(files)
    told = {
        file.name: _split_of(path, file)
        for file in kept
        if by_split and Path(file.name).is_relative_to(path)
    }
    named = {split for split, _ in filter(None, told.values())}
    if "train" not in named or len(named) == 1:
        told = {file.name: ("train", place) for place, its in holders.items() for file in its}
    placed = {file.name: found for file in kept if (found := told.get(file.name))}
    left_out = sorted({file.name for file in files} - placed.keys())
    paths: dict[str, dict[str, None]] = defaultdict(dict)
    for file, (split, place) in placed.items():
        # These readers would try to read a folder's other files too.
        is_mixed = name in _READ_ALL and any(
            Path(other).is_relative_to(place) for other in left_out
        )
        paths[split][file if is_mixed else str(place)] = None
    entry: dict[str, Any] = {"format": name}
    if name == "bioc" and not any(_CONCEPT_INFON.search(file.content()) for file in kept):
        entry |= {"level": "mention"} if any(b"refid" in file.content() for file in kept) else {}
    entry["files"] = {split: list(paths[split]) for split in SPLITS if split in paths}
    return Survey(entry, left_out)
