"""PubTator: title, abstract, mention and relation lines. Relations may have files of their own."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from biorebench.corpus.files import Line, SourceFile
from biorebench.corpus.limits import require_document_size
from biorebench.corpus.model import Mention, Relation, Split
from biorebench.corpus.readers.abstracts import Abstract, Abstracts
from biorebench.corpus.readers.grouping import Row, parts_by_id
from biorebench.corpus.readers.offsets import checked_span, words_of
from biorebench.corpus.readers.reading import Part, Reading
from biorebench.errors import UserError

PASSAGE = re.compile(r"\s*([^|\t]+)\|([taTA])\|(.*)")
_TEXT_OR_MENTION = re.compile(rb"(?im)^[^|\t\n]+(\|t\||\t\d+\t\d+\t[^\t\n]+\t[a-z])")
_PAPERWORK = ("readme", "license", "licence")


def read_pubtator(files: list[SourceFile], reading: Reading) -> Split:
    lines = (reading.rows(reading.all_lines(file), PASSAGE) for file in _data(files, reading))
    return _read_lines(chain.from_iterable(lines), reading)


def pubtator_parts(files: list[SourceFile], reading: Reading) -> Iterator[Part]:
    rows = (
        (line.partition("\t")[0].partition("|")[0].strip(), Row(place, line))
        for file in _data(files, reading)
        for place, line in reading.rows(file.unchecked_lines(), PASSAGE)
    )
    return parts_by_id(
        rows, lambda its, own: _read_lines((row[:2] for row in its), own), reading, _is_title
    )


def has_text_or_mentions(file: SourceFile) -> bool:
    return bool(_TEXT_OR_MENTION.search(file.head()))


def _is_title(row: Row) -> bool:
    return bool((passage := PASSAGE.match(row.text)) and passage[2] in "tT")


def _data(files: list[SourceFile], reading: Reading) -> Iterator[SourceFile]:
    for file in files:
        if len(files) > 1 and file.plain_name.startswith(_PAPERWORK) and not _has_title(file):
            reading.notes["readme and licence files skipped"] += 1
        else:
            yield file


def _read_lines(lines: Iterable[Line], reading: Reading) -> Split:
    abstracts = Abstracts()
    annotations = []
    for place, line in lines:
        if passage := PASSAGE.match(line):
            with reading:
                _add_passage(abstracts, place, *passage.groups())
        elif line.startswith("#"):
            reading.notes["comment lines skipped"] += 1
        else:
            annotations.append((place, [cell.strip() for cell in line.rstrip().split("\t")]))

    gold = []
    for place, cells in annotations:
        with reading:
            if len(cells) >= 5 and cells[1].isdecimal() and cells[2].isdecimal() and cells[4]:
                _add_mention(abstracts.named(place, cells[0]), place, cells, reading)
            elif _is_relation(cells, abstracts):
                document = abstracts.named(place, cells[0]).id
                gold.append(Relation(document, cells[2], cells[3], cells[1]))
            elif reading.with_gold or not (1 < len(cells) < 5 and cells[1][:1].isalpha()):
                raise UserError(
                    f"{place}: not a PubTator line. Expected `id|t|title`, `id|a|abstract`, or "
                    "tab-separated `id start end text type concept` or `id relation concept "
                    "concept`, where the relation begins with a letter."
                )
    return Split(abstracts.documents(), gold)


def _has_title(file: SourceFile) -> bool:
    return bool(re.match(rb"\s*[^|\t\n]+\|t\|", file.head(), re.I))


def _is_relation(cells: list[str], abstracts: Abstracts) -> bool:
    if len(cells) < 4 or not all(cells[:4]) or not cells[1][0].isalpha():
        return False
    # A mention whose start is mistyped, as in "l5", must not pass for a relation.
    return not (
        cells[0] in abstracts
        and cells[2].isdecimal()
        and abstracts[cells[0]].text[: int(cells[2])].endswith(cells[3])
    )


def _add_passage(abstracts: Abstracts, place: str, document: str, kind: str, text: str) -> None:
    document, text = document.strip(), text.rstrip("\t")
    if kind.lower() == "t":
        abstracts.begin(place, Abstract(document, text))
        return
    abstract = abstracts.named(place, document)
    if abstract.body is not None:
        raise UserError(f"{place}: the document {document} has a second abstract. Remove one.")
    require_document_size(place, len(abstract.title) + len(text))
    abstract.body = text


def _add_mention(abstract: Abstract, place: str, cells: list[str], reading: Reading) -> None:
    start, end = int(cells[1]), int(cells[2])
    # Spaces after a title are part of it in some corpora and stray in others. The abstract's
    # first mention tells which.
    if words_of(abstract.text[start:end]) != words_of(cells[3]) and all(
        mention.end <= len(abstract.title) for mention in abstract.mentions.values()
    ):
        abstract.title = abstract.title.rstrip()
    start, end = checked_span(place, abstract.text, start, end, cells[3])
    name, concepts = (
        f"T{len(abstract.mentions) + 1}",
        reading.concepts(abstract.id, "".join(cells[5:6])),
    )
    abstract.add(place, Mention(name, cells[4], start, end, cells[3], concepts))
