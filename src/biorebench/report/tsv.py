"""Tables as TSV."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from biorebench.report.results import Row
from biorebench.storage.files import as_text_cell, tsv_text, write_bytes

DASH = "-"


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:z.2f}"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text if text == DASH else as_text_cell(text)


def as_tsv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    return tsv_text(list(map(_cell_text, header)), (list(map(_cell_text, row)) for row in rows))


def rows_as_tsv(rows: list[Row], columns: Sequence[str] | None = None) -> str:
    columns = columns or list(rows[0])
    return as_tsv(columns, (map(row.get, columns) for row in rows))


def write_table(path: Path, rows: list[Row], columns: Sequence[str] | None = None) -> None:
    write_bytes(path, rows_as_tsv(rows, columns).encode())
