"""Stored files are whole or absent: each is written beside its place, then renamed."""

import csv
import errno
import io
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

# The files of a prepared table, named here for those who must not import Polars.
TABLE, ACCOUNT = "table.parquet", "account.json"


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """For libraries that write a file by its name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        yield draft
        with draft.open("rb") as stream:
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        if error.errno is not None:
            error.filename = str(path)  # a failed write names no file, or only the draft
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    with drafting(path) as draft, draft.open("wb") as stream:
        yield stream


def require_room(folder: Path) -> None:
    """With no room at all, Snakemake would fail on its own lock files, and with a traceback."""
    if shutil.disk_usage(folder).free < 1 << 20:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def write_json(path: Path, value: object) -> None:
    write_bytes(path, (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode())


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def as_text_cell(text: str) -> str:
    """A spreadsheet would run such a cell as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def tsv_rows(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def tsv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return tsv_rows([header]) + tsv_rows(rows)


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_bytes(path, tsv_text(header, rows).encode())


def read_tsv(path: Path) -> list[list[str]]:
    """The rows below the header of a file that `write_tsv` wrote."""
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t"))[1:]
