"""The config as a whole."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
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
from biorebench.instances.methods import METHODS
from biorebench.linking.kinds import BY_NAME, OWN_IDS
from biorebench.prediction.formats import OutputFormat
from biorebench.sources.entry import Content, SourceEntry
from biorebench.study.augmentations import AugmentationEntry, Count, GraphEntry, Part, parts_of
from biorebench.study.grid import Grid, Settings
from biorebench.training.settings import Precision
from biorebench.validation import Choices, Section, require_known

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._+-]*"
# The folders that studies share below results/.
SHARED_FOLDERS = ("prepared", "jobs", "runs", "logs")
# In a study's `augment`: whichever model is the best on the corpus's validation split.
BEST = "best"


def _fit_for_a_path(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError("a name starts with a letter or digit and has only those and . _ + -")
    return name


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


Name = Annotated[str, AfterValidator(_fit_for_a_path)]
Linking = Annotated[
    Annotated[Choices[str], Tag("[routes]")] | Annotated[dict[Kind, Choices[str]], Tag("[kinds]")],
    Discriminator(lambda given: "[kinds]" if isinstance(given, dict) else "[routes]"),
]


class StudiedCorpus(CorpusEntry):
    title: str | None = None
    kinds: dict[str, Kind] = {}
    linking: Linking = [OWN_IDS]
    graph: str | None = None
    show_baseline: bool = False
    settings: Settings = {}


Seeds = Choices[Annotated[int, Field(ge=0, lt=1 << 63)]]


class ModelEntry(Section):
    title: str | None = None
    weights: Annotated[str, Field(min_length=1)] | None = None
    revision: str | None = None
    archive: Files = []
    molbert: Files = []
    settings: Settings = {}

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if self.weights is None and not self.archive and not self.molbert:
            raise ValueError("the key `weights` is required")
        return self


class ScopedSettings(Section):
    """They hold for all corpora, models and methods, or for the named ones."""

    corpus: str | None = None
    model: str | None = None
    method: str | None = None
    settings: Settings

    def covers(self, corpus: str, model: str, method: str) -> bool:
        named = ((self.corpus, corpus), (self.model, model), (self.method, method))
        return all(own in (None, given) for own, given in named)


class Override(ScopedSettings):
    augmentation: str | None = None


class StagedSearch(Section):
    finalists: Count = 1
    halving: bool = False


class TrainingSizes(Section):
    documents: Choices[Count]
    seeds: Seeds | None = None


class Study(Section):
    extends: str | None = None
    corpora: Choices[str]
    models: Choices[str] = ["minilm"]
    methods: Choices[str] = ["markers"]
    augmentations: Choices[str] = ["none"]
    seeds: Seeds = [907, 908, 909]
    settings: Settings = {}
    overrides: list[Override] = []
    ablations: Annotated[
        dict[Name, ScopedSettings], BeforeValidator(lambda given: given or {})
    ] = {}
    search: StagedSearch | None = None
    retrain: bool = False
    augment: Choices[str] | None = None
    training_sizes: TrainingSizes | None = None
    keep_weights: bool = False
    threads: Count | None = None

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
    partition: str | None = None
    gpu_partition: str | None = None
    gpu_type: str | None = None
    gpu_constraint: str | None = None
    gpu: bool = True
    max_runtime: Count = 1440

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
    input: Choices[str]
    format: OutputFormat = "tsv"
    shard_size: Count = 20_000
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    precision: Precision | None = None
    types: dict[str, str] = {}


class Config(Section):
    study: str
    local_data: str | None
    threads: Count | None
    cluster: Cluster
    corpora: dict[Name, StudiedCorpus]
    models: dict[Name, ModelEntry]
    knowledge: dict[Name, SourceEntry]
    graphs: dict[Name, GraphEntry]
    augmentations: dict[Name, AugmentationEntry]
    studies: dict[Name, Study]
    predictions: dict[Name, PredictionEntry]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        require_known("study", self.study, self.studies)
        for section, check in (
            ("knowledge", self._check_source),
            ("graphs", self._check_graph),
            ("augmentations", self._check_augmentation),
            ("corpora", self._check_corpus),
            ("models", lambda name: self._check_settings(self.models[name].settings)),
            ("studies", self._check_study),
        ):
            for name in getattr(self, section):
                with _at(f"{section}.{name}"):
                    check(name)
        return self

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

    def _giving(self, *contents: Content) -> list[str]:
        return [
            name for name, each in self.knowledge.items() if set(contents) & set(each.traits.gives)
        ]

    def _check_source(self, name: str) -> None:
        if name in (OWN_IDS, BY_NAME):
            raise ValueError("this is the name of a linking route. Rename the source")
        if self.knowledge[name].traits.needs_vocabulary:
            known = [
                each for each, entry in self.knowledge.items() if entry.format == "ctd-vocabulary"
            ]
            require_known("vocabulary", self.knowledge[name].vocabulary, known)

    def _check_graph(self, name: str) -> None:
        for source in (*self.graphs[name].knowledge, *(self.graphs[name].with_inferred or ())):
            require_known("source of edges", source, self._giving("edges"))

    def _check_augmentation(self, name: str) -> None:
        self.parts_of(name)
        self._check_settings(self.augmentations[name].settings)
        if encoder := self.augmentations[name].encoder:
            require_known("model", encoder, self.models)

    def _check_corpus(self, name: str) -> None:
        corpus = self.corpora[name]
        self._check_settings(corpus.settings)
        if corpus.tagger:
            taggers = [name for name, each in self.knowledge.items() if each.format == "pubtator3"]
            require_known("tagger", corpus.tagger, taggers)
        self._check_settings({"graph": [corpus.graph]})
        for routes in (
            corpus.linking.values() if isinstance(corpus.linking, dict) else [corpus.linking]
        ):
            for route in routes:
                require_known(
                    "linking route", route, [OWN_IDS, BY_NAME, *self._giving("names", "links")]
                )

    def _check_settings(self, settings: Grid) -> None:
        for graph in filter(None, settings.get("graph", ())):
            require_known("graph", graph, [*self.graphs, *self._giving("edges")])

    def _check_study(self, name: str) -> None:
        if name in SHARED_FOLDERS:
            raise ValueError(f"results/{name}/ is shared by all studies. Rename the study")
        study = self.studies[name]
        scoped = [*study.overrides, *study.ablations.values()]
        for kind, names, known in (
            ("corpus", [*study.corpora, *(each.corpus for each in scoped)], self.corpora),
            ("model", [*study.models, *(each.model for each in scoped)], self.models),
            ("method", [*study.methods, *(each.method for each in scoped)], METHODS),
        ):
            for each in filter(None, names):
                require_known(kind, each, known)
        for model in study.augment or ():
            if model not in (BEST, *study.models):
                raise ValueError(
                    f"`augment` names '{model}', which is not among the study's `models`. "
                    f"Give the study an `augment` of its own, such as [{BEST}]"
                )
        if BEST in study.models:
            raise ValueError(f"'{BEST}' stands for a corpus's best model. Rename the model")
        for model in study.models:
            if self.models[model].weights is None and not self.models[model].archive:
                raise ValueError(
                    f"'{model}' reads molecules, not text. It is an augmentation's `encoder`"
                )
        for each in filter(
            None, [*study.augmentations, *(each.augmentation for each in study.overrides)]
        ):
            self.parts_of(each)
        for settings in (study.settings, *(each.settings for each in scoped)):
            self._check_settings(settings)
