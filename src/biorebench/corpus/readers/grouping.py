"""Gathering each document's lines, wherever they stand in the files, in little memory."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby, islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from biorebench.corpus.files import checked_line
from biorebench.corpus.limits import MOST_RECORD_BYTES, require_record_size
from biorebench.corpus.model import Split
from biorebench.corpus.readers.reading import Part, Reading
from biorebench.errors import UserError

_ROWS_AT_ONCE = 1000


class Row(NamedTuple):
    place: str
    text: str
    table: str = ""


ReadRows = Callable[[list[Row], Reading], Split]


def parts_by_id(
    rows: Iterable[tuple[str, Row]], read: ReadRows, reading: Reading, begins: Callable[[Row], bool]
) -> Iterator[Part]:
    """`rows` come after their document's id. The parts come in the order of their first rows.

    A second row that `begins` a document begins a copy of it.
    """
    try:
        # SQLite keeps a database without a name in a temporary file, once it outgrows its cache.
        with closing(sqlite3.connect("", check_same_thread=False)) as stored:
            stored.execute("CREATE TABLE runs (document, size, rows)")
            stored.executemany("INSERT INTO runs VALUES (?, ?, ?)", _runs(rows))
            stored.execute("CREATE INDEX by_document ON runs (document)")
            (reading.expected,) = stored.execute(
                "SELECT count(DISTINCT document) FROM runs"
            ).fetchone()
            sizes = "SELECT document, sum(size) FROM runs GROUP BY document ORDER BY min(rowid)"
            for document, size in stored.execute(sizes):
                runs = stored.execute(
                    "SELECT rows FROM runs WHERE document = ? ORDER BY rowid", [document]
                )
                held = runs if size <= MOST_RECORD_BYTES else islice(runs, 1)
                its = [Row(*row) for (run,) in held for row in json.loads(run)]
                starts = [0, *[place for place, row in enumerate(its) if begins(row)][1:], len(its)]
                for start, end in pairwise(starts):
                    copy = partial(_read, its[start:end], size, read)
                    yield Part(its[start].place, json.loads(document), copy)
    except sqlite3.OperationalError as error:
        raise UserError(
            f"The input's lines cannot be sorted by document ({error}). Set TMPDIR to a folder "
            "with room for twice the unpacked input."
        ) from None


def _runs(rows: Iterable[tuple[str, Row]]) -> Iterator[tuple[str, int, str]]:
    """As JSON, which can hold the bytes that were not UTF-8."""
    for document, run in groupby(rows, itemgetter(0)):
        while some := [row for _, row in islice(run, _ROWS_AT_ONCE)]:
            text = json.dumps(some)
            yield json.dumps(document), len(text), text


def _read(rows: list[Row], size: int, read: ReadRows, reading: Reading) -> Split:
    require_record_size(rows[0].place, size)
    for row in rows:
        checked_line(row.place, row.text)
    return read(rows, reading)
