"""Holding a mention's offsets to its text, and placing passages by theirs."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from biorebench.corpus.limits import require_document_size
from biorebench.corpus.model import Document, Mention, Span
from biorebench.corpus.readers.reading import Reading
from biorebench.corpus.sentences import document_of, trimmed
from biorebench.errors import UserError

_WIDEST_GAP = 100_000  # between two passages, in characters
Passage = tuple[int, str]  # its offset and its text


def words_of(text: str) -> list[str]:
    """Equal whatever the white space, and whether or not accents are characters of their own."""
    return unicodedata.normalize("NFC", text).split()


def checked_span(place: str, text: str, start: int, end: int, given: str) -> tuple[int, int]:
    """The span without white space at its ends, if it covers the text that the file gives."""
    if 0 <= start < end <= len(text) and text[start:end] == given == given.strip():
        return start, end
    if 0 <= start < end <= len(text) and words_of(text[start:end]) == words_of(given) != []:
        return trimmed(text, start, end)
    if given and text.encode()[start:end] == given.encode():
        advice = "They count bytes; make them count characters."
    else:
        advice = "Correct the offsets, which count characters from 0, or the text."
    raise UserError(
        f"{place}: the offsets {start}-{end} cover {text[start:end][:80]!r}, "
        f"but the mention is {given[:80]!r}. {advice}"
    )


def nearest_span(text: str, start: int, given: str) -> tuple[int, int] | None:
    """Where these words stand closest to `start`, if they occur at all."""
    words, start = given.strip(), max(0, start)
    places = (text.rfind(words, 0, start + len(words)), text.find(words, start))
    nearest = min(
        (each for each in places if each >= 0), key=lambda each: abs(each - start), default=None
    )
    return (nearest, nearest + len(words)) if words and nearest is not None else None


class Marked(NamedTuple):
    """A mention as a file gives it, before its offsets are checked."""

    place: str
    id: str
    type: str
    pieces: Sequence[Span]
    text: str
    concepts: tuple[str, ...] = ()

    def misses(self, text: str, spelled: Callable[[str], str] = str) -> bool:
        covered = "".join(text[start:end] for start, end in self.pieces)
        is_inside = all(end <= len(text) for _, end in self.pieces)
        return not is_inside or covered.replace(" ", "") != spelled(self.text).replace(" ", "")

    def mention(self, text: str, reading: Reading, may_move: bool = False) -> Mention:
        start, end = min(self.pieces)[0], max(last for _, last in self.pieces)
        given = self.text
        if len(self.pieces) > 1:
            # Corpora spell these loosely, so only their bounds can be held to.
            given = text[start:end]
            if " ".join(text[first:last] for first, last in self.pieces) != self.text:
                reading.notes[
                    "discontinuous mentions whose fragments differ from their given text"
                ] += 1
        elif (
            may_move
            and words_of(text[start:end]) != words_of(given)
            and (near := nearest_span(text, start, given))
        ):
            reading.notes[
                "mentions moved from wrong offsets to the nearest place of their text"
            ] += 1
            start, end = near
        span = checked_span(self.place, text, start, end, given)
        return Mention(self.id, self.type, *span, self.text, self.concepts)


def checked_mentions(
    place: str, text: str, marked: Sequence[Marked], reading: Reading, may_move: bool = False
) -> dict[str, Mention]:
    require_document_size(place, len(text), len(marked))
    mentions: dict[str, Mention] = {}
    for each in marked:
        with reading:
            if each.id in mentions:
                raise UserError(f"{each.place}: {each.id} occurs twice. Give each its own id.")
            mentions[each.id] = each.mention(text, reading, may_move)
    return mentions


def _placed(place: str, passages: Sequence[Passage]) -> tuple[str, list[Span]]:
    pieces, spans, end = [], [], 0
    for offset, text in sorted(passages, key=lambda passage: passage[0]):
        if not end <= offset <= end + _WIDEST_GAP:
            raise UserError(
                f"{place}: a passage starts at {offset}, but the text before it ends at {end}. "
                "Correct its offset, which counts the document's characters."
            )
        pieces += [" " * (offset - end), text]
        spans.append((offset, end := offset + len(text)))
        require_document_size(place, end)
    return "".join(pieces), spans


def _bytewise(text: str) -> str:
    """A character for each byte of its UTF-8."""
    return text.encode().decode("latin-1")


def _from_bytes(
    place: str, passages: Sequence[Passage], marked: Sequence[Marked], misses: int
) -> tuple[str, list[Span], list[Marked]] | None:
    """The same in characters, if more mentions fit when their offsets are taken to count bytes."""
    wide, spans = _placed(place, [(offset, _bytewise(text)) for offset, text in passages])
    if sum(each.misses(wide, _bytewise) for each in marked) >= misses:
        return None
    # UTF-8 continues a character with the bytes 0x80 to 0xBF.
    before = [0, *accumulate(not "\x80" <= byte < "\xc0" for byte in wide)]

    def narrowed(pieces: Sequence[Span]) -> list[Span]:
        return [
            (before[start], before[end]) if 0 <= start <= end < len(before) else (start, end)
            for start, end in pieces
        ]

    moved = [each._replace(pieces=narrowed(each.pieces)) for each in marked]
    return wide.encode("latin-1").decode(), narrowed(spans), moved


def placed_document(
    place: str, name: str, passages: Sequence[Passage], marked: Sequence[Marked], reading: Reading
) -> Document:
    """From passages and mentions whose offsets count in the whole document."""
    text, spans = _placed(place, passages)
    require_document_size(place, mentions=len(marked))
    if not text.isascii() and (misses := sum(each.misses(text) for each in marked)):
        with suppress(UserError):
            if found := _from_bytes(place, passages, marked, misses):
                text, spans, marked = found
                reading.notes["documents whose offsets count bytes, and were converted"] += 1
    mentions = tuple(checked_mentions(place, text, marked, reading, may_move=True).values())
    return document_of(name, text, spans, mentions)
