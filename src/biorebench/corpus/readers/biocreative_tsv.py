"""BioCreative's tables of abstracts, entities and relations, as ChemProt and DrugProt have them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from biorebench.corpus.files import Line, SourceFile
from biorebench.corpus.model import Mention, Relation, Split
from biorebench.corpus.readers.abstracts import Abstract, Abstracts
from biorebench.corpus.readers.grouping import Row, parts_by_id
from biorebench.corpus.readers.offsets import checked_span
from biorebench.corpus.readers.reading import Part, Reading
from biorebench.errors import UserError

# In the tables' names. DrugProt spells the first "abstracs".
ABSTRACTS, ENTITIES, GOLD, RELATIONS = "abstrac", "entities", "gold_standard", "relations"

_SAMPLE = 1000  # lines, from which a table's separator is told


def read_biocreative_tsv(files: list[SourceFile], reading: Reading) -> Split:
    return _read_rows(_rows(files, reading, reading.all_lines), reading)


def biocreative_parts(files: list[SourceFile], reading: Reading) -> Iterator[Part]:
    rows = _rows(files, reading, SourceFile.unchecked_lines)
    by_id = ((row.text.partition("\t")[0].strip(), row) for row in rows)
    # Two copies' entities could not be told apart, so a second abstract is a problem of both.
    return parts_by_id(by_id, _read_rows, reading, begins=lambda _: False)


def _rows(
    files: list[SourceFile], reading: Reading, lines_of: Callable[[SourceFile], Iterable[Line]]
) -> Iterator[Row]:
    """Table by table, with tabs between their cells."""

    def tables(word: str) -> list[SourceFile]:
        return [file for file in files if word in file.plain_name]

    for word, name in ((ABSTRACTS, "abstracts"), (ENTITIES, ENTITIES)):
        if not tables(word):
            raise UserError(
                f"{files[0].name}: no file of this split has '{name}' in its name. Name the folder "
                "that holds the abstracts, entities and relations tables."
            )
    gold = (tables(GOLD) or tables(RELATIONS)) if reading.with_gold else []
    for word, its in ((ABSTRACTS, tables(ABSTRACTS)), (ENTITIES, tables(ENTITIES)), (GOLD, gold)):
        for file in its:
            lines = reading.rows(lines_of(file))
            sample = list(islice(lines, _SAMPLE))
            with_tabs = _splitter([line for _, line in sample])
            for place, line in chain(sample, lines):
                if text := with_tabs(line).rstrip("\t"):
                    yield Row(place, text, word)


def _read_rows(rows: Iterable[Row], reading: Reading) -> Split:
    split = _Tables(reading)
    tables = {
        ABSTRACTS: ("id title abstract", 2, split.add_abstract),
        ENTITIES: ("id mention type start end text", 6, split.add_mention),
        GOLD: ("id relation Arg1:mention Arg2:mention", 4, split.add_relation),
    }
    for place, text, table in rows:
        layout, least, add = tables[table]
        with reading:
            if len(cells := text.split("\t")) < least:
                raise UserError(f"{place}: too few columns. Expected tab-separated `{layout}`.")
            add(place, cells)
    return Split(split.abstracts.documents(), split.gold)


def _splitter(lines: list[str]) -> Callable[[str], str]:
    """The corpora's own tables are not quoted: an abstract may begin with a quotation mark.

    A spreadsheet's copy shows itself by quoted ids, or by another separator.
    """
    has_tabs = any("\t" in line for line in lines)
    if not lines or (has_tabs and not lines[0].startswith('"')):
        return str
    after_id = re.search("[,;]", lines[0])
    separator = "\t" if has_tabs or not after_id else after_id[0]

    def with_tabs(line: str) -> str:
        try:
            return "\t".join(next(csv.reader([line], delimiter=separator)))
        except csv.Error:  # a cell longer than any abstract
            return line

    return with_tabs


class _Tables:
    def __init__(self, reading: Reading) -> None:
        self.abstracts, self.gold, self._notes = Abstracts(), list[Relation](), reading.notes

    def add_abstract(self, place: str, cells: list[str]) -> None:
        document, title, *body = cells
        self.abstracts.begin(place, Abstract(document.strip(), title, "\t".join(body)))

    def add_mention(self, place: str, cells: list[str]) -> None:
        document, name, kind, first, last, text = (cell.strip() for cell in cells[:6])
        if not (first.isdecimal() and last.isdecimal()):
            raise UserError(f"{place}: the offsets {first!r} and {last!r} must be whole numbers.")
        abstract = self.abstracts.named(place, document)
        if name in abstract.mentions:
            raise UserError(f"{place}: {name} occurs twice in {document}. Give each its own id.")
        start, end = checked_span(place, abstract.text, int(first), int(last), text)
        abstract.add(place, Mention(name, kind, start, end, text))

    def add_relation(self, place: str, cells: list[str]) -> None:
        document, label, *rest = (cell.strip() for cell in cells)
        if len(rest) > 2 and rest[0].upper() == "N":
            self._notes["relation rows left out because the corpus does not evaluate them"] += 1
            return
        abstract = self.abstracts.named(place, document)
        # Further columns may stand on either side of the arguments.
        prefixed = sorted(
            (cell for cell in rest if cell[:5].lower() in ("arg1:", "arg2:")), key=str.lower
        )
        known = [cell for cell in rest if cell in abstract.mentions]
        ends = next((each for each in (prefixed, known) if len(each) == 2), rest[-2:])
        head, tail = (cell.split(":", 1)[-1] for cell in ends)
        for name in (head, tail):
            if name not in abstract.mentions:
                raise UserError(
                    f"{place}: {abstract.id} has no mention {name!r}. Add it to the entities "
                    "table, or correct the relation."
                )
        self.gold.append(Relation(document, head, tail, label))
