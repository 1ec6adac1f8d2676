"""From a request to the instances and the engine that a training starts with."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch

from biorebench.corpus.folder import read_relations, read_task
from biorebench.corpus.model import SPLITS, Task
from biorebench.errors import UserError
from biorebench.instances.arrays import Instances, joined
from biorebench.instances.labels import labels_of, once_a_label
from biorebench.instances.methods import METHODS
from biorebench.instances.vocabulary import MARKERS, vocabulary_beside
from biorebench.knowledge.features import Features
from biorebench.models.branches import Branch, MoleculeBranch, VectorBranch
from biorebench.models.classifier import Classifier, RelationClassifier, SoftmaxClassifier
from biorebench.models.descriptions import encode_descriptions
from biorebench.models.pair_scorer import PairScorer
from biorebench.models.weights import add_tokens, load_encoder, weights_beside, with_random_weights
from biorebench.storage.files import read_json
from biorebench.storage.memory import collect_as_usual
from biorebench.training.engine import Engine
from biorebench.training.hardware import make_accelerator
from biorebench.training.loop import total_steps
from biorebench.training.request import BranchRequest, Request
from biorebench.training.settings import Precision

_CLASSIFIERS: dict[str, type[Classifier]] = {
    "sigmoid": RelationClassifier,
    "softmax": SoftmaxClassifier,
    "pairs": PairScorer,
}


def stored_split(request: Request, features: list[Features], split: str) -> Instances:
    instances = request.instances.read_arrays(split)
    assert instances.arguments is not None
    rows = tuple(each.rows_of(split, instances.arguments) for each in features)
    return replace(instances, knowledge_rows=rows)


def read_splits(request: Request, features: list[Features]) -> dict[str, Instances]:
    splits = {split: stored_split(request, features, split) for split in SPLITS}
    if request.with_validation:
        gold, task = read_relations(request.validation_gold), read_task(request.task)
        labels = labels_of(request.instances.read_pairs("validation"), gold, task)
        splits["train"] = joined([splits["train"], replace(splits["validation"], labels=labels)])
    if request.documents:
        splits["train"] = splits["train"].of_documents(request.documents)
        if not len(splits["train"]):
            raise UserError(
                f"These {len(request.documents)} training documents hold no candidate pair. "
                "Raise the smallest number in `training_sizes`."
            )
    if METHODS[request.method].head == "softmax":
        splits["train"] = once_a_label(splits["train"])
    return splits


def initial_encoder(request: Request) -> Any:
    """It also seeds all that a training draws after it."""
    encoder = load_encoder(str(weights_beside(request.model_record)))
    torch.manual_seed(request.seed)
    if not request.settings.pretrained:
        encoder = with_random_weights(encoder)
    if METHODS[request.method].adds_markers:
        add_tokens(encoder, len(MARKERS))
    return encoder


def classifier_for(method: str, encoder: Any, task: Task, branches: list[Branch]) -> Classifier:
    return _CLASSIFIERS[METHODS[method].head](encoder, len(task.labels), branches)


def build_engine(
    request: Request, features: list[Features], instances: int, threads: int
) -> Engine:
    torch.set_num_threads(threads)
    accelerator = make_accelerator(_precision(request))
    encoder = initial_encoder(request)
    settings, config = request.settings, encoder.config

    def as_vectors(table: Features) -> Features:
        vocabulary = vocabulary_beside(request.model_record)
        with accelerator.autocast():
            return encode_descriptions(table, encoder.to(accelerator.device), vocabulary)

    features = [as_vectors(each) if each.texts else each for each in features]
    branches = list(map(_branch, request.branches, features))
    model = classifier_for(request.method, encoder, read_task(request.task), branches)
    rate = settings.rate_for(config.hidden_size, config.num_hidden_layers)
    engine = Engine(model, accelerator, rate, total_steps(instances, settings))
    collect_as_usual()  # only now, since Transformers and Adam import much at their first call
    return engine


@contextmanager
def explaining_memory(request: Request) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # CUDA and cuBLAS report it in their own words, outside torch's allocator.
        if not re.search("out of memory|ALLOC_FAILED", str(error)):
            raise
        raise UserError(
            f"The device cannot hold '{read_json(request.model_record)['weights']}' and its "
            "optimizer. Free its memory, or choose a smaller model or a larger device."
        ) from None


def _precision(request: Request) -> Precision:
    records = (request.model_record, *(branch.encoder_record for branch in request.branches))
    for source in map(read_json, filter(None, records)):
        if source["needs_fp32"]:
            if request.settings.precision not in ("auto", "fp32"):
                raise UserError(
                    f"The model '{source['weights']}' needs `precision: fp32` or `auto`."
                )
            return "fp32"
    return request.settings.precision


def _branch(request: BranchRequest, features: Features) -> Branch:
    if request.encoder_record is None:
        return VectorBranch(features, request.learning_rate)
    model = load_encoder(str(weights_beside(request.encoder_record)))
    if read_json(request.encoder_record)["format"] == "molbert":
        model.embeddings.position_embeddings.requires_grad_(False)  # they are fixed sinusoids
    return MoleculeBranch(features, request.learning_rate, model)
