"""The ways from a mention to its concepts. Each gives a list of ids for every mention."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from biorebench.corpus.model import Document, Mention
from biorebench.linking.names import link_by_name, name_index
from biorebench.linking.spelling import plain_key
from biorebench.sources import ctd, pubtator, uniprot
from biorebench.sources.delimited import read_columns, source_files, split_rows
from biorebench.sources.source import Source

Asked = list[tuple[Document, Mention]]
_MESH_ID = re.compile(r"(MESH:)?([CD]\d{6,9})", re.IGNORECASE)
# How the shared vocabularies' ids look, by kind.
_SHARED_IDS = {
    "chemical": _MESH_ID,
    "disease": re.compile(rf"{_MESH_ID.pattern}|OMIM:\d+", re.IGNORECASE),
    "gene": re.compile(r"((NCBI_?GENE|NCBI):)?\d+", re.IGNORECASE),
}
SHARED_IDS, PUBTATOR = "shared-ids", "pubtator3"


@dataclass(frozen=True)
class TableRoute:
    """It looks mentions up in a table, which an exported model takes along."""

    table_of: Callable[[Source], pl.DataFrame]
    look_up: Callable[[Source, pl.LazyFrame, Asked], Iterable[list[str]]]

    def __call__(self, source: Source, mentions: Asked) -> Iterable[list[str]]:
        return self.look_up(source, self.table_of(source).lazy(), mentions)


def separate_ids(concept: str) -> list[str]:
    """Several gene ids can come as one: `1;2` or `1,2`."""
    return re.split("[;,]", concept) if re.fullmatch(r"\d+([;,]\d+)+", concept) else [concept]


def _ids_of(mention: Mention) -> list[str]:
    return [each for concept in mention.concepts for each in separate_ids(concept)]


def _own_ids(source: Source, mentions: Asked) -> Iterator[list[str]]:
    return (_ids_of(mention) for _, mention in mentions)


def shared_ids_of(mention: Mention, kind: str | None) -> list[str]:
    return list(filter(_SHARED_IDS[kind].fullmatch, _ids_of(mention))) if kind else []


def _shared_ids(source: Source, mentions: Asked) -> Iterator[list[str]]:
    """For new text, which may bring ids where a model's corpus had none or others."""
    return (shared_ids_of(mention, source.kind) for _, mention in mentions)


def _foreign_key(concept: str) -> str:
    return re.sub(r"^(CID|PUBCHEM|UNIPROT(KB)?):", "", concept.strip().upper())


def _foreign_ids(mentions: Asked) -> set[str]:
    return {_foreign_key(concept) for _, mention in mentions for concept in mention.concepts}


def _translated(mentions: Asked, table: dict[str, list[str]]) -> Iterator[list[str]]:
    for _, mention in mentions:
        yield [each for own in mention.concepts for each in table.get(_foreign_key(own), ())]


def _by_uniprot(source: Source, mentions: Asked) -> Iterator[list[str]]:
    ids = _foreign_ids(mentions)
    accessions = {each for each in ids if re.fullmatch(r"[A-Z0-9_.-]+", each)}
    source.notes["ids that cannot be UniProt accessions"] += len(ids - accessions)
    return _translated(mentions, uniprot.gene_ids(source, accessions))


def _id_pairs(rows: list[tuple[str, str | None]]) -> pl.DataFrame:
    return pl.DataFrame(rows, {"from": pl.String, "to": pl.String}, orient="row")


def _by_id_pairs(source: Source, pairs: pl.LazyFrame, mentions: Asked) -> Iterator[list[str]]:
    wanted = pl.Series(list(_foreign_ids(mentions)), dtype=pl.String)
    found = pairs.filter(pl.col("from").is_in(wanted.implode())).collect()
    source.notes["MeSH names that the vocabulary lacks"] += found["to"].null_count()
    return _translated(mentions, dict(found.drop_nulls().group_by("from").agg("to").rows()))


def _cross_references(source: Source) -> pl.DataFrame:
    rows: list[tuple[str, str | None]] = []
    for _, (own, concept) in read_columns(source, {"from": ["from"], "to": ["to"]}):
        if own and concept:
            rows += [(_foreign_key(own), each) for each in separate_ids(concept)]
        else:
            source.notes["rows without two ids"] += 1
    return _id_pairs(rows)


def _pubchem_references(source: Source) -> pl.DataFrame:
    """CTD's own column of PubChem ids, and for the rest PubChem's list of MeSH names."""
    assert source.vocabulary is not None
    chemicals = ctd.read_vocabulary(source.vocabulary)
    rows = chemicals.select("cids", "id").explode("cids").drop_nulls().rows()
    known = {cid for cid, _ in rows}
    by_name = dict(chemicals.select(pl.col("name").str.to_lowercase(), "id").rows())
    for file in source_files(source):
        for _, (cid, *names) in split_rows(list(file.lines()), "\t"):
            for name in names if cid not in known else ():
                mesh = _MESH_ID.fullmatch(name)
                rows.append(
                    (cid, concept := f"MESH:{mesh[2]}" if mesh else by_name.get(name.lower()))
                )
                known |= {cid} if concept else set()
    return _id_pairs(rows)


def _by_pubtator(source: Source, mentions: Asked) -> Iterator[list[str]]:
    """The nearest annotation with the same text. Offsets alone drift where text is respelled."""
    abstracts = pubtator.annotations_by_document(source, [document for document, _ in mentions])
    by_text = defaultdict(list)
    for name, annotations in abstracts.items():
        for each in annotations:
            if each.identifier and each.type.casefold() == source.kind:
                by_text[name, plain_key(each.text)].append(each)
    for document, mention in mentions:
        alike = by_text.get((document.id, plain_key(mention.text)), ())
        nearest = min(alike, key=lambda each: abs(each.start - mention.start), default=None)
        yield separate_ids(nearest.identifier) if nearest else []


ROUTES: dict[str, Callable[[Source, Asked], Iterable[list[str]]]] = {
    "ids": _own_ids,
    SHARED_IDS: _shared_ids,
    "ctd-vocabulary": TableRoute(name_index, link_by_name),
    "gene-info": TableRoute(name_index, link_by_name),
    PUBTATOR: _by_pubtator,
    "uniprot": _by_uniprot,
    "cid-mesh": TableRoute(_pubchem_references, _by_id_pairs),
    "cross-references": TableRoute(_cross_references, _by_id_pairs),
}
