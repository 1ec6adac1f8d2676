"""Giving each mention, of a corpus or of new text, its entry in a table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from biorebench.corpus.folder import read_task
from biorebench.corpus.model import SPLITS, Task
from biorebench.errors import UserError
from biorebench.knowledge.coverage import count_coverage
from biorebench.knowledge.features import FEATURES, SIDES, Features, write_features
from biorebench.knowledge.settings import Fingerprint
from biorebench.linking.kinds import OWN_IDS, serves
from biorebench.linking.links import concept_key, linked_concepts
from biorebench.storage.files import ACCOUNT, write_json
from biorebench.storage.logs import log
from biorebench.storage.tables import read_account, scan_table

_SHUFFLE_SEED = 907
_EXAMPLES = 3

# A kind, or else a type, and a concept's key. PubChem's 5957 is not NCBI Gene's 5957.
Entity = tuple[str, str]


@dataclass(frozen=True)
class Use:
    """What an augmentation makes of its tables."""

    content: str  # their column: text, vector or smiles
    arguments: str = "both"
    shuffled: bool = False
    fingerprint: Fingerprint | None = None
    encoder: tuple[str, str] | None = None  # a molecule encoder's record and tokenizer
    by_concept: bool = False  # each id of a composite mention has its own entry too


class Takers(NamedTuple):
    """Who gets an augmentation's knowledge."""

    sides: list[int]
    types: list[str]


@dataclass(frozen=True)
class Matches:
    slots: NDArray[np.int32]  # [slot, mention]: the place of its entity in `values`, from 1
    values: dict[Entity, Any]
    is_listed: NDArray[np.bool_]  # for each mention: whether it has an entry, usable or not
    unusable: list[str]  # the keys of such entries

    def features(self, mentions: pl.DataFrame, takers: Takers, use: Use) -> Features:
        stored = self.slots if use.by_concept else self.slots[0]
        rows = {split: stored.compress(mentions["split"] == split, axis=-1) for split in SPLITS}
        return _features(rows, takers.sides, list(self.values.values()), use)

    def coverage(self, mentions: pl.DataFrame, takers: Takers) -> list[dict[str, Any]]:
        covered = self.slots[0] > 0
        marked = mentions.with_columns(covered=covered, unusable=self.is_listed & ~covered)
        return count_coverage(marked.filter(_is_taker(takers)))


def _is_taker(takers: Takers) -> pl.Expr:
    return pl.col("type").is_in(takers.types)


def takers_of(mentions: pl.DataFrame, task: Task, tables: list[Path], use: Use) -> Takers:
    kinds, given = dict(mentions.select("type", "kind").unique().rows()), map(read_account, tables)
    served = {name for account in given for name in kinds if serves(account["kind"], kinds[name])}
    sides = [
        side
        for side, name in enumerate(SIDES)
        if use.arguments in (name, "both") and any(pair[side] in served for pair in task.pairs)
    ]
    return Takers(sides, sorted({pair[side] for pair in task.pairs for side in sides} & served))


def match(
    mentions: pl.DataFrame,
    takers: Takers,
    tables: list[Path],
    use: Use,
    swaps: Mapping[Entity, Entity] | None = None,
) -> Matches:
    """Of several tables the first with an entry wins, and so does a mention's first concept.

    With `swaps`, an entity gets the entry of the one that it names there, or else none.
    """
    concepts = linked_concepts(mentions).filter(_is_taker(takers))
    concepts = concepts.with_columns(group=pl.coalesce("kind", "type"))
    if swaps is not None:
        keys = [swaps.get(each, (None, None))[1] for each in concepts.select("group", "key").rows()]
        concepts = concepts.with_columns(key=pl.Series(keys, dtype=pl.String))
    entries: dict[Entity, Any] = {}
    for table in tables:
        entries = _entries(table, read_account(table)["kind"], use.content, concepts) | entries
    values = _usable(entries, use)
    parts = _parts(concepts) if use.by_concept else []
    slots, owners = _first_rows(len(mentions), [concepts, *parts], set(values))
    return Matches(
        slots,
        {owner: values[owner] for owner in owners},
        _first_rows(len(mentions), [concepts], set(entries))[0][0] > 0,
        sorted(key for _, key in entries.keys() - values.keys()),
    )


def match_knowledge(
    corpus: str, task: Path, links: Path, tables: list[Path], use: Use, folder: Path
) -> None:
    mentions, accounts = scan_table(links).collect(), list(map(read_account, tables))
    takers = takers_of(mentions, read_task(task), tables, use)
    matches = match(mentions, takers, tables, use)
    if unusable := matches.unusable:
        log.info("Note: %d molecules cannot be used: %s", len(unusable), ", ".join(unusable))
    if not (values := matches.values):
        raise _no_match(corpus, mentions, tables, len(unusable))
    if use.shuffled:
        matches = replace(matches, values={each: values[each] for each in shuffled(list(values))})
    write_features(folder / FEATURES, matches.features(mentions, takers, use))

    coverage = matches.coverage(mentions, takers)
    for row in coverage:
        row["source"] = "+".join(
            each["name"] for each in accounts if serves(each["kind"], row["kind"])
        )
        log.info("%(source)s covers %(covered)d of %(mentions)d %(type)s mentions.", row)
    stamps = [stamp for account in (read_account(links), *accounts) for stamp in account["sources"]]
    write_json(folder / ACCOUNT, {"coverage": coverage, "sources": stamps})


