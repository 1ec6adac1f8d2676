"""A corpus's entry in the config."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from biorebench.corpus.model import SPLITS, Level
from biorebench.corpus.readers.formats import FORMATS
from biorebench.validation import Section, among, as_list, require_known


class FileEntry(Section):
    """A file or folder: at `path`, or else at `local` below `local_data`, or else from `url`."""

    path: str | None = None
    """The file or folder, in the place of all other keys."""
    local: str | None = None
    """Its path in `local_data`, below `corpora/`, `knowledge/` or `models/`. It may stand without a
    `url`."""
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    """Where to download it."""
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None
    """The download's checksum, if known."""
    member: str = ""
    """Its path inside the downloaded zip archive."""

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


# The kinds of entity that the built-in knowledge is about.
Kind = Annotated[str, among("kind", KINDS), BeforeValidator(lambda given: str(given).casefold())]
Size = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class HoldOut(Section):
    """How a split that has no files is drawn from the training documents."""

    seed: int = Field(default=907, ge=0)
    """Of the draw, which is the same for all runs."""
    test: Size = 0.15
    """A number of documents or, below 1, a share."""
    validation: Size = 0.15
    """The same."""
    min_mentions: int = 0
    """Training documents with fewer mentions are set aside as the split `unused`."""


# They change neither a document nor the gold of a study's splits.
DESCRIPTIVE_KEYS = {"licence", "citation", "note", "extra_splits"}


class CorpusEntry(Section):
    format: Annotated[str, among("format", FORMATS)]
    """`pubtator`, `bioc`, `bioc-json`, `brat`, `bigbio`, `biocreative-tsv`, `ddi-xml` or
    `cpi-xml`."""
    files: dict[str, Files]
    """`train`, and optionally `validation` and `test`. Each is a [file](#a-file) or a list of
    them."""
    level: Annotated[Level, among("level", get_args(Level))] | None = None
    """`document` (relations join concept ids) or `mention`. By default the format's."""
    extra_splits: dict[str, Files] = {}
    """Further named splits, for `inspect` and `score` alone."""
    hold_out: HoldOut = HoldOut()
    """[How a split without files is drawn](#a-hold-out) from `train`."""
    types: dict[str, str] = {}
    """Renames mention types, as in `{GENE-Y: Gene, GENE-N: Gene}`."""
    labels: dict[str, str] = {}
    """Renames relation labels in the same way."""
    id_separator: Annotated[str, Field(min_length=1)] | None = None
    """The characters that part a composite mention's ids, such as `,`. By default [told from
    training](../docs/corpora.md#formats)."""
    tagger: str | None = None
    """A `pubtator3` source, whose mentions of the types in `pairs` [replace the corpus's
    own](../docs/corpora.md#ppim)."""
    pairs: list[tuple[str, str]] = []
    """The `[head type, tail type]` pairs that make candidates. By default those of the training
    relations."""
    relations: list[str] = []
    """The labels to predict and score, by default those of training. Other relations are left out,
    and counted."""
    symmetric: bool | None = None
    """Whether (a, b) and (b, a) are the same relation. By default true if a pair has one type
    twice."""
    sentence_distance: Annotated[int, Field(ge=0)] | None = None
    """How many sentences apart a candidate's mentions may be: by default 2 at document level, and
    else 0. At document level it limits `markers` alone."""
    relation_words: str | None = None
    """The prompt's words for the relation, such as `chemical-disease`. Two words joined by `-` are
    also those of `replacement`. By default the two types."""
    candidate_filter: Literal["quan"] | None = None
    """`quan` drops [synonyms and lists](../docs/corpora.md#quans-filter), at mention level."""
    licence: str = "not stated"
    """Shown by `inspect`, in the log and in the report."""
    citation: str = "not stated"
    """Shown beside the licence."""
    note: str = ""
    """Shown beside every score of this corpus."""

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
