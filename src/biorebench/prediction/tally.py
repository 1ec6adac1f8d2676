"""What a prediction has to tell besides its relations."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from biorebench.corpus.model import Document, Task, arguments_of
from biorebench.errors import UserError
from biorebench.storage.files import as_text_cell, read_json, write_json, write_tsv

_UNUSED_SHOWN, _TYPES_SHOWN = 10, 12


class Unused(NamedTuple):
    document: str  # empty if the problem lies outside any
    problem: str


@dataclass
class Tally:
    # `documents` that were predicted, those of them `without_pairs`, and `relations`.
    counts: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)  # of mentions
    # By augmentation and type, the mentions that take its knowledge and those that it covers.
    takers: Counter[str] = field(default_factory=Counter)
    covered: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    unused: list[Unused] = field(default_factory=list)

    def add(self, document: Document, task: Task, has_pairs: bool, relations: int) -> None:
        self.counts.update(documents=1, without_pairs=not has_pairs, relations=relations)
        self.types.update(mention.type for mention in document.mentions)
        types = task.argument_types
        self.notes["mentions without an id, which no relation of concepts can name"] += sum(
            each.type in types and not arguments_of(each, task.level) for each in document.mentions
        )

    def leave_out(self, document: str, problem: str) -> None:
        # Either may quote bytes that were not UTF-8.
        self.unused.append(
            Unused(*(each.encode(errors="replace").decode() for each in (document, problem)))
        )

    def require_documents(self, task: Task) -> None:
        if not self.counts["documents"]:
            raise UserError(
                "\n".join(["The input holds no usable document.", *self.warnings(task)])
            )

    def write(self, path: Path) -> None:
        write_json(path, vars(self))

    def add_stored(self, path: Path) -> None:
        stored = read_json(path)
        self.unused += [Unused(*each) for each in stored.pop("unused")]
        for name, counts in stored.items():
            getattr(self, name).update(counts)

    def write_unused(self, path: Path) -> None:
        write_tsv(path, Unused._fields, (list(map(as_text_cell, each)) for each in self.unused))

    def summary(self, task: Task) -> Iterator[str]:
        counts = self.counts
        yield (
            f"{counts['relations']:,} relations in {counts['documents']:,} documents, of which "
            f"{counts['without_pairs']:,} have no pair to ask about."
        )
        for name, count in sorted(self.takers.items()):
            share = self.covered[name] / count
            yield f"Knowledge: {name}: {share:.1%} of {count:,} mentions covered."
        yield from (f"Note: {count:,} {note}" for note, count in (+self.notes).items())
        yield from self.warnings(task)

    def warnings(self, task: Task) -> Iterator[str]:
        if self.counts["documents"] and not any(
            all(self.types[each] for each in pair) for pair in task.pairs
        ):
            wanted = ", ".join(" with ".join(pair) for pair in task.pairs[:_TYPES_SHOWN])
            found = ", ".join(name for name, _ in self.types.most_common(_TYPES_SHOWN))
            found = f"the types {found}" if found else "no mentions"
            yield (
                f"The model relates {wanted}, but the input has {found}. Mentions must be marked, "
                "and `types` renames theirs: --types THEIRS=OURS."
            )
        if self.unused:
            yield f"{len(self.unused):,} documents or files could not be used:"
            yield from (f"  {each.problem}" for each in self.unused[:_UNUSED_SHOWN])
            if len(self.unused) > _UNUSED_SHOWN:
                yield f"  and {len(self.unused) - _UNUSED_SHOWN:,} more."