def _entries(
    table: Path, kind: str | None, content: str, concepts: pl.DataFrame
) -> dict[Entity, Any]:
    listed = scan_table(table).with_columns(key=concept_key(pl.col("id")))
    if "kind" not in listed.collect_schema():  # a graph's vectors have one each
        listed = listed.with_columns(kind=pl.lit(kind, pl.String))
    found = listed.filter(pl.col("key").is_in(concepts["key"].implode())).collect(
        engine="streaming"
    )
    found = found.unique(["key", content], keep="first", maintain_order=True)
    clashes = found.filter(pl.col("key").is_duplicated()).sort("key", maintain_order=True)
    if len(clashes):
        first, second = clashes.head(2).to_dicts()
        raise UserError(
            f"{second.get('place', table)}: {second['id']} has another {content} in "
            f"{first.get('place', table)}. Keep one of the two."
        )
    by_key = dict(
        zip(found["key"], zip(found["kind"], found[content].to_numpy(), strict=True), strict=True)
    )
    return {
        (group, key): by_key[key][1]
        for group, its_kind, key in concepts.select("group", "kind", "key").unique().rows()
        if key in by_key and serves(by_key[key][0], its_kind)
    }


def _usable(entries: dict[Entity, Any], use: Use) -> dict[Entity, Any]:
    if use.content != "smiles":
        return entries
    from biorebench.knowledge import molecules  # RDKit, which the other tables do without

    if use.encoder:
        encode = molecules.tokenizer_of(*map(Path, use.encoder))
    else:
        assert use.fingerprint is not None
        encode = molecules.fingerprinter(use.fingerprint)
    encoded = {entity: encode(smiles) for entity, smiles in entries.items()}
    return {entity: value for entity, value in encoded.items() if value is not None}


def _parts(concepts: pl.DataFrame) -> list[pl.DataFrame]:
    """Each mention's first id, its second, and so on. Only its own ids can be told apart."""
    numbered = concepts.with_columns(number=pl.int_range(pl.len()).over("row"))
    return [
        numbered.filter((pl.col("number") == number) | (pl.col("route") != OWN_IDS))
        for number in sorted(set(numbered["number"]))
    ]


def _first_rows(
    count: int, slots: list[pl.DataFrame], known: set[Entity]
) -> tuple[NDArray[np.int32], list[Entity]]:
    """[slot, mention]: the first known entity as its place from 1, or else 0; and those."""
    chosen: dict[tuple[int, int], Entity] = {}
    for slot, concepts in enumerate(slots):
        for mention, group, key in concepts.select("row", "group", "key").rows():
            if (group, key) in known:
                chosen.setdefault((slot, mention), (group, key))
    owners = sorted(set(chosen.values()))
    place = {entity: row for row, entity in enumerate(owners, start=1)}
    rows = np.zeros((len(slots), count), np.int32)
    for cell, entity in chosen.items():
        rows[cell] = place[entity]
    return rows, owners


def shuffled(owners: list[Entity]) -> list[Entity]:
    """For each entity another of its kind, so that coverage and the set of values stay."""
    rng = np.random.default_rng(_SHUFFLE_SEED)
    groups, order = np.array([group for group, _ in owners]), np.arange(len(owners))
    for group in np.unique(groups):
        circle = rng.permutation(np.flatnonzero(groups == group))
        order[circle] = np.roll(circle, 1)
    return [owners[index] for index in order]


def _features(rows: dict[str, Any], sides: list[int], values: list[Any], use: Use) -> Features:
    if use.content == "text":
        return Features(rows, sides, texts=["", *(" ".join(text.split()) for text in values)])
    if use.encoder:
        lengths = np.array([0, *map(len, values)], np.int64)
        tokens = np.concatenate([np.zeros(0, np.int32), *values])
        return Features(rows, sides, arrays={"tokens": tokens, "lengths": lengths})
    # Sources for different types may differ in size. Zeros after a vector reach no weight.
    shape = len(values) + 1, max(map(len, values), default=0)
    vectors = np.zeros(shape, values[0].dtype if values else np.float32)
    for row, value in enumerate(values, start=1):
        vectors[row, : len(value)] = value
    return Features(rows, sides, arrays={"vectors": vectors})


def _no_match(corpus: str, mentions: pl.DataFrame, tables: list[Path], listed: int) -> UserError:
    names = " with ".join(read_account(table)["name"] for table in tables)
    if listed:
        return UserError(
            f"{names}: none of the {listed} molecules of {corpus} can be used. Check the SMILES."
        )
    concepts = linked_concepts(mentions.filter("is_argument")).unique(
        "concept", maintain_order=True
    )
    ours = "; ".join(
        f"{', '.join(ids[:_EXAMPLES])} ({name})"
        for name, ids in concepts.group_by("type", maintain_order=True).agg("concept").rows()
    )
    theirs = (scan_table(table).select("id").head(_EXAMPLES).collect()["id"] for table in tables)
    return UserError(
        f"{names} covers none of the entities of {corpus}. The table's ids look like "
        f"{', '.join(pl.concat(theirs))}, and the corpus's like "
        f"{ours or 'nothing: no mention is linked'}. "
        f"Give both the same ids, or set `linking` and `kinds` in corpora.{corpus}."
    )
