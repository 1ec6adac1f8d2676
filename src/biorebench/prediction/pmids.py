"""Lists of PubMed ids, as people type and save them, and their abstracts from PubTator3."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from biorebench.corpus.files import SourceFile
from biorebench.corpus.readers.bioc import bioc_part
from biorebench.corpus.readers.reading import Part
from biorebench.prediction.tally import Tally, Unused
from biorebench.sources import pubtator
from biorebench.sources.source import Source

_SERVICE = "PubTator3"
_LABEL = re.compile(r"(?i)\bpmids?\b *:?|https?://pubmed\.ncbi\.nlm\.nih\.gov/")
_BETWEEN = re.compile(r"""[\s,;"']+""")
_HEADING = re.compile(r"(?i)\W*(pmids?|pubmed[ _-]?(ids?)?)\W*")
_LINES_ABOVE = 3
_LONGEST_ROW = 100_000  # below the limit of a CSV cell


def pmids_in(line: str) -> list[str] | None:
    """None if it holds anything else. A data frame's column of numbers may end in `.0`."""
    words = [
        word.rstrip("/").removesuffix(".0")
        for word in _BETWEEN.split(_LABEL.sub(" ", line))
        if word
    ]
    return words if all(map(pubtator.PMID.fullmatch, words)) else None


def _cell(separator: str, place: int, row: str) -> str:
    cells = next(csv.reader([row[:_LONGEST_ROW]], delimiter=separator))
    return "".join(cells[place : place + 1])


def _column(line: str) -> Callable[[str], str] | None:
    """For the header of a table, such as PubMed's own export: what picks the id out of a row."""
    for separator in filter(line.__contains__, "\t,;"):
        for place, heading in enumerate(line.split(separator)):
            if _HEADING.fullmatch(heading):
                return partial(_cell, separator, place)
    return None


def is_list(file: SourceFile) -> bool:
    lines = filter(str.strip, file.head().decode("utf-8-sig", "replace").splitlines())
    return any(pmids_in(line) or _column(line) for line in islice(lines, _LINES_ABOVE + 1))


def listed(file: SourceFile, tally: Tally) -> Iterator[str]:
    has_begun = False
    pick: Callable[[str], str] = str
    for number, (place, line) in enumerate(file.unchecked_lines()):
        if not has_begun and (column := _column(line)):
            has_begun, pick = True, column
        elif (pmids := pmids_in(pick(line))) or (pmids == [] and pmids_in(line) == []):
            has_begun = has_begun or bool(line.strip(" \t,;"))
            yield from pmids
        elif line.startswith("#") or not (has_begun or (number and re.search(r"\d{3}", line))):
            tally.notes["header and comment rows skipped"] += 1
        else:
            tally.unused.append(Unused("", f"{place}: {line[:40]!r} is no PubMed id."))


def abstracts(pmids: Iterable[str], url: str, tally: Tally) -> Iterator[Part]:
    source = Source(_SERVICE, "pubtator3", url=url, keeps_replies=False)
    for pmid, node in pubtator.abstracts_of(source, pmids):
        if node is None:
            tally.unused.append(Unused(pmid, f"{_SERVICE} has no abstract {pmid}."))
        else:
            yield bioc_part(_SERVICE, {**node, "id": pmid})
