"""brat's standoff: each document is a .txt, with its annotations in an .ann beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from biorebench.corpus.files import SourceFile
from biorebench.corpus.limits import require_document_size
from biorebench.corpus.model import Mention, Split
from biorebench.corpus.readers.offsets import Marked, checked_mentions
from biorebench.corpus.readers.reading import Part, Reading
from biorebench.corpus.sentences import document_of
from biorebench.errors import UserError

_LAYOUTS = {
    "T": (
        re.compile(r"(T\S+)\s+(\S+) +(\d+ +\d+(?: *; *\d+ +\d+)*)\s+(.*?)\s*"),
        "T1, Type 0 5, text",
    ),
    "R": (re.compile(r"R\S+\s+(\S+)\s+(\S+):(\S+)\s+(\S+):(\S+).*"), "R1, Type Arg1:T1 Arg2:T2"),
    "N": (re.compile(r"N\S+\s+\S+ +(\S+) +([^\t]+).*"), "N1, Reference T1 Database:id, name"),
}
_UNUSED = {"E": "event", "A": "attribute", "M": "attribute", "*": "equivalence", "#": "comment"}
# A line break ends a sentence, unless the text goes on in lower case, as a wrapped line does.
_PASSAGE = re.compile(r"(?:[^\n]|\n(?=[ \t]*[a-z]))+")


def text_and_annotations(files: list[SourceFile]) -> dict[str, dict[str, SourceFile]]:
    """By their path without its ending, and then by that ending."""
    pairs: dict[str, dict[str, SourceFile]] = defaultdict(dict)
    for file in files:
        if found := re.fullmatch(r"(.*)\.(txt|ann)(\.gz)?", file.name, re.I):
            pairs[found[1]][found[2].lower()] = file
    return pairs


def brat_parts(files: list[SourceFile], reading: Reading) -> Iterator[Part]:
    pairs = text_and_annotations(files)
    reading.expected = sum(len(pair) == 2 for pair in pairs.values())
    for path, pair in pairs.items():
        with reading:
            if "ann" not in pair:
                reading.notes["texts left out because they have no .ann file"] += 1
            elif "txt" not in pair:
                raise UserError(
                    f"{pair['ann'].name}: its .txt is missing. Name the folder that holds both."
                )
            else:
                name = PurePosixPath(path).name
                yield Part(
                    pair["txt"].name, name, partial(_read_pair, name, pair["txt"], pair["ann"])
                )


def _lines_by_kind(
    file: SourceFile, reading: Reading
) -> dict[str, list[tuple[str, tuple[str, ...]]]]:
    lines = defaultdict(list)
    for place, line in file.lines():
        kind = line.lstrip()[0]
        with reading:
            if kind in _UNUSED:
                reading.notes[f"{_UNUSED[kind]} lines, which no relation task uses"] += 1
            elif kind not in _LAYOUTS:
                raise UserError(f"{place}: not a brat line, which begins with an id such as T1.")
            elif found := _LAYOUTS[kind][0].fullmatch(line.strip()):
                lines[kind].append((place, found.groups()))
            else:
                raise UserError(f"{place}: expected tab-separated `{_LAYOUTS[kind][1]}`.")
    return lines


def _as_annotated(text: str, marked: list[Marked]) -> str:
    """An editor or git may have changed the line ends, or added a BOM that brat has counted."""
    if not any(each.misses(text) for each in marked):
        return text
    plain = text.replace("\r\n", "\n")
    forms = dict.fromkeys([text, plain, plain.replace("\n", "\r\n"), f" {text}"])
    return min(forms, key=lambda form: sum(each.misses(form) for each in marked))


def _named(place: str, mentions: dict[str, Mention], name: str) -> Mention:
    if name not in mentions:
        raise UserError(f"{place}: {name} is no sound mention of this file. Correct either.")
    return mentions[name]


def _read_pair(name: str, txt: SourceFile, ann: SourceFile, reading: Reading) -> Split:
    text, lines = txt.text(), _lines_by_kind(ann, reading)
    require_document_size(txt.name, len(text), len(lines["T"]))
    marked = [
        Marked(
            place,
            own,
            kind,
            [(int(a), int(b)) for a, b in re.findall(r"(\d+) +(\d+)", offsets)],
            words,
        )
        for place, (own, kind, offsets, words) in lines["T"]
    ]
    text = _as_annotated(text, marked)
    mentions = checked_mentions(ann.name, text, marked, reading)
    for place, (own, concept) in lines["N"]:
        with reading:
            mention = _named(place, mentions, own)
            concepts = dict.fromkeys([*mention.concepts, *reading.concepts(name, concept)])
            mentions[own] = replace(mention, concepts=tuple(concepts))
    gold = []
    for place, (label, role, first, _, second) in lines["R"] if reading.with_gold else ():
        with reading:
            if first.startswith("E") or second.startswith("E"):
                reading.notes["relations of events, which no relation task uses"] += 1
                continue
            head, tail = (second, first) if role.casefold() == "arg2" else (first, second)
            ends = _named(place, mentions, head), _named(place, mentions, tail)
            gold += reading.relations(place, name, *ends, label)
    found, passages = tuple(mentions.values()), [each.span() for each in _PASSAGE.finditer(text)]
    return Split([document_of(name, text, passages, found)], gold)
