"""SHA-256 digests of files, folders and plain values."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_LARGE_BYTES = 1 << 26


def value_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def remembered_digest(path: Path) -> str:
    """For a file that the keys of hundreds of runs share."""
    status = path.stat()
    return _digest_when(path, status.st_ino, status.st_size, status.st_mtime_ns)


@cache
def _digest_when(path: Path, *_: int) -> str:
    return file_digest(path)


def visible_files(folder: Path) -> dict[str, Path]:
    """Every file below `folder` by its relative name, without `.git` and the like."""
    return {path.relative_to(folder).as_posix(): path for path in _files_below(folder, ())}


def _files_below(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed, but not in a circle."""
    if (real := folder.resolve()) not in above:
        for path in sorted(each for each in folder.iterdir() if not each.name.startswith(".")):
            yield from (
                _files_below(path, (*above, real)) if path.is_dir() else [path] * path.is_file()
            )


def quick_digest(path: Path) -> object:
    """For every call of Snakemake, which must not read gigabytes: a large file goes by its date."""
    status = path.stat()
    if status.st_size > _LARGE_BYTES:
        return [status.st_size, status.st_mtime_ns]
    return content_digest(path)


def content_digest(path: Path) -> str:
    """Of a file or a folder, wherever it lies."""
    if path.is_file():
        return file_digest(path)
    return value_digest({name: file_digest(file) for name, file in visible_files(path).items()})
