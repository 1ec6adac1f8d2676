"""The ways of showing a pair to the encoder, by their names in the config."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from biorebench.corpus.model import Document, Level, Task
from biorebench.instances.markers import MarkedDocument
from biorebench.instances.one_pass import OnePassDocument
from biorebench.instances.pretreatments import BracketedDocument, ReplacedDocument
from biorebench.instances.settings import InstanceSettings
from biorebench.instances.shown import Shown
from biorebench.instances.vocabulary import Vocabulary


@dataclass(frozen=True)
class Method:
    show: Callable[[Document, Task, Vocabulary, InstanceSettings], Iterable[Shown]]
    # A sigmoid a label on [CLS], a softmax on [CLS], or a score for every pair of a passage.
    head: Literal["sigmoid", "softmax", "pairs"]
    options: tuple[str, ...] = ()  # the instance settings that it reads, besides `max_length`
    defaults: dict[Level, dict[str, Any]] = field(default_factory=dict)
    adds_markers: bool = False  # the four tokens of `Vocabulary.markers`, which the encoder lacks

    @property
    def is_one_pass(self) -> bool:
        return self.head == "pairs"

    def asks_about_concepts(self, level: Level) -> bool:
        """Or else about two mentions at a time."""
        return level == "document" and self.head != "sigmoid"


MARKERS_METHOD = "markers"
_LIU: dict[Level, dict[str, Any]] = {
    "document": {"epochs": 3, "batch_size": 6, "max_length": 512},
    "mention": {"epochs": 3},
}
_ONE_PASS = {"learning_rate": "auto", "max_length": 512}

METHODS = {
    MARKERS_METHOD: Method(MarkedDocument, "sigmoid", ("context", "prompt"), adds_markers=True),
    "replacement": Method(ReplacedDocument, "softmax", ("whole_document", "mask_others"), _LIU),
    "addition": Method(BracketedDocument, "softmax", ("whole_document",), _LIU),
    "one-pass": Method(
        OnePassDocument,
        "pairs",
        defaults={
            "document": {**_ONE_PASS, "epochs": 4, "batch_size": 4},
            "mention": {**_ONE_PASS, "epochs": 8, "batch_size": 16},
        },
    ),
}
