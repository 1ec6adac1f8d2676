"""BigBio's `kb` schema, as Parquet or JSON Lines."""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

from biorebench.corpus.files import SourceFile
from biorebench.corpus.model import Document, Relation, Split
from biorebench.corpus.readers.markup import expecting, json_lines, json_values
from biorebench.corpus.readers.offsets import Marked, placed_document
from biorebench.corpus.readers.reading import Part, Reading, named
from biorebench.errors import UserError, first_line

Row = dict[str, Any]
_LAYOUT = "BigBio's kb schema"
_ROWS_AT_ONCE = 500


def bigbio_parts(files: list[SourceFile], reading: Reading) -> Iterator[Part]:
    for file in named(files, ".parquet", ".jsonl", ".json"):
        with reading:
            for place, row in _rows(file, reading):
                with reading, expecting(place, _LAYOUT):
                    name = str(row["document_id"] or row["id"]).strip()
                    yield Part(place, name, partial(_read_row, place, name, row))


def _read_row(place: str, name: str, row: Row, reading: Reading) -> Split:
    with expecting(place, _LAYOUT):
        document = _document(place, name, row, reading)
        gold = _relations(place, row, document, reading) if reading.with_gold else []
    return Split([document], gold)


def _rows(file: SourceFile, reading: Reading) -> Iterator[tuple[str, Row]]:
    head = file.head()
    if head.startswith(b"PAR1"):
        rows = _parquet_rows(file)
    elif head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        rows = json_values(file)
    else:
        return json_lines(file, reading)
    return ((f"{file.name}, row {number}", row) for number, row in enumerate(rows, start=1))


def _parquet_rows(file: SourceFile) -> Iterator[Row]:
    import polars as pl  # here, since every reading of a config imports the readers

    try:
        table = pl.scan_parquet(io.BytesIO(file.content()))
        for rows in table.collect_batches(chunk_size=_ROWS_AT_ONCE):
            yield from rows.iter_rows(named=True)
    except pl.exceptions.PolarsError as error:
        raise UserError(f"{file.name}: broken Parquet ({first_line(error)}). Replace it.") from None


def _concept(link: Row) -> str:
    # An OMIM id is a bare number, like a gene's.
    is_omim = str(link.get("db_name")).upper() == "OMIM" and str(link["db_id"]).isdecimal()
    return f"{'OMIM:' * is_omim}{link['db_id'] or ''}"


def _document(place: str, name: str, row: Row, reading: Reading) -> Document:
    passages = [
        (int(start), text)
        for passage in row["passages"]
        for (start, _), text in zip(passage["offsets"], passage["text"], strict=True)
    ]
    marked = [
        Marked(
            f"{place}, entity {entity['id']}",
            str(entity["id"]),
            entity["type"],
            [(int(start), int(end)) for start, end in entity["offsets"]],
            " ".join(entity["text"]),
            tuple(
                dict.fromkeys(
                    concept
                    for link in entity.get("normalized") or ()
                    for concept in reading.concepts(name, _concept(link))
                )
            ),
        )
        for entity in row["entities"] or ()
    ]
    reading.notes["events, which no relation task uses"] += len(row.get("events") or ())
    return placed_document(place, name, passages, marked, reading)


def _relations(place: str, row: Row, document: Document, reading: Reading) -> list[Relation]:
    mentions, gold = {mention.id: mention for mention in document.mentions}, []
    for relation in row.get("relations") or ():
        with reading:
            head, tail = (str(relation[key]) for key in ("arg1_id", "arg2_id"))
            if missing := {head, tail} - mentions.keys():
                raise UserError(
                    f"{place}: a relation names {missing.pop()}, which is no sound entity. "
                    "Correct either."
                )
            gold += reading.relations(
                place, document.id, mentions[head], mentions[tail], relation["type"]
            )
    return gold
