"""A corpus's entry in the config."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from biorebench.corpus.model import SPLITS, Level
from biorebench.corpus.readers.formats import FORMATS
from biorebench.validation import Section, as_list, require_known


class FileEntry(Section):
    """A file or folder: at `path`, or else at `local` below `local_data`, or else from `url`."""

    path: str | None = None
    local: str | None = None
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None
    member: str = ""  # where it lies inside the downloaded archive

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.path is None) == (self.url is None and self.local is None):
            raise ValueError("give either a path or a url; local goes with a url, or alone")
        if self.url is None and (self.sha256 or self.member):
            raise ValueError("sha256 and member go with a url; a path can lead into a zip")
        return self


def _path_alone(value: object) -> object:
    return {"path": value} if isinstance(value, str) else value


Files = Annotated[
    list[Annotated[FileEntry, BeforeValidator(_path_alone)]],
    BeforeValidator(as_list),
    Field(min_length=1),
]
KINDS = ("chemical", "disease", "gene")


def _known_kind(kind: str) -> str:
    require_known("kind", kind.casefold(), KINDS)
    return kind.casefold()


# The kinds of entity that the built-in knowledge is about.
Kind = Annotated[str, AfterValidator(_known_kind)]
# A number of documents or, below 1, a share of them.
Size = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class HoldOut(Section):
    """How a split that has no files is drawn from the training documents."""

    seed: int = Field(default=907, ge=0)
    test: Size = 0.15
    validation: Size = 0.15
    min_mentions: int = 0


class CorpusEntry(Section):
    format: str
    files: dict[str, Files]
    level: Level | None = None
    extra_splits: dict[str, Files] = {}
    hold_out: HoldOut = HoldOut()
    types: dict[str, str] = {}
    labels: dict[str, str] = {}
    id_separator: Annotated[str, Field(min_length=1)] | None = None
    tagger: str | None = None
    pairs: list[tuple[str, str]] = []
    relations: list[str] = []
    symmetric: bool | None = None
    sentence_distance: Annotated[int, Field(ge=0)] | None = None
    relation_words: str | None = None
    candidate_filter: Literal["quan"] | None = None
    licence: str = "not stated"
    citation: str = "not stated"
    note: str = ""

    @field_validator("format")
    @classmethod
    def _format_is_known(cls, name: str) -> str:
        require_known("format", name, FORMATS)
        return name

    @field_validator("level", mode="before")
    @classmethod
    def _level_is_known(cls, name: object) -> object:
        if name is not None:
            require_known("level", name, ("document", "mention"))
        return name

    @field_validator("files")
    @classmethod
    def _splits_are_known(cls, files: dict[str, Files]) -> dict[str, Files]:
        for split in files:
            require_known("split", split, SPLITS)
        if "train" not in files:
            raise ValueError("name the train files; the other splits can be drawn from them")
        return files

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.level not in (None, *FORMATS[self.format].levels):
            raise ValueError(f"the format {self.format} has no {self.level}-level relations")
        if self.candidate_filter and self.relation_level != "mention":
            raise ValueError("`candidate_filter` is for mention-level relations")
        if self.tagger and (self.relation_level != "document" or not self.pairs):
            raise ValueError("a `tagger` needs document-level relations, and `pairs` for its types")
        if taken := set(self.extra_splits) & {*SPLITS, "unused"}:
            raise ValueError(f"give the extra split '{taken.pop()}' another name")
        return self

    @property
    def relation_level(self) -> Level:
        return self.level or FORMATS[self.format].levels[0]
