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
from pathlib import Path, PurePosixPath

from biorebench.corpus.limits import MOST_ARCHIVES, require_within
from biorebench.errors import UserError, first_line
from biorebench.storage.digests import visible_files


@dataclass(frozen=True)
class SourceFile:
    name: str
    read: Callable[[], bytes]
    size: int = 0  # in bytes, as it lies in its folder or as its archive unpacks it
    most_bytes: int = sys.maxsize - 1

    @property
    def plain_name(self) -> str:
        """The file's own name, in lower case and without `.gz`."""
        return PurePosixPath(self.name).name.lower().removesuffix(".gz")

    def content(self) -> bytes:
        _require_size(self.name, self.size, self.most_bytes)
        with unpacking(self.name):
            content = self.read()
            if not self.name.lower().endswith(".gz"):
                return content
            refuse_web_page(self.name, content)
            pieces, size = [], 0
            with gzip.open(io.BytesIO(content)) as stream:
                while piece := stream.read(1 << 24):
                    _require_size(self.name, size := size + len(piece), self.most_bytes)
                    pieces.append(piece)
            return b"".join(pieces)

    def text(self) -> str:
        """With its line ends as they are."""
        content = self.content()
        refuse_web_page(self.name, content)
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise UserError(
                f"{self.name}, line {line}: not UTF-8. Save the file as UTF-8."
            ) from None

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each line that is not blank, after its place: "name, line 3"."""
        # Not splitlines(), which also breaks at characters that abstracts contain.
        for number, line_text in enumerate(re.split(r"\r\n|\r|\n", self.text()), start=1):
            if line_text.strip():
                yield f"{self.name}, line {number}", line_text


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


def files_at(path: Path, most_bytes: int = SourceFile.most_bytes) -> list[SourceFile]:
    """The file at `path`, or all files below it, sorted by name. Nothing is unpacked to disk."""
    holder = on_disk(path)
    if holder is None:
        raise UserError(f"{path}: no such file or folder. Paths count from the working directory.")
    files = [
        SourceFile(str(file), file.read_bytes, file.stat().st_size, most_bytes)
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
        name, read = f"{file.name}/{member.filename}", partial(archive.read, member)
        # zipfile unpacks no more than the size that a member declares.
        source = SourceFile(name, read, member.file_size, file.most_bytes)
        if member.filename.lower().endswith(".zip") and inside[: len(parts)] == parts:
            return _archived(source, inside[len(parts) :], depth + 1)
        if parts[: len(inside)] == inside:
            found.append(source)
    return found
