"""BigBio's `kb` schema, as Parquet or JSON Lines."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from biorebench.corpus.files import SourceFile
from biorebench.corpus.model import Document, Relation, Split
from biorebench.corpus.readers.markup import expecting, parse_json
from biorebench.corpus.readers.offsets import Marked, placed_document
from biorebench.corpus.readers.reading import Reading, add_once, named
from biorebench.errors import UserError, first_line

Row = dict[str, Any]
_LAYOUT = "BigBio's kb schema"


def read_bigbio(files: list[SourceFile], reading: Reading) -> Split:
    documents: dict[str, Document] = {}
    gold: list[Relation] = []
    for file in named(files, ".parquet", ".jsonl", ".json"):
        with reading:
            for place, row in _rows(file):
                with reading, expecting(place, _LAYOUT):
                    parsed = parse_json(place, row) if isinstance(row, str) else row
                    document = _document(place, parsed, reading)
                    add_once(documents, place, document)
                    gold += _relations(place, parsed, document, reading)
    return Split(list(documents.values()), gold)


def _rows(file: SourceFile) -> Iterator[tuple[str, Row | str]]:
    content = file.content()
    if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        yield from _numbered(file, parse_json(file.name, content))
        return
    if not content.startswith(b"PAR1"):
        yield from file.lines()
        return
    import polars as pl  # here, since every reading of a config imports the readers

    try:
        rows = pl.read_parquet(io.BytesIO(content)).iter_rows(named=True)
    except pl.exceptions.PolarsError as error:
        raise UserError(f"{file.name}: broken Parquet ({first_line(error)}). Replace it.") from None
    yield from _numbered(file, rows)


def _numbered(file: SourceFile, rows: Iterable[Row]) -> Iterator[tuple[str, Row]]:
    return ((f"{file.name}, row {number}", row) for number, row in enumerate(rows, start=1))


def _concept(link: Row) -> str:
    # An OMIM id is a bare number, like a gene's.
    is_omim = str(link.get("db_name")).upper() == "OMIM" and str(link["db_id"]).isdecimal()
    return f"{'OMIM:' * is_omim}{link['db_id'] or ''}"


def _document(place: str, row: Row, reading: Reading) -> Document:
    name = str(row["document_id"] or row["id"]).strip()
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
