"""Parsing XML and JSON, and saying where they are broken."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from biorebench.corpus.files import SourceFile, refuse_web_page
from biorebench.corpus.limits import PastLimitError
from biorebench.errors import UserError, first_line

Element = etree._Element
_OWN_ENTITIES: Any = "internal"  # lxml takes it since version 5, and its stubs do not know


def parse_xml(file: SourceFile) -> Element:
    """No other file or address is opened. libxml2 limits nesting and what entities expand to."""
    content = file.content()
    refuse_web_page(file.name, content)
    parser = etree.XMLParser(resolve_entities=_OWN_ENTITIES, no_network=True, remove_comments=True)
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.split(", line")[0].split(", use XML_")[0].split(", see xml")[0].strip()
        raise UserError(
            f"{file.name}, line {error.lineno}: broken XML ({cause}). Mend or replace it."
        ) from None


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
