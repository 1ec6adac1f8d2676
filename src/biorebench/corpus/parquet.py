"""Documents as Parquet, a row each."""

from pathlib import Path
from typing import Any

import polars as pl

from biorebench.corpus.folder import CorpusFolder, read_relations
from biorebench.corpus.model import Document, Mention, Split
from biorebench.storage.tables import write_parquet

_MENTION = {
    "id": pl.String(),
    "type": pl.String(),
    "start": pl.Int64(),
    "end": pl.Int64(),
    "text": pl.String(),
    "concepts": pl.List(pl.String),
}
_DOCUMENT = {
    "id": pl.String(),
    "text": pl.String(),
    "sentences": pl.List(pl.List(pl.Int64)),
    "mentions": pl.List(pl.Struct(_MENTION)),
    "listed_pairs": pl.List(pl.List(pl.String)),
    "pmid": pl.String(),
    "passages": pl.List(pl.List(pl.Int64)),
}


def write_documents(path: Path, documents: list[Document]) -> None:
    rows = [
        {**vars(document), "mentions": [vars(mention) for mention in document.mentions]}
        for document in documents
    ]
    write_parquet(path, pl.from_dicts(rows, schema=_DOCUMENT))


def read_documents(path: Path) -> list[Document]:
    return list(map(_document, pl.read_parquet(path, glob=False).iter_rows(named=True)))


def _document(row: dict[str, Any]) -> Document:
    mentions = (
        Mention(**{**each, "concepts": tuple(each["concepts"])}) for each in row["mentions"]
    )
    pairs: dict[str, Any] = {
        name: tuple(map(tuple, value))
        for name, value in row.items()
        if name != "mentions" and isinstance(value, list)
    }
    return Document(**{**row, **pairs, "mentions": tuple(mentions)})


def read_split(corpus: CorpusFolder, split: str) -> Split:
    return Split(read_documents(corpus.documents(split)), read_relations(corpus.gold(split)))
