"""Linking by name. A false link is worse than none, so an ambiguous name links nothing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import polars as pl

from biorebench.corpus.model import Document, Mention
from biorebench.linking.spelling import is_class_of, loose_key, plain_key
from biorebench.sources import ctd, ncbi
from biorebench.sources.source import Source

_KEYS: tuple[Callable[[str], str], ...] = (str.casefold, plain_key, loose_key)
# Vocabularies list an abbreviation under one of its many meanings.
_LONGEST_ABBREVIATION = 4


def _vocabularies(source: Source) -> Iterator[list[pl.DataFrame]]:
    """Each one's preferred names and its synonyms. Genes have a vocabulary a species."""
    if source.format == "gene-info":
        tables = ncbi.read_gene_names(source)
    else:
        tables = [ctd.read_vocabulary(source).with_columns(names=pl.concat_list("name"))]
    for table in tables:
        yield [
            table.select("id", name=column).explode("name").drop_nulls()
            for column in ("names", "synonyms")
        ]


def name_index(source: Source) -> pl.DataFrame:
    """Every name under each of its keys. Of two matches, that of the lower `rank` wins."""
    passes = (
        (spelling, names)
        for ranked in _vocabularies(source)
        for spelling in range(len(_KEYS))
        for names in ranked
    )
    return pl.concat(
        names.with_columns(
            key=pl.Series(list(map(_KEYS[spelling], names["name"])), dtype=pl.String),
            spelling=pl.lit(spelling, pl.UInt8),
            rank=pl.lit(rank, pl.UInt16),
        )
        for rank, (spelling, names) in enumerate(passes)
    )


def _match_names(index: pl.LazyFrame, wanted: Iterable[str]) -> dict[str, set[str]]:
    """The concepts of the closest spelling and, within it, of the best rank."""
    by_key = defaultdict(list)
    for name in wanted:
        is_short = len(plain_key(name)) <= _LONGEST_ABBREVIATION
        for spelling, key in enumerate(_KEYS[:1] if is_short else _KEYS):
            by_key[spelling, key(name)].append(name)
    keys = pl.Series([key for _, key in by_key], dtype=pl.String)
    fitting = index.filter(pl.col("key").is_in(keys.implode())).sort("rank")
    ranks: dict[str, int] = {}
    found = defaultdict(set)
    for row in fitting.collect(engine="streaming").iter_rows(named=True):
        for name in by_key.get((row["spelling"], row["key"]), ()):
            if (
                not is_class_of(row["name"], name)
                and ranks.setdefault(name, row["rank"]) == row["rank"]
            ):
                found[name].add(row["id"])
    return dict(found)


def _abbreviations(document: Document) -> dict[str, str]:
    """Short forms defined as in "phencyclidine (PCP)", where both forms are mentions."""
    ending = {mention.end: mention for mention in sorted(document.mentions, key=lambda m: -m.start)}
    defined: dict[str, str] = {}
    for short in document.mentions:
        opening = re.search(r" ?\($", document.text[max(0, short.start - 2) : short.start])
        long = opening and ending.get(short.start - len(opening[0]))
        if long and long.type == short.type and _abbreviates(short.text, long.text):
            defined.setdefault(short.text, long.text)
    return defined


def _abbreviates(short: str, long: str) -> bool:
    """Schwartz and Hearst's test: the short form's letters occur in the long one, in order."""
    letters = iter(long.casefold())
    is_short = 2 * len(short) <= len(long) and not short.islower()
    return is_short and all(each in letters for each in short.casefold() if each.isalpha())


def link_by_name(
    source: Source, index: pl.LazyFrame, mentions: list[tuple[Document, Mention]]
) -> Iterator[list[str]]:
    defined = {document.id: document for document, _ in mentions}
    long_forms = {name: _abbreviations(document) for name, document in defined.items()}
    spellings = [
        (long_forms[document.id].get(mention.text, mention.text), mention.text)
        for document, mention in mentions
    ]
    found = _match_names(index, {name for names in spellings for name in names})
    for long, text in spellings:
        concepts = found.get(long) or found.get(text, set())
        source.notes["mentions whose name several concepts share"] += len(concepts) > 1
        yield list(concepts) if len(concepts) == 1 else []
