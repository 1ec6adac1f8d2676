"""Sizes past which a corpus is refused. A long full-text article has a tenth of a document's."""

from biorebench.errors import UserError

MOST_CHARACTERS, MOST_MENTIONS = 2_000_000, 20_000  # of a document
MOST_PAIRS = 1_000_000  # of a new document's arguments
MOST_BYTES = 1 << 30  # of a file, and of what is read from one archive, unpacked
MOST_RECORD_BYTES = 1 << 27  # of a line, and of a document with its markup
MOST_ARCHIVES = 3  # one inside the other
MOST_PROBLEMS = 1000


class PastLimitError(UserError):
    """Unlike another problem, it ends the reading at once."""


def require_within(place: str, count: int, limit: int, what: str, advice: str) -> None:
    if count > limit:
        raise PastLimitError(f"{place}: more than {limit:,} {what}. {advice}")


def require_document_size(place: str, characters: int = 0, mentions: int = 0) -> None:
    advice = "Divide it into several documents."
    require_within(place, characters, MOST_CHARACTERS, "characters in a document", advice)
    require_within(place, mentions, MOST_MENTIONS, "mentions in a document", advice)


def require_record_size(place: str, size: int) -> None:
    advice = "Check the format, or divide the document."
    require_within(place, size, MOST_RECORD_BYTES, "bytes in one line or document", advice)
