"""Augmentations and graphs in the config, and what an augmentation's name stands for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from biorebench.corpus.entry import Kind
from biorebench.sources.entry import Content, SourceEntry
from biorebench.study.grid import Settings
from biorebench.validation import Choices, Section, require_known

SHUFFLED, JOINER = "-shuffled", "+"
LEAKS, NOT_CHECKED, HELD_OUT = "LEAKS", "not checked", "held out"
_TABLES: tuple[Content, ...] = ("text", "vector", "smiles")
Count = Annotated[int, Field(gt=0)]


class Search(Section):
    """The grid from which an embedding's settings are chosen."""

    size: Choices[Count] = [50, 100]
    """Numbers in an entity's vector."""
    learning_rate: Choices[Annotated[float, Field(gt=0, allow_inf_nan=False)]] = [0.004, 0.01]
    """Adam's."""
    batch_size: Choices[Count] = [512, 1024]
    """Triples in a step."""
    epochs: Count = 16
    """Of the winner."""


class GraphEntry(Section):
    knowledge: Choices[str]
    """Its sources of edges."""
    with_inferred: Choices[str] | None = None
    """Its sources when `inferred` is true. By default the same."""
    default_for: tuple[Kind, Kind] | Literal["other"] | None = None
    """The two kinds whose corpora use it by default, or `other`."""
    search: Search = Search()
    """The grid from which [its embedding's](../docs/graphs.md#embeddings) settings are chosen, as
    below."""


class AugmentationEntry(Section):
    knowledge: Choices[str] | None = None
    """Its sources, which all give descriptions, all vectors or all SMILES."""
    arguments: Literal["head", "tail", "both"] = "both"
    """Or only `head` or `tail`."""
    encoder: str | None = None
    """For SMILES: a model that reads them. Without one they become fingerprints."""
    embedding: Literal["mure", "rotate"] | None = None
    """In place of `knowledge`: `mure` or `rotate`, on the setting `graph`."""
    hold_out: bool = True
    """`false` embeds the whole graph, and marks the results as leaking."""
    settings: Settings = {}
    """[Settings](#settings) for this augmentation in every study."""

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.embedding and (self.knowledge or self.encoder):
            raise ValueError(
                "an `embedding` takes the setting `graph`, and no `knowledge` or `encoder`"
            )
        if not self.hold_out and not self.embedding:
            raise ValueError("`hold_out` goes with an `embedding`")
        return self


@dataclass(frozen=True)
class Part:
    """One of the augmentations that a name combines."""

    name: str
    entry: AugmentationEntry
    sources: dict[str, SourceEntry]
    content: Content
    shuffled: bool

    @property
    def plain_name(self) -> str:
        return self.name.removesuffix(SHUFFLED) if self.shuffled else self.name

    @property
    def setting_names(self) -> set[str]:
        """The knowledge settings that make a difference to it."""
        uses = {
            "graph": self.entry.embedding,
            "inferred": self.entry.embedding,
            "vector_size": any(source.sizes for source in self.sources.values()),
            "fingerprint": self.content == "smiles" and not self.entry.encoder,
            "branch_learning_rate": self.content != "text" and not self.entry.encoder,
            "molecule_learning_rate": self.entry.encoder,
        }
        return {name for name, is_used in uses.items() if is_used}

    @property
    def leakage(self) -> str:
        if self.entry.embedding:
            return HELD_OUT if self.entry.hold_out else LEAKS
        return NOT_CHECKED


def parts_of(
    name: str, augmentations: Mapping[str, AugmentationEntry], knowledge: Mapping[str, SourceEntry]
) -> list[Part]:
    """A source that gives a table is an augmentation too, under its own name."""
    entries = {each: AugmentationEntry(knowledge=[each]) for each in knowledge} | dict(
        augmentations
    )
    parts = []
    for piece in [name] if name.removesuffix(SHUFFLED) in entries else name.split(JOINER):
        plain = piece if piece in entries else piece.removesuffix(SHUFFLED)
        require_known(
            "augmentation",
            plain,
            entries if plain in entries else _offered(augmentations, knowledge),
        )
        entry = entries[plain]
        for source in entry.knowledge or ():
            require_known("knowledge source", source, knowledge)
        sources = {source: knowledge[source] for source in entry.knowledge or ()}
        if sources or entry.embedding:
            parts.append(
                Part(piece, entry, sources, _content(plain, entry, sources), piece != plain)
            )
        elif piece != name or piece != plain or entry.encoder:
            raise ValueError(
                f"'{plain}' names no `knowledge`, so there is nothing to combine, shuffle or encode"
            )
    return parts


def _offered(
    augmentations: Mapping[str, AugmentationEntry], knowledge: Mapping[str, SourceEntry]
) -> list[str]:
    tables = (name for name, each in knowledge.items() if each.traits.gives[0] in _TABLES)
    return [*augmentations, *tables]


def _content(name: str, entry: AugmentationEntry, sources: dict[str, SourceEntry]) -> Content:
    contents = {source.traits.gives[0] for source in sources.values()} or {"vector"}
    content = contents.pop()
    if content == "edges":
        raise ValueError(
            f"'{name}' holds edges. Name it in the setting `graph`, and use `mure` or `rotate`"
        )
    if contents or content not in _TABLES:
        raise ValueError(
            f"the sources of '{name}' must all give descriptions, all vectors or all SMILES"
        )
    if entry.encoder and content != "smiles":
        raise ValueError(f"'{name}' has an `encoder`, so its sources must give SMILES")
    return content
