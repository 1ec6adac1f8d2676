"""Documents as Parquet, a row each."""

from pathlib import Path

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
}


def write_documents(path: Path, documents: list[Document]) -> None:
    rows = [
        {**vars(document), "mentions": [vars(mention) for mention in document.mentions]}
        for document in documents
    ]
    write_parquet(path, pl.from_dicts(rows, schema=_DOCUMENT))


def read_documents(path: Path) -> list[Document]:
    rows = pl.read_parquet(path, glob=False).iter_rows()
    return [
        Document(
            id=name,
            text=text,
            sentences=tuple(map(tuple, sentences)),
            mentions=tuple(
                Mention(**{**mention, "concepts": tuple(mention["concepts"])})
                for mention in mentions
            ),
            listed_pairs=None if pairs is None else tuple(map(tuple, pairs)),
            pmid=pmid,
        )
        for name, text, sentences, mentions, pairs, pmid in rows
    ]


def read_split(corpus: CorpusFolder, split: str) -> Split:
    return Split(read_documents(corpus.documents(split)), read_relations(corpus.gold(split)))
