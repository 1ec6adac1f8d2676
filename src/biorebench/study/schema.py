"""The config as a whole."""

import re
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    field_validator,
    model_validator,
)

from biorebench.corpus.entry import CorpusEntry, Files, Kind
from biorebench.linking.kinds import OWN_IDS
from biorebench.prediction.formats import OutputFormat
from biorebench.sources.entry import SourceEntry
from biorebench.study.augmentations import AugmentationEntry, Count, GraphEntry, Part, parts_of
from biorebench.study.grid import Settings
from biorebench.training.settings import Precision
from biorebench.validation import Choices, Section

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._+-]*"
# In a study's `augment`: whichever model is the best on the corpus's validation split.
BEST = "best"


def _fit_for_a_path(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError("a name starts with a letter or digit and has only those and . _ + -")
    return name


Name = Annotated[str, AfterValidator(_fit_for_a_path)]
Linking = Annotated[
    Annotated[Choices[str], Tag("[routes]")] | Annotated[dict[Kind, Choices[str]], Tag("[kinds]")],
    Discriminator(lambda given: "[kinds]" if isinstance(given, dict) else "[routes]"),
]


class StudiedCorpus(CorpusEntry):
    title: str | None = None
    """What the report calls it, in the place of its name. Any text."""
    kinds: dict[str, Kind] = {}
    """`chemical`, `disease` or `gene` for each mention type, as in `{brand: chemical}`. By default
    told by the type's name."""
    linking: Linking = [OWN_IDS]
    """A [route](../docs/linking.md) from mentions to concept ids, a list of routes, or one for each
    kind."""
    graph: str | None = None
    """The graph for `mure` and `rotate`. By default the one that is the `default_for` its
    `pairs`."""
    show_baseline: bool = False
    """Also put the F1 of [every co-occurring pair](../docs/report.md#baselines) in every note, in a
    row of `scores.tsv`, and in the output of `score`."""
    settings: Settings = {}
    """[Settings](#settings) for this corpus in every study."""


Seeds = Choices[Annotated[int, Field(ge=0, lt=1 << 63)]]


class ModelEntry(Section):
    title: str | None = None
    """What the report calls it, in the place of its name. Any text."""
    weights: Annotated[str, Field(min_length=1)] | None = None
    """A Hugging Face name, or a folder with `config.json`, weights and tokenizer."""
    revision: str | None = None
    """A branch, tag or commit on the hub, by default `main`. The commit found at first use is
    recorded in each run, and is used for as long as `results/prepared/` is kept."""
    archive: Files = []
    """In place of `weights`: a [file](#a-file) that is a tar archive with one such folder, at any
    depth."""
    molbert: Files = []
    """In place of `weights`: a [file](#a-file) that is a MolBERT checkpoint or its archive."""
    settings: Settings = {}
    """[Settings](#settings) for this model in every study."""

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if self.weights is None and not self.archive and not self.molbert:
            raise ValueError("the key `weights` is required")
        return self


class ScopedSettings(Section):
    """They hold for all corpora, models and methods, or for the named ones."""

    corpus: str | None = None
    """Only for this corpus."""
    model: str | None = None
    """Only for this model."""
    method: str | None = None
    """Only for this method."""
    settings: Settings
    """[Settings](#settings) for the cells that match."""

    def covers(self, corpus: str, model: str, method: str) -> bool:
        named = ((self.corpus, corpus), (self.model, model), (self.method, method))
        return all(own in (None, given) for own, given in named)


class Override(ScopedSettings):
    augmentation: str | None = None
    """Only for this augmentation, its control and its combinations. Not in an ablation."""


class StagedSearch(Section):
    finalists: Count = 1
    """How many points get the other seeds."""
    halving: bool = False
    """[Stop weak runs early](../docs/protocol.md#halving)."""


class TrainingSizes(Section):
    documents: Choices[Count]
    """The [sizes](../docs/protocol.md#training-sizes)."""
    seeds: Seeds | None = None
    """By default the study's."""


class Study(Section):
    extends: str | None = None
    """A study to start from."""
    corpora: Choices[str]
    """One name, or a list."""
    models: Choices[str] = ["minilm"]
    """One name, or a list."""
    methods: Choices[str] = ["markers"]
    """[How a pair is shown to the encoder](../docs/methods.md): `markers`, `replacement`,
    `addition` or `one-pass`."""
    augmentations: Choices[str] = ["none"]
    """[Outside knowledge](../docs/knowledge.md). `a+b` combines two, and `a-shuffled` is the
    control."""
    seeds: Seeds = [907, 908, 909]
    """A cell has a run for each."""
    settings: Settings = {}
    """[Settings](#settings) for all its cells."""
    overrides: list[Override] = []
    """A list of [settings for some cells](#an-override-or-ablation)."""
    ablations: Annotated[
        dict[Name, ScopedSettings], BeforeValidator(lambda given: given or {})
    ] = {}
    """[Further cells](#an-override-or-ablation) by name. They have no knowledge, and their name
    stands in the column `augmentation`."""
    search: StagedSearch | None = None
    """Train the grid with the first seed, and [only its best points](#a-search) with the others."""
    retrain: bool = False
    """Train each cell's winning setting [again, on training plus
    validation](../docs/protocol.md#retraining), and report those runs."""
    augment: Choices[str] | None = None
    """Models of the study, or `best`. Augmentations run [on their winning
    settings](../docs/protocol.md#augmentations-on-a-winner) alone."""
    training_sizes: TrainingSizes | None = None
    """Also train on [parts of the training split](#training-sizes)."""
    keep_weights: bool = False
    """Keep the weights of new runs that may be reported, for [`export`](../docs/prediction.md) and
    [`explain`](../docs/explain.md): 4 bytes a parameter."""
    threads: Count | None = None
    """A default for the top-level key."""

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.retrain and self.training_sizes:
            raise ValueError(
                "`training_sizes` are shares of the training split, and `retrain` adds validation "
                "to it. Set one of them to null or false"
            )
        if taken := self.ablations.keys() & {*self.augmentations, "none"}:
            raise ValueError(f"the ablation '{taken.pop()}' has an augmentation's name. Rename it")
        return self


class Cluster(Section):
    account: str | None = None
    """By default SLURM's."""
    partition: str | None = None
    """By default SLURM's."""
    gpu_partition: str | None = None
    """For trainings. By default `partition`."""
    gpu_type: str | None = None
    """As in `--gpus=a100:1`. By default any."""
    gpu_constraint: str | None = None
    """A node feature for trainings, as in `--constraint`. It serves for GPU types with a `-` in
    their name, which the plugin refuses."""
    gpu: bool = True
    """`false` trains on eight CPUs, or on `threads`."""
    max_runtime: Count = 1440
    """The most minutes that a job asks for."""

    @field_validator("gpu_type")
    @classmethod
    def _plugin_takes_it(cls, name: str | None) -> str | None:
        if name and not re.fullmatch(r"[A-Za-z0-9_.]+", name):
            raise ValueError(
                "Snakemake's SLURM plugin takes only letters, digits, _ and . here. "
                "Choose such GPUs by `gpu_constraint` or `gpu_partition`"
            )
        return name


class PredictionEntry(Section):
    model: str
    """An exported model's folder."""
    input: Choices[str]
    """Files or folders, as for `biorebench predict`. PubMed ids must be in a file."""
    format: OutputFormat = "tsv"
    """Or `pubtator`, `bioc` or `bioc-json`."""
    shard_size: Count = 20_000
    """Documents a job. A shard also ends at 200 million characters."""
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    """By default the model's."""
    precision: Precision | None = None
    """By default like the model's run."""
    types: dict[str, str] = {}
    """Other names for the input's mention types, as `{ChemicalEntity: Chemical}`."""


class Config(Section):
    study: str
    """The study to run. Also `--config study=NAME`."""
    local_data: str | None
    """A folder of files that [replace downloads](../docs/corpora.md#downloads-and-local-files). By
    default `$BIOREBENCH_DATA`."""
    threads: Count | None
    """Threads of one training. With fewer, trainings run side by side, and share a single GPU. By
    default the study's, or [by the machine](../docs/cluster.md#a-workstation)."""
    cluster: Cluster
    """[Where jobs go](#a-cluster) under `--profile slurm`."""
    corpora: dict[Name, StudiedCorpus]
    """[Corpora](#a-corpus) by name."""
    models: dict[Name, ModelEntry]
    """[Models](#a-model) by name."""
    knowledge: dict[Name, SourceEntry]
    """[Knowledge sources](#a-knowledge-source) by name."""
    graphs: dict[Name, GraphEntry]
    """[Graphs](#a-graph) by name."""
    augmentations: dict[Name, AugmentationEntry]
    """[Augmentations](#an-augmentation) by name."""
    studies: dict[Name, Study]
    """[Studies](#a-study) by name."""
    predictions: dict[Name, PredictionEntry]
    """[Large inputs to predict](#a-prediction), by name."""

    def parts_of(self, augmentation: str) -> list[Part]:
        return parts_of(augmentation, self.augmentations, self.knowledge)

    def part_for(self, name: str, knowledge: dict[str, set[str]]) -> dict[str, Any]:
        """One study and the entries that it uses, as plain values."""
        study = self.studies[name]
        parts = [part for each in study.augmentations for part in self.parts_of(each)]
        used = {
            "corpora": set(study.corpora),
            "models": {
                *study.models,
                *(part.entry.encoder for part in parts if part.entry.encoder),
            },
            "augmentations": {part.plain_name for part in parts},
            **knowledge,
            "studies": {name},
        }
        part = self.model_dump(mode="json", include=used)
        del part["studies"][name]["threads"]  # a resource, which must rerun nothing
        return {"study": name, **part}
