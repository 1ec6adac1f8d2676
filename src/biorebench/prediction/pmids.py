"""Lists of PubMed ids, as people type and save them, and their abstracts from PubTator3."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from biorebench.corpus.files import SourceFile
from biorebench.corpus.readers.bioc import bioc_part
from biorebench.corpus.readers.reading import Part
from biorebench.errors import UserError
from biorebench.prediction.tally import Tally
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
        headings = [each.strip('" ') for each in line.split(separator)]
        named = [place for place, each in enumerate(headings) if _HEADING.fullmatch(each)]
        # pandas and R put the rows' numbers first, under no heading.
        if named or (len(headings) == 2 and not headings[0] and headings[1]):
            return partial(_cell, separator, named[0] if named else 1)
    return None


def is_list(file: SourceFile) -> bool:
    lines = filter(str.strip, file.head().decode("utf-8-sig", "replace").splitlines())
    return any(pmids_in(line) or _column(line) for line in islice(lines, _LINES_ABOVE + 1))


def listed(file: SourceFile, tally: Tally) -> Iterator[str]:
    has_begun, above = False, ""
    pick: Callable[[str], str] = str
    for place, line in file.unchecked_lines():
        if pmids_in(line) == [] and not _LABEL.search(line):
            continue  # a spreadsheet's empty row
        if not has_begun and (column := _column(line)):
            has_begun, pick = True, column
        elif pmids := pmids_in(pick(line)):
            if not has_begun and len(pmids) == len(re.split("[\t,;]", above)) > 1:
                raise UserError(f"{place}: a table with several columns. Name one of them PMID.")
            has_begun = True
            yield from pmids
        elif line.startswith("#") or not (has_begun or (above and re.search(r"\d{3}", line))):
            has_begun, above = has_begun or bool(_HEADING.fullmatch(line)), line
            tally.notes["header and comment rows skipped"] += 1
        else:
            tally.leave_out("", f"{place}: {line[:40]!r} is no PubMed id.")


def abstracts(pmids: Iterable[str], url: str, tally: Tally) -> Iterator[Part]:
    source = Source(_SERVICE, "pubtator3", url=url, keeps_replies=False)
    for pmid, node in pubtator.abstracts_of(source, pmids):
        if node is None:
            tally.leave_out(pmid, f"{_SERVICE} has no abstract {pmid}.")
        else:
            yield bioc_part(_SERVICE, {**node, "id": pmid})
