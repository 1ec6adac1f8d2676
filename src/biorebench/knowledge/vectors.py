"""Vector tables from Parquet, TSV, CSV and word2vec text."""

import io
import re
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from biorebench.corpus.files import SourceFile
from biorebench.errors import UserError, first_line
from biorebench.sources.delimited import (
    ID_HEADINGS,
    SEPARATORS,
    Row,
    likely_separator,
    source_files,
    split_rows,
)
from biorebench.sources.source import Source

_LINES_AT_ONCE = 2000
_WORD2VEC_HEADER = re.compile(r"\s*(\d+)\s+(\d+)\s*")


def vector_table(
    ids: list[str], vectors: NDArray[np.float32], places: list[str] | str
) -> pl.DataFrame:
    """`places` names where each row, or all of them, came from."""
    table = pl.DataFrame({"id": pl.Series(ids, dtype=pl.String), "vector": vectors})
    table = table.with_columns(
        place=pl.lit(places) if isinstance(places, str) else pl.Series(places)
    )
    for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1))[:1].tolist():
        raise UserError(
            f"{table['place'][row]}: the vector of {ids[row]} has a missing or infinite number. "
            "Mend or remove it."
        )
    return table


def read_vectors(source: Source) -> pl.DataFrame:
    tables = [
        _from_parquet(file)
        if Path(file.plain_name).suffix in (".parquet", ".pq")
        else _from_text(file, source)
        for file in source_files(source)
    ]
    if len({table.schema["vector"] for table in tables}) > 1:
        raise UserError(
            f"knowledge.{source.name}: its files' vectors differ in size. Make two sources."
        )
    return pl.concat(tables)


def _from_parquet(file: SourceFile) -> pl.DataFrame:
    try:
        table = pl.read_parquet(io.BytesIO(file.content()))
        named = [
            name
            for each in ID_HEADINGS
            for name in table.columns
            if re.fullmatch(each, name.lower())
        ]
        texts = [name for name, kind in table.schema.items() if kind == pl.String]
        key = [*named, *texts, *table.columns][0]
        lists = [name for name, kind in table.schema.items() if kind in (pl.List, pl.Array)]
        # pandas stores an index that was filtered as a column of its own.
        numbers = table.drop(key, "^__index_level_.*$").select(pl.selectors.numeric())
        if len(lists) > 1 or not (lists or numbers.width) or table[key].has_nulls():
            raise ValueError("expected an id in every row, and one list column or number columns")
        rows = table[lists[0]].cast(pl.List(pl.Float32)) if lists else None
        matrix = numbers.to_numpy() if rows is None else rows.list.to_array(len(rows[0])).to_numpy()
        ids = table[key].cast(pl.String).to_list()
    except (pl.exceptions.PolarsError, ValueError, IndexError, TypeError) as error:
        raise UserError(f"{file.name}: not a table of vectors ({first_line(error)}).") from None
    places = [f"{file.name}, row {row + 1}" for row in range(len(ids))]
    return vector_table(ids, matrix.astype(np.float32), places)


def _numbers(cells: list[str]) -> NDArray[np.float32] | None:
    if len(cells) == 1:  # a whole vector in one cell, perhaps as Python prints it
        cells = re.split(r"\s*[,;]\s*|\s+", cells[0].strip("[]() "))
    try:
        return np.array(cells, np.float32) if cells else None
    except ValueError:
        return None


def _is_header(cells: list[str]) -> bool:
    """pandas names columns by counting, and its index by nothing."""
    counts = any(cells[1:] == [str(start + n) for n in range(len(cells) - 1)] for start in (0, 1))
    is_named = not cells[0] or re.fullmatch(ID_HEADINGS[0], cells[0].strip("# ").lower())
    return _numbers(cells[1:]) is None or bool(is_named and counts)


def _rows(lines: list[tuple[str, str]], separator: str) -> list[Row]:
    if separator == " ":
        return [(place, line.split()) for place, line in lines]
    if separator != ",":
        # Spreadsheets that part cells by a semicolon write decimal commas.
        lines = [
            (
                place,
                re.sub(r"(?<=\d),(?=\d)", ".", line)
                if "," in line and line.count(separator) > 1
                else line,
            )
            for place, line in lines
        ]
    return split_rows(lines, separator)


def _from_text(file: SourceFile, source: Source) -> pl.DataFrame:
    lines = list(file.lines())
    promised = _WORD2VEC_HEADER.fullmatch(lines[0][1]) if lines else None
    lines = lines[1:] if promised else lines
    last = [line for _, line in lines[-20:]]
    separator = likely_separator(last, (*SEPARATORS, " ")) or " "
    ids: list[str] = []
    places: list[str] = []
    vectors: list[NDArray[np.float32]] = []
    above: list[Row] = []
    for start in range(0, len(lines), _LINES_AT_ONCE):
        for place, cells in _rows(lines[start : start + _LINES_AT_ONCE], separator):
            if not vectors and _is_header(cells):
                above.append((place, cells))
                continue
            vectors.append(_vector(place, cells, len(vectors[0]) if vectors else None))
            ids.append(cells[0])
            places.append(place)
    if not vectors:
        raise UserError(
            f"{above[-1][0] if above else file.name}: no vectors. Each line needs an id first, and "
            "then numbers alone. Move or remove other columns, or save the table as Parquet."
        )
    for place, cells in above:
        # A first row with a bad number must not pass for a header.
        numbers = [_numbers([cell]) is not None for cell in cells[1:]]
        if len(numbers) == len(vectors[0]) and any(numbers) and _numbers(cells[1:]) is None:
            _vector(place, cells, None)
    source.notes["header lines skipped"] += len(above)
    if promised and (len(vectors), len(vectors[0])) != tuple(map(int, promised.groups())):
        raise UserError(
            f"{file.name}, line 1: it promises {promised[1]} vectors of {promised[2]} numbers, but "
            f"{len(vectors)} of {len(vectors[0])} follow. Check that the file is whole."
        )
    return vector_table(ids, np.stack(vectors), places)


def _vector(place: str, cells: list[str], size: int | None) -> NDArray[np.float32]:
    vector = _numbers(cells[1:])
    if vector is None or not cells[0]:
        raise UserError(f"{place}: expected an id, then numbers alone. Mend or remove the line.")
    if size not in (None, len(vector)):
        raise UserError(f"{place}: {len(vector)} numbers, where the rows above have {size}.")
    return vector
