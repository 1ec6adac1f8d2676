"""What a reader is told, and what it has to tell besides its documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from biorebench.corpus.files import SourceFile
from biorebench.corpus.limits import MOST_PROBLEMS, PastLimitError
from biorebench.corpus.model import Document, Level, Mention, Relation, arguments_of
from biorebench.errors import UserError

NO_CONCEPT = {"", "-", "-1", "None"}
_HEADER = re.compile(
    r"\W*(pmid|id|(pubmed|doc|document|article|abstract)[ _-]?(id|identifier)?)\W*[\t,;]", re.I
)
_LINES_ABOVE = 5


@lru_cache(maxsize=1 << 16)  # most ids come again and again
def split_ids(given: str, separators: str) -> tuple[str, ...]:
    pieces = re.split(f"[{re.escape(separators)}]", given) if separators else [given]
    ids = (each.strip() for each in pieces)
    return tuple(dict.fromkeys(each for each in ids if each not in NO_CONCEPT))


@dataclass
class Reading:
    """`with reading:` keeps a problem and goes on, so that one pass finds them all."""

    level: Level
    separators: str  # each parts the ids of a composite mention
    notes: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    # Each document's ids as its file has them, from which the separator can be told.
    given_ids: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not isinstance(error, UserError) or isinstance(error, PastLimitError):
            return False
        self.problems.append(str(error))
        if len(self.problems) >= MOST_PROBLEMS:
            raise PastLimitError(
                f"{self.problems[0]}\nThe reading stopped at {MOST_PROBLEMS:,} problems. "
                "Check `format`."
            ) from None
        return True

    def concepts(self, document: str, given: str) -> tuple[str, ...]:
        self.given_ids[document].add(given)
        return split_ids(given, self.separators)

    def relations(
        self, place: str, document: str, head: Mention, tail: Mention, label: str
    ) -> list[Relation]:
        """For a format whose relations join mentions."""
        for mention in (head, tail):
            if not arguments_of(mention, self.level):
                raise UserError(
                    f"{place}: the relation's {mention.text[:40]!r} has no concept id. Give it "
                    "one, or set `level: mention`."
                )
        pairs = list(product(arguments_of(head, self.level), arguments_of(tail, self.level)))
        if len(pairs) > 1:
            self.notes["relations of a mention with several ids, taken to hold for each"] += 1
        return [Relation(document, *pair, label) for pair in pairs]

    def rows(
        self, file: SourceFile, first: re.Pattern[str] | None = None
    ) -> Iterator[tuple[str, str]]:
        """Its lines, without a header row, and without a title above that or above the `first`."""
        lines: list[tuple[str, str]] = []
        with self:
            lines = list(file.lines())
        for number, (_, line) in enumerate(lines[:_LINES_ABOVE]):
            is_first = bool(first and first.match(line))
            if is_first or _HEADER.match(line):
                skipped = number + (not is_first)
                self.notes["header and title rows skipped"] += skipped
                return iter(lines[skipped:])
            if "\t" in line.strip() or line.startswith("#"):
                break
        return iter(lines)


def add_once(documents: dict[str, Document], place: str, document: Document) -> None:
    if documents.setdefault(document.id, document) is not document:
        raise UserError(f"{place}: the document {document.id} occurs twice. Remove one copy.")


def named(files: list[SourceFile], *suffixes: str) -> list[SourceFile]:
    """A folder may hold other files too, and a single file may have any name."""
    return [file for file in files if file.plain_name.endswith(suffixes)] or files
