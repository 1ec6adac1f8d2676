"""Opening corpus files. A path may lead through zip archives as if they were folders."""

import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from pathlib import Path, PurePosixPath
from typing import Any

from biorebench.corpus.limits import (
    MOST_ARCHIVES,
    MOST_RECORD_BYTES,
    require_record_size,
    require_within,
)
from biorebench.errors import UserError, first_line
from biorebench.storage.digests import visible_files

_NO_LIMIT = sys.maxsize - 1
_HEAD_BYTES = 1 << 18
_UNDECODED = re.compile("[\udc80-\udcff]")
Line = tuple[str, str]  # its place, such as "name, line 3", and its text


@dataclass(frozen=True)
class SourceFile:
    name: str
    open: Callable[[], Any]  # a buffered, binary stream
    size: int = 0  # in bytes, as it lies in its folder or as its archive unpacks it
    most_bytes: int = _NO_LIMIT
    is_streamed: bool = False  # then `most_bytes` holds only for what is read in one piece

    @property
    def plain_name(self) -> str:
        """The file's own name, in lower case and without `.gz`."""
        return PurePosixPath(self.name).name.lower().removesuffix(".gz")

    @contextmanager
    def stream(self, is_limited: bool | None = None) -> Iterator[Any]:
        is_limited = not self.is_streamed if is_limited is None else is_limited
        most = self.most_bytes if is_limited else _NO_LIMIT
        _require_size(self.name, self.size, most)
        with unpacking(self.name), self.open() as raw:
            if not self.name.lower().endswith(".gz"):
                yield raw
                return
            refuse_web_page(self.name, raw.peek(512))
            with gzip.open(raw) as unpacked:
                if most < _NO_LIMIT:
                    _require_size(self.name, unpacked.seek(most + 1), most)
                    unpacked.rewind()
                yield unpacked

    def head(self, size: int = _HEAD_BYTES) -> bytes:
        with self.stream(is_limited=False) as stream:
            return bytes(stream.read(size))

    def content(self) -> bytes:
        with self.stream(is_limited=True) as stream:
            return bytes(stream.read())

    def pieces(self) -> Iterator[bytes]:
        with self.stream() as stream:
            yield from iter(partial(stream.read, _HEAD_BYTES), b"")

    def text(self) -> str:
        """With its line ends as they are."""
        content = self.content()
        refuse_web_page(self.name, content)
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise _not_utf8(f"{self.name}, line {line}") from None

    def lines(self) -> Iterator[Line]:
        """Each line that is not blank."""
        return starmap(checked_line, self.unchecked_lines())

    def unchecked_lines(self) -> Iterator[Line]:
        """For a caller to whom a line that is not UTF-8 costs one document, and not the file."""
        with self.stream() as stream:
            refuse_web_page(self.name, stream.peek(512))
            text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
            lines = iter(partial(text.readline, MOST_RECORD_BYTES + 1), "")
            for number, line in enumerate(lines, start=1):
                if len(line) > MOST_RECORD_BYTES:
                    require_record_size(f"{self.name}, line {number}", len(line))
                # Files that `cat` has joined have a BOM each.
                if (bare := line.removeprefix("\ufeff").removesuffix("\n")).strip():
                    yield f"{self.name}, line {number}", bare


def _not_utf8(place: str) -> UserError:
    return UserError(f"{place}: not UTF-8. Save the file as UTF-8.")


def checked_line(place: str, line: str) -> Line:
    if not line.isascii() and _UNDECODED.search(line):
        raise _not_utf8(place)
    return place, line


def _require_size(name: str, size: int, most_bytes: int) -> None:
    require_within(name, size, most_bytes, "bytes when unpacked", "Divide it into several files.")


def refuse_web_page(name: str, content: bytes) -> None:
    if re.match(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", content[:512], re.I):
        raise UserError(
            f"{name}: this is an HTML page, perhaps a login or error page, and not the data. "
            "Fetch the file itself in a browser, and name it in the config."
        )


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise UserError(
            f"{name}: a damaged archive ({first_line(error)}). Delete it and fetch it again."
        ) from None
    except RuntimeError as error:  # zipfile's, for a password or a compression that it lacks
        raise UserError(f"{name}: {first_line(error)}. Unpack it, and name the folder.") from None


def on_disk(path: Path) -> Path | None:
    """The file or folder that holds `path`: itself, or the archive that it leads into."""
    if path.exists():
        return path
    return next((parent for parent in path.parents if parent.is_file()), None)


def files_at(path: Path, most_bytes: int = _NO_LIMIT) -> list[SourceFile]:
    """The file at `path`, or all files below it, sorted by name. Nothing is unpacked to disk."""
    holder = on_disk(path)
    if holder is None:
        raise UserError(f"{path}: no such file or folder. Paths count from the working directory.")
    if not (holder.is_file() or holder.is_dir()):
        raise UserError(
            f"{path} is a pipe or device, which cannot be read twice. Save it as a file."
        )
    files = [
        SourceFile(str(file), partial(file.open, "rb"), file.stat().st_size, most_bytes)
        for file in (visible_files(holder).values() if holder.is_dir() else [holder])
    ]
    if holder != path or (holder.is_file() and holder.suffix.lower() == ".zip"):
        files = _archived(files[0], path.relative_to(holder).parts, 1)
        _require_size(str(path), sum(file.size for file in files), most_bytes)
    if not files:
        raise UserError(f"{path}: no files there. Check the path, also its part inside an archive.")
    return sorted(files, key=lambda file: file.name)


def _archived(file: SourceFile, inside: tuple[str, ...], depth: int) -> list[SourceFile]:
    require_within(file.name, depth, MOST_ARCHIVES, "nested archives", "Unpack the outer ones.")
    content = file.content()
    refuse_web_page(file.name, content)
    with unpacking(file.name):
        archive = zipfile.ZipFile(io.BytesIO(content))
    found = []
    for member in archive.infolist():
        parts = PurePosixPath(member.filename).parts
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in parts if part != "..")
        if member.is_dir() or is_hidden:
            continue
        name, opener = f"{file.name}/{member.filename}", partial(archive.open, member)
        # zipfile unpacks no more than the size that a member declares.
        source = SourceFile(name, opener, member.file_size, file.most_bytes)
        if member.filename.lower().endswith(".zip") and inside[: len(parts)] == parts:
            return _archived(source, inside[len(parts) :], depth + 1)
        if parts[: len(inside)] == inside:
            found.append(source)
    return found
