"""A knowledge source's entry in the config."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from biorebench.corpus.entry import Files, Kind
from biorebench.validation import Section, among

Content = Literal["text", "vector", "smiles", "edges", "names", "links"]


class Format(NamedTuple):
    gives: tuple[Content, ...]
    kind: str | None = None  # of entity, where the format settles it
    is_service: bool = False
    needs_vocabulary: bool = False


FORMATS = {
    "descriptions": Format(("text",)),
    "vectors": Format(("vector",)),
    "smiles": Format(("smiles",), "chemical"),
    "triples": Format(("edges",)),
    "cross-references": Format(("links",)),
    "ctd-vocabulary": Format(("text", "names")),
    "ctd-associations": Format(("edges",)),
    "gene-summary": Format(("text",), "gene"),
    "gene-info": Format(("names",), "gene"),
    "gensim": Format(("vector",)),
    "drugbank": Format(("smiles",), "chemical", needs_vocabulary=True),
    "cid-mesh": Format(("links",), "chemical", needs_vocabulary=True),
    "pubchem": Format(("smiles",), "chemical", is_service=True, needs_vocabulary=True),
    "pubtator3": Format(("links",), is_service=True),
    "uniprot": Format(("links",), "gene", is_service=True),
}


class SourceEntry(Section):
    format: Annotated[str, among("format", FORMATS)]
    """See below."""
    files: Files = []
    """A [file](#a-file), or a list of them."""
    sizes: dict[Annotated[int, Field(gt=0)], Files] = {}
    """In place of `files`, for vectors in several sizes: the files of each `vector_size`."""
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    """In place of `files`, for a service."""
    kind: Kind | None = None
    """`chemical`, `disease` or `gene`. The source serves only such mentions, and is fetched only
    for corpora that have them. By default the format's, or any."""
    vocabulary: str = "ctd-chemicals"
    """The chemicals that `pubchem`, `drugbank` and `cid-mesh` are joined to."""
    licence: str = "not stated"
    """Shown in `sources.tsv`."""
    citation: str = "not stated"
    """Shown beside the licence."""
    note: str = ""
    """Shown in every table made from this source."""

    @model_validator(mode="after")
    def _has_an_origin(self) -> Self:
        if self.traits.is_service:
            if self.url is None or self.files:
                raise ValueError(f"the format {self.format} is a service: give `url`, not `files`")
        elif not (self.files or self.sizes):
            raise ValueError("name its `files`")
        if self.sizes and "vector" not in self.traits.gives:
            raise ValueError("only vectors have `sizes`")
        if "names" in self.traits.gives and self.entity_kind is None:
            raise ValueError("give the `kind` of entity that this vocabulary lists")
        return self

    @property
    def traits(self) -> Format:
        return FORMATS[self.format]

    @property
    def entity_kind(self) -> str | None:
        return self.kind or self.traits.kind
