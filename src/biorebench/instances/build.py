"""The job that turns a parsed corpus into token arrays."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biorebench.corpus.folder import CorpusFolder, read_relations, read_task
from biorebench.corpus.model import SPLITS, Document, Task
from biorebench.corpus.parquet import read_documents
from biorebench.errors import UserError
from biorebench.instances.arrays import Instances, Passages, joined
from biorebench.instances.descriptions import Describe, describer
from biorebench.instances.folder import InstanceFolder, PairRow
from biorebench.instances.labels import labels_of
from biorebench.instances.methods import METHODS
from biorebench.instances.settings import InstanceSettings
from biorebench.instances.vocabulary import Vocabulary
from biorebench.knowledge.features import Features, argument_number
from biorebench.storage.logs import log


@dataclass(frozen=True)
class Built:
    instances: Instances
    pairs: list[PairRow]
    cut: int
    sentences: int


def build_instances(
    documents: list[Document],
    task: Task,
    method: str,
    vocabulary: Vocabulary,
    settings: InstanceSettings,
    describe: Describe | None = None,
) -> Built:
    tokens, arguments, cut, sentences, earlier_mentions = array("i"), array("i"), 0, 0, 0
    lengths: list[int] = []
    places: list[int] = []
    pairs: list[PairRow] = []
    passages: list[Passages] = []
    total = sum(len(document.mentions) for document in documents)
    for number, document in enumerate(documents):
        place = {each.id: index for index, each in enumerate(document.mentions, earlier_mentions)}
        earlier_mentions += len(document.mentions)
        for shown in METHODS[method].show(document, task, vocabulary, settings):
            for candidate in shown.candidates:
                ids, question = (candidate.head.id, candidate.tail.id), len(arguments) // 2
                slots = candidate.slots
                mentions = (
                    argument_number(place[ids[0]], slots[0], total),
                    argument_number(place[ids[1]], slots[1], total),
                )
                arguments.extend(mentions)
                pairs += [
                    PairRow(question, document.id, *each, *ids)
                    for each in candidate.arguments(task)
                ]
            room = settings.max_length - len(shown.tokens)
            sequence = shown.tokens + (describe(mentions, room) if describe else [])
            tokens.fromlist(sequence)
            lengths.append(len(sequence))
            places.append(number)
            passages += [shown.passage] if shown.passage else []
            cut, sentences = cut + shown.is_cut, sentences + shown.sentences
    instances = Instances(
        np.array(tokens, np.int32),
        np.array(lengths, np.int64),
        arguments=np.array(arguments, np.int32).reshape(-1, 2),
        documents=np.array(places, np.int32),
        passages=joined(passages) if passages else None,
    )
    return Built(instances, pairs, cut, sentences)


def prepare_instances(
    corpus: CorpusFolder,
    method: str,
    vocabulary: Vocabulary,
    settings: InstanceSettings,
    folder: InstanceFolder,
    descriptions: Sequence[Features] = (),
) -> None:
    # One pass sizes its windows to the model, and cuts nothing.
    too_long = settings.max_length > (vocabulary.longest_input or settings.max_length)
    if too_long and not METHODS[method].is_one_pass:
        raise UserError(
            f"`max_length` is {settings.max_length}, but this model takes at most "
            f"{vocabulary.longest_input} tokens. Lower it in the study's or model's `settings`."
        )
    task, counts = read_task(corpus.task), {}
    for split in SPLITS:
        documents = read_documents(corpus.documents(split))
        describe = describer(descriptions, split, vocabulary) if descriptions else None
        built = build_instances(documents, task, method, vocabulary, settings, describe)
        instances = built.instances
        if split != "test":
            labels = labels_of(built.pairs, read_relations(corpus.gold(split)), task)
            # Without one in validation, every epoch and setting would tie at F1 0.
            if not labels.any():
                raise UserError(
                    f"{corpus.gold(split)}: no {split} candidate is a gold relation. Check that "
                    "split's relations, `pairs` and the mentions' ids with `biorebench inspect`."
                )
            if split == "train":
                instances = replace(instances, labels=labels)
        if split != "train":
            folder.write_pairs(split, built.pairs)
        folder.write_arrays(split, instances)
        counts[split] = {
            "documents": len(documents),
            "instances": len(instances),
            "questions": instances.question_count,
            "sentences": built.sentences,
            "tokens": len(instances.tokens),
            "cut": built.cut,
        }
        log.info(
            "%s: %d instances, %d tokens; %d cut to the length limit",
            *(split, len(instances), len(instances.tokens), built.cut),
        )
    folder.write_summary(counts)
