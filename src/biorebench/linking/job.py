"""The job that links every mention of a corpus. It reads no gold."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from biorebench.corpus.folder import CorpusFolder, read_task
from biorebench.corpus.model import SPLITS, Document, Task
from biorebench.corpus.parquet import read_documents
from biorebench.linking.kinds import kind_of
from biorebench.linking.links import SCHEMA
from biorebench.linking.routes import ROUTES, Asked
from biorebench.sources.source import Source
from biorebench.storage.logs import log
from biorebench.storage.tables import store_table


class Linker(NamedTuple):
    name: str
    kind: str | None
    link: Callable[[Asked], Iterable[list[str]]]


def link_mentions(
    corpus: CorpusFolder, kinds: Mapping[str, str], routes: list[Source], folder: Path
) -> None:
    splits = {split: read_documents(corpus.documents(split)) for split in SPLITS}
    linkers = [Linker(each.name, each.kind, partial(ROUTES[each.format], each)) for each in routes]
    links = links_of(splits, read_task(corpus.task), kinds, linkers)
    store_table(folder, links, {"sources": [stamp for each in routes for stamp in each.stamps()]})
    log.info("%d of %d mentions are linked.", links["route"].count(), len(links))


def links_of(
    splits: Mapping[str, list[Document]], task: Task, kinds: Mapping[str, str], routes: list[Linker]
) -> pl.DataFrame:
    """Each route is asked about the mentions of its kind that no earlier route has linked."""
    arguments = task.argument_types
    rows = [
        (split, document, mention)
        for split, documents in splits.items()
        for document in documents
        for mention in document.mentions
    ]
    kind = {name: kind_of(name, kinds) for name in {mention.type for _, _, mention in rows}}
    linked: dict[int, tuple[list[str], str]] = {}
    for route in routes:
        left = [
            index
            for index, (_, _, mention) in enumerate(rows)
            if index not in linked and kind[mention.type] == route.kind
        ]
        if left:
            found = route.link([rows[index][1:] for index in left])
            for index, concepts in zip(left, found, strict=True):
                if concepts:
                    linked[index] = list(dict.fromkeys(concepts)), route.name
    links = [
        (
            *(split, document.id, mention.id, mention.type, kind[mention.type]),
            *(mention.type in arguments, mention.text, *linked.get(index, ([], None))),
        )
        for index, (split, document, mention) in enumerate(rows)
    ]
    return pl.DataFrame(links, SCHEMA, orient="row")
