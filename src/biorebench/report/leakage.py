"""How much of a corpus's test gold a graph gives away. No training reads the result."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import polars as pl

from biorebench.corpus.folder import CorpusFolder, read_task
from biorebench.corpus.model import Document, Pair, Relation, Task, arguments_of
from biorebench.corpus.parquet import read_split
from biorebench.instances.candidates import candidates_of
from biorebench.knowledge.graphs import ENDS, TRIPLE, hold_out
from biorebench.linking.links import linked_concepts
from biorebench.scoring.counts import Counts, distinct, score
from biorebench.storage.files import ACCOUNT, write_json
from biorebench.storage.tables import scan_table

Rule = tuple[str, str]  # an edge of this relation means this label
Edges = dict[frozenset[str], set[str]]  # the relations between two concepts, in either direction


@dataclass(frozen=True)
class _Split:
    pairs: set[Pair]
    gold: list[Relation]
    concepts: dict[tuple[str, str], set[str]]  # of each document's arguments

    def relations(self, pair: Pair, edges: Edges) -> set[str]:
        document, head, tail = pair
        ends = product(
            self.concepts.get((document, head), ()), self.concepts.get((document, tail), ())
        )
        return {relation for both in ends for relation in edges.get(frozenset(both), ())}


def _read_split(corpus: CorpusFolder, split: str, task: Task, links: pl.DataFrame) -> _Split:
    stored = read_split(corpus, split)
    if task.level == "document":
        task = replace(task, sentence_distance=sys.maxsize)  # a look-up needs no window
    pairs = {
        (document.id, *arguments)
        for document in stored.documents
        for candidate in candidates_of(document, task)
        for arguments in candidate.arguments(task)
    }
    linked = linked_concepts(links.filter(split=split))
    keys = defaultdict(list)
    for document, mention, key in linked.select("document", "mention", "key").rows():
        keys[document, mention].append(key)
    concepts = defaultdict(set)
    for document in stored.documents:
        for argument, its_keys in _argument_keys(document, task, keys):
            concepts[document.id, argument].update(its_keys)
    return _Split(pairs, stored.gold, dict(concepts))


def _argument_keys(
    document: Document, task: Task, keys: dict[tuple[str, str], list[str]]
) -> Iterator[tuple[str, list[str]]]:
    for mention in document.mentions:
        arguments, linked = arguments_of(mention, task.level), keys[document.id, mention.id]
        # A composite mention has a link for each of its ids, and each is that id's alone.
        is_paired = len(arguments) == len(linked)
        for index, argument in enumerate(arguments):
            yield argument, [linked[index]] if is_paired else linked


def _look_up(split: _Split, edges: Edges, rules: list[Rule]) -> Iterator[Relation]:
    for pair in split.pairs:
        found = split.relations(pair, edges)
        yield from (Relation(*pair, label) for relation, label in rules if relation in found)


def _best_rules(train: _Split, edges: Edges, task: Task) -> list[Rule]:
    """The most precise rules on the training split, as many as give the best F1 there."""
    gold = distinct(train.gold, task.symmetric)
    said: dict[Rule, set[Relation]] = defaultdict(set)
    for pair in train.pairs:
        for rule in product(train.relations(pair, edges), task.labels):
            relation = Relation(*pair, rule[1])
            said[rule].add(relation.unordered() if task.symmetric else relation)
    rules = sorted(said, key=lambda rule: (-len(said[rule] & gold) / len(said[rule]), rule))
    so_far: set[Relation] = set()
    f1 = [0.0]
    for rule in rules:
        so_far |= said[rule]
        right = len(so_far & gold)
        f1.append(Counts(right, len(so_far) - right, len(gold) - right).f1)
    return rules[: f1.index(max(f1))]


def measure_leakage(corpus: CorpusFolder, links: Path, graph: Path, folder: Path) -> None:
    task, mentions, whole = (
        read_task(corpus.task),
        scan_table(links).collect(),
        scan_table(graph).collect(),
    )
    train, test = (_read_split(corpus, split, task, mentions) for split in ("train", "test"))
    gold_pairs = {(each.document, each.head, each.tail) for each in test.gold}
    kept, keys = hold_out(whole, mentions), linked_concepts(mentions)["key"].implode()
    found = {
        "edges": len(whole),
        "edges_removed": len(whole) - len(kept),
        "test_pairs": len(gold_pairs),
    }
    measured: dict[str, float] = {}
    for when, table in (("before", whole), ("after", kept)):
        edges: Edges = defaultdict(set)
        for head, relation, tail in (
            table.filter(pl.all_horizontal(pl.col(ENDS).is_in(keys))).select(TRIPLE).rows()
        ):
            edges[frozenset((head, tail))].add(relation)
        held = sum(bool(test.relations(pair, edges)) for pair in gold_pairs)
        predicted = _look_up(test, edges, _best_rules(train, edges, task))
        measured[f"held_{when}"] = 100 * held / max(1, len(gold_pairs))
        measured[f"lookup_f1_{when}"] = score(predicted, test.gold, task.symmetric).overall.f1
    write_json(folder / ACCOUNT, {**found, **measured})
