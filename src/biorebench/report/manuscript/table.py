"""A table for readers, apart from its format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from biorebench.report.tsv import DASH

Key = str | tuple[str, str]  # a column's title, or its group's and its own
Line = dict[Any, Any]  # by Key
SIGMA, MINUS = "\N{GREEK SMALL LETTER SIGMA}", "\N{MINUS SIGN}"


class Shown(NamedTuple):
    """A number that readers see in a form of its own."""

    value: object
    text: str


class Column(NamedTuple):
    group: str
    title: str
    is_numeric: bool


def signed(value: float) -> Shown:
    return Shown(value, f"{value:+z.2f}".replace("-", MINUS))


def probability(p: float) -> Shown:
    return Shown(f"{p:.3g}", "<0.001" if p < 0.001 else f"{p:.3f}")


def p_is(p: float) -> str:
    text = probability(p).text
    return f"p < {text[1:]}" if text.startswith("<") else f"p = {text}"


def setting(value: object) -> object:
    """Two decimals would make every learning rate 0.00."""
    return Shown(str(value), f"{value:g}".replace("e-0", "e-")) if type(value) is float else value


def text_of(value: object) -> str:
    match value:
        case None:
            return ""
        case Shown():
            return value.text
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.2f}"
        case int():
            return f"{value:,}"
    return " ".join(str(value).split())


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    lines: list[Line]
    section: str | None = None  # the column whose values are headings
    notes: Sequence[str] = ()
    counterpart: str = ""  # in the papers

    @cached_property
    def keys(self) -> list[Key]:
        """Of the columns that hold something, with those of a group side by side."""
        given = dict.fromkeys(key for line in self.lines for key in line if key != self.section)
        kept = [key for key in given if any(text_of(line.get(key)) for line in self.lines)]
        groups = [key[0] if isinstance(key, tuple) else key for key in kept]
        return [key for _, key in sorted(enumerate(kept), key=lambda k: groups.index(groups[k[0]]))]

    @cached_property
    def columns(self) -> list[Column]:
        return [
            Column(*(key if isinstance(key, tuple) else ("", key)), self._is_numeric(key))
            for key in self.keys
        ]

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each with the number of columns that it spans. Empty if no column is in one."""
        groups = [column.group for column in self.columns]
        return [(group, len(list(its))) for group, its in groupby(groups)] if any(groups) else []

    def sections(self, lines: Iterable[Line] | None = None) -> list[tuple[str, list[list[str]]]]:
        """Each heading, with the text of its rows."""
        grouped = groupby(lines or self.lines, lambda line: text_of(line.get(self.section or "")))
        return [
            (heading, [[text_of(line.get(key)) for key in self.keys] for line in its])
            for heading, its in grouped
        ]

    def _is_numeric(self, key: Key) -> bool:
        values = (line.get(key) for line in self.lines)
        return all(not isinstance(value, str) or value in (DASH, "") for value in values)
