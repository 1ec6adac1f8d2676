"""From a corpus's entry and files to its task, splits and official gold."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from biorebench.corpus.entry import CorpusEntry
from biorebench.corpus.files import files_at
from biorebench.corpus.limits import MOST_BYTES
from biorebench.corpus.model import SPLITS, Corpus, Document, Relation, Split, Task, id_key
from biorebench.corpus.readers.formats import FORMATS
from biorebench.corpus.readers.reading import Reading, split_ids
from biorebench.corpus.spelling import concepts_as_mention_ids, respell
from biorebench.corpus.splits import check_apart, complete_splits
from biorebench.corpus.task import argument_types, settle_task, type_pairs
from biorebench.errors import UserError, suggestion

# Gives documents other mentions than their files' own, and adds to the notes.
Tag = Callable[[list[Document], Counter[str]], list[Document]]
_OTHER_SEPARATORS = (",", ";", "|", "|,;")
_PROBLEMS_SHOWN = 10


class FaultyCorpusError(UserError):
    def __init__(self, problems: list[str], rest: Corpus | None) -> None:
        more = len(problems) - _PROBLEMS_SHOWN
        ending = [f"There are {more} more, which `biorebench inspect` lists."] * (more > 0)
        super().__init__("\n".join([*problems[:_PROBLEMS_SHOWN], *ending]))
        self.problems, self.rest = problems, rest  # the corpus without what is faulty


def load_corpus(entry: CorpusEntry, paths: dict[str, list[Path]], tag: Tag | None = None) -> Corpus:
    usual = FORMATS[entry.format].separators
    reading = Reading(entry.relation_level, entry.id_separator or usual)
    read, corpus = _read(entry, paths, reading), None
    if entry.relation_level == "document" and not (entry.id_separator or tag or reading.problems):
        train = complete_splits(read, entry.hold_out)["train"]
        if (fitting := _fitting_separators(train.gold, reading)) != usual:
            reading = Reading(entry.relation_level, fitting)
            read = _read(entry, paths, reading)
    has_problems = bool(reading.problems)
    try:
        corpus = _assembled(entry, paths, read, reading, None if has_problems else tag)
    except UserError:
        if not has_problems:  # which are the likelier cause
            raise
    if reading.problems or corpus is None:
        raise FaultyCorpusError(reading.problems, corpus)
    return replace(corpus, id_separator=None if reading.separators == usual else reading.separators)


def _read(entry: CorpusEntry, paths: dict[str, list[Path]], reading: Reading) -> dict[str, Split]:
    splits = {}
    for name, its in paths.items():
        files, before = (
            [file for path in its for file in files_at(path, MOST_BYTES)],
            len(reading.problems),
        )
        splits[name] = FORMATS[entry.format].read(files, reading)
        if not splits[name].documents and len(reading.problems) == before:
            raise UserError(f"{its[0]}: no {entry.format} document. Check the file and `format`.")
    return splits


def _fitting_separators(training_gold: list[Relation], reading: Reading) -> str:
    """Those under which the mentions have the most of the ids that training relations name."""
    named = {(gold.document, id_key(end)) for gold in training_gold for end in gold[1:3]}
    documents = {document for document, _ in named}

    def found(separators: str) -> int:
        ids = (
            (document, id_key(each))
            for document in documents
            for given in reading.given_ids[document]
            for each in split_ids(given, separators)
        )
        return len(named.intersection(ids))

    if found(reading.separators) == len(named):
        return reading.separators
    return max((reading.separators, *_OTHER_SEPARATORS), key=found)


def _assembled(
    entry: CorpusEntry,
    paths: dict[str, list[Path]],
    read: dict[str, Split],
    reading: Reading,
    tag: Tag | None,
) -> Corpus:
    notes = reading.notes
    if tag:
        read = {
            name: Split(tag(split.documents, notes), split.gold) for name, split in read.items()
        }
    present = {m.type for split in read.values() for d in split.documents for m in d.mentions}
    for kind in entry.types:
        if kind.casefold() not in map(str.casefold, present):
            raise UserError(
                f"`types` names '{kind}', which no mention has. {suggestion(kind, present)}"
            )
    splits = respell(complete_splits(read, entry.hold_out), entry)
    if entry.relation_level == "mention" and not FORMATS[entry.format].names_mentions:
        splits = {
            name: concepts_as_mention_ids(split, str(paths.get(name, paths["train"])[0]))
            for name, split in splits.items()
        }
    with reading:
        check_apart(splits, notes)
    splits = _chosen_relations(splits, entry.relations, notes)
    task = settle_task(entry, splits["train"])
    splits = {
        name: Split(
            split.documents, _official_gold(split, task, notes if name in SPLITS else Counter())
        )
        for name, split in splits.items()
    }
    if "test" in splits and not splits["test"].gold:
        notes["test documents and no test gold, so every score is 0"] = len(
            splits["test"].documents
        )
    return Corpus(task, splits, +notes)


def _chosen_relations(
    splits: dict[str, Split], labels: list[str], notes: Counter[str]
) -> dict[str, Split]:
    if not labels:
        return splits
    present = {relation.label for relation in splits["train"].gold}
    for label in labels:
        # A mistyped label would take its relations out of the gold, and so flatter every score.
        if label not in present:
            raise UserError(
                f"`relations` names '{label}', which no training relation has. "
                + suggestion(label, present)
            )
    chosen = {}
    for name, split in splits.items():
        gold = [relation for relation in split.gold if relation.label in labels]
        notes["relations left out because `relations` omits their label"] += len(split.gold) - len(
            gold
        )
        chosen[name] = Split(split.documents, gold)
    return chosen


def _official_gold(split: Split, task: Task, notes: Counter[str]) -> list[Relation]:
    """Each relation once, head first. Those that no model can find stay, and count as misses."""
    types = argument_types(split.documents, task.level)
    lists_pairs = {doc.id for doc in split.documents if doc.listed_pairs is not None}
    gold: dict[Relation, Relation] = {}
    for relation in split.gold:
        found = set(type_pairs(relation, types))
        if not found:
            notes["gold relations with an argument that no mention has (misses)"] += 1
        elif relation.document not in lists_pairs and found.isdisjoint(task.pairs):
            if any((tail, head) in task.pairs for head, tail in found):
                notes["gold relations turned round to the order of `pairs`"] += 1
                relation = relation._replace(head=relation.tail, tail=relation.head)
            else:
                notes["gold relations between types outside `pairs` (misses)"] += 1
        if relation.label not in task.labels:
            notes["gold relations with a label that training lacks (misses)"] += 1
        gold.setdefault(relation.unordered() if task.symmetric else relation, relation)
    notes["repeated gold relations counted once"] += len(split.gold) - len(gold)
    return sorted(gold.values())
