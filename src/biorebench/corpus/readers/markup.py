"""Parsing XML and JSON a document at a time, and saying where they are broken."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count, islice
from typing import Any, TypeVar

import ijson
from lxml import etree

from biorebench.corpus.files import SourceFile, checked_line, refuse_web_page
from biorebench.corpus.limits import PastLimitError, require_record_size
from biorebench.corpus.readers.reading import Reading
from biorebench.errors import UserError, first_line

Element = etree._Element
_WHOLE_JSON_BYTES = 1 << 20
_DOCUMENT_KEY = "passages"  # in BioC and in BigBio
Found = TypeVar("Found")


def _fed(file: SourceFile, feed: Callable[[bytes], Iterator[Found]]) -> Iterator[Found]:
    """What a parser finds in the file's pieces. An empty piece tells it the end."""
    waiting = 0
    for piece in chain(file.pieces(), [b""]):
        require_record_size(file.name, waiting := waiting + len(piece))
        for found in feed(piece):
            waiting = 0
            yield found


def xml_documents(file: SourceFile) -> Iterator[Element]:
    """No other file or address is opened. libxml2 limits nesting and what entities expand to."""
    refuse_web_page(file.name, file.head(512))
    options: Any = {"resolve_entities": "internal", "no_network": True, "remove_comments": True}
    parser: Any = etree.XMLPullParser(["end"], tag="document", **options)

    def feed(piece: bytes) -> Iterator[Element]:
        fault = None
        try:
            parser.feed(piece) if piece else parser.close()
        except etree.XMLSyntaxError as error:
            fault = error
        for _, element in parser.read_events():
            if fault and element.getnext() is None:
                break  # lxml also ends the element that the fault has left open
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]
            yield element
        if fault:
            cause = re.split(", (line|use XML_|see xml)", fault.msg)[0].strip()
            raise UserError(
                f"{file.name}, line {fault.lineno}: broken XML ({cause}). Mend or replace it."
            )

    return _fed(file, feed)


def json_values(file: SourceFile) -> Iterator[Any]:
    """The file's value or, of a list, its items. Of a large file, its documents one by one."""
    head = file.head(_WHOLE_JSON_BYTES)
    path = _documents_path(head) if len(head) == _WHOLE_JSON_BYTES else None
    if path is None:
        value = parse_json(file.name, file.content())
        return iter(value if value and isinstance(value, list) else [value])
    found = ijson.sendable_list()
    parser, pieces = ijson.items_coro(found, path, multiple_values=True, use_float=True), count()

    def feed(piece: bytes) -> Iterator[Any]:
        fault = None
        try:
            piece = piece if next(pieces) else piece.removeprefix(BOM_UTF8)
            parser.send(piece) if piece else parser.close()
        except (ijson.JSONError, UnicodeDecodeError) as error:
            fault = error
        yield from found
        found.clear()
        if fault:
            if not file.is_streamed:
                parse_json(file.name, file.content())  # it knows the line
            raise UserError(f"{file.name}: broken JSON ({first_line(fault)}). Mend or replace it.")

    return _fed(file, feed)


def _documents_path(head: bytes) -> str | None:
    """Where the first document stands, as ijson names it."""
    with suppress(ijson.JSONError, UnicodeDecodeError):
        for path, event, value in islice(ijson.parse(head.removeprefix(BOM_UTF8)), 2000):
            if (event, value) == ("map_key", _DOCUMENT_KEY):
                return str(path)
    return None


def json_lines(file: SourceFile, reading: Reading) -> Iterator[tuple[str, Any]]:
    """Each sound line's place and value."""
    for place, line in file.unchecked_lines():
        with reading:
            yield place, parse_json(*checked_line(place, line))


def parse_json(place: str, content: bytes | str) -> Any:
    """`place` is the file, or a line of it."""
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        line = f", line {error.lineno}" if isinstance(content, bytes) else ""
        raise UserError(f"{place}{line}: broken JSON ({error.msg}). Mend or replace it.") from None
    except UnicodeDecodeError:
        raise UserError(f"{place}: not UTF-8. Save the file as UTF-8.") from None
    except RecursionError:
        raise PastLimitError(f"{place}: JSON nested deeper than any corpus is.") from None


@contextmanager
def expecting(place: str, layout: str) -> Iterator[None]:
    """Around code that takes a parsed file's keys and types for granted."""
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"no {error}" if isinstance(error, KeyError) else first_line(error)
        raise UserError(f"{place}: not {layout} ({cause}). Mend it, or check `format`.") from None
