"""What a reader is told, and what it has to tell besides its documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from biorebench.corpus.files import Line, SourceFile
from biorebench.corpus.limits import MOST_PROBLEMS, PastLimitError
from biorebench.corpus.model import Document, Level, Mention, Relation, Split, arguments_of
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
    with_gold: bool = True  # without it, a faulty relation is no problem
    expected: int | None = None  # the number of parts, where a reader knows it before the first

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not isinstance(error, UserError) or isinstance(error, PastLimitError):
            return False
        self.problem(str(error))
        return True

    def problem(self, message: str) -> None:
        self.problems.append(message)
        if len(self.problems) >= MOST_PROBLEMS:
            raise PastLimitError(
                f"{self.problems[0]}\nThe reading stopped at {MOST_PROBLEMS:,} problems. "
                "Check `format`."
            ) from None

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

    def rows(self, lines: Iterable[Line], first: re.Pattern[str] | None = None) -> Iterator[Line]:
        """Without a header row, and without a title above that or above the `first`."""
        rest = iter(lines)
        above = list(islice(rest, _LINES_ABOVE))
        for number, (_, line) in enumerate(above):
            is_first = bool(first and first.match(line))
            if is_first or _HEADER.match(line):
                skipped = number + (not is_first)
                self.notes["header and title rows skipped"] += skipped
                return chain(above[skipped:], rest)
            if "\t" in line.strip() or line.startswith("#"):
                break
        return chain(above, rest)

    def all_lines(self, file: SourceFile) -> list[Line]:
        """None of a file that cannot be read to its end."""
        with self:
            return list(file.lines())
        return []


class Part(NamedTuple):
    """What the files hold of one document. It is read before the next is taken."""

    place: str
    name: str
    read: Callable[[Reading], Split]


Parts = Callable[[list[SourceFile], Reading], Iterator[Part]]


def occurs_twice(place: str, document: str) -> UserError:
    return UserError(f"{place}: the document {document} occurs twice. Remove one copy.")


def gathered(parts: Parts, files: list[SourceFile], reading: Reading) -> Split:
    documents: dict[str, Document] = {}
    gold: list[Relation] = []
    for part in parts(files, reading):
        with reading:
            split = part.read(reading)
            for document in split.documents:
                if documents.setdefault(document.id, document) is not document:
                    raise occurs_twice(part.place, document.id)
            gold += split.gold
    return Split(list(documents.values()), gold)


def named(files: list[SourceFile], *suffixes: str) -> list[SourceFile]:
    """A folder may hold other files too. A single file, or one chosen by content, has any name."""
    return [
        each for each in files if each.is_streamed or each.plain_name.endswith(suffixes)
    ] or files
