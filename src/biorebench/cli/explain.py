"""`biorebench explain`: where a trained model looks when it judges one pair."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from biorebench.corpus.folder import CorpusFolder, read_task
from biorebench.corpus.model import SPLITS, Document, Task, id_key
from biorebench.corpus.parquet import read_documents
from biorebench.errors import UserError, suggestion
from biorebench.instances.candidates import Candidate
from biorebench.instances.methods import METHODS
from biorebench.instances.settings import InstanceSettings
from biorebench.instances.shown import Shown
from biorebench.instances.vocabulary import vocabulary_beside
from biorebench.knowledge.features import read_features
from biorebench.models.attention_maps import last_attention
from biorebench.report.figures.attention import FIGURE_FORMATS, SOURCES, plot_attention
from biorebench.study.jobs import cell_of
from biorebench.study.stored import finished_run, with_weights
from biorebench.training.assembly import build_engine, stored_split
from biorebench.training.orders import settings_of

_TOP_WORDS, _LISTED_PAIRS = 6, 12


@dataclass(frozen=True)
class _Question:
    instance: int  # among the document's
    number: int  # among the instance's


def explain(run: Path, document: str, head: str, tail: str, output: Path) -> None:
    if output.suffix[1:].lower() not in FIGURE_FORMATS:
        raise UserError(f"{output}: end the figure's name in .{', .'.join(FIGURE_FORMATS)}.")
    stored = finished_run(run)
    request, corpus = stored.request, CorpusFolder(Path(stored.trial["corpus_folder"]))
    task, vocabulary = read_task(corpus.task), vocabulary_beside(request.model_record)
    split, place, found = _find_document(corpus, document)
    settings = settings_of(InstanceSettings, stored.trial["settings"])
    shown = list(METHODS[request.method].show(found, task, vocabulary, settings))
    questions = _questions(shown, task, head, tail)

    features = [read_features(branch.features) for branch in request.branches]
    weights = with_weights(stored).weights
    engine = build_engine(request, features, 1, torch.get_num_threads())
    engine.model.load_state_dict(load_file(weights))
    instances = stored_split(request, features, split).of_documents([place])
    asked = [instances.take(np.array([each.instance])) for each in questions]
    scores = [engine.predict(its)[each.number] for its, each in zip(asked, questions, strict=True)]
    # Of several mention pairs, this one decides the relation.
    best = int(np.max(scores, axis=1).argmax())
    instance, number = shown[questions[best].instance], questions[best].number
    maps = last_attention(engine.model, asked[best], instance.places[number])
    pair = instance.candidates[number]
    ids = ("|".join(dict.fromkeys(side)) for side in zip(*pair.arguments(task), strict=True))

    words = list(map(vocabulary.spelling, maps.tokens.tolist()))
    title = (
        f"{', '.join(cell_of(stored.trial))}, seed {request.seed}\n"
        f"{document} ({split}): head {pair.head.text} ({next(ids)}), "
        f"tail {pair.tail.text} ({next(ids)})\n"
        f"{task.labels[scores[best].argmax()]} has probability {scores[best].max():.3f}"
    )
    plot_attention(words, maps.sources.tolist(), maps.weights, title, output)
    print(title)
    for source, means in zip(SOURCES, maps.weights.mean(axis=1), strict=True):
        top = (f"{words[index]} {means[index]:.0%}" for index in np.argsort(-means)[:_TOP_WORDS])
        print(f"From {source}: {', '.join(top)}")
    print(f"Wrote {output}.")


def _find_document(corpus: CorpusFolder, name: str) -> tuple[str, int, Document]:
    known = {
        document.id: (split, place, document)
        for split in SPLITS
        for place, document in enumerate(read_documents(corpus.documents(split)))
    }
    if name not in known:
        raise UserError(f"The run's corpus has no document '{name}'. {suggestion(name, known)}")
    return known[name]


def _names(candidate: Candidate, task: Task) -> set[tuple[str, str]]:
    """A pair goes by its ids, or by the words of its mentions."""
    heads, tails = candidate.mentions
    names = {*candidate.arguments(task), *((one.text, two.text) for one in heads for two in tails)}
    return {(id_key(one), id_key(two)) for one, two in names}


def _questions(shown: list[Shown], task: Task, head: str, tail: str) -> list[_Question]:
    wanted = id_key(head), id_key(tail)
    candidates = {
        _Question(instance, number): candidate
        for instance, each in enumerate(shown)
        for number, candidate in enumerate(each.candidates)
    }
    orders = {wanted, wanted[::-1]} if task.symmetric else {wanted}
    if found := [key for key, each in candidates.items() if orders & _names(each, task)]:
        return found
    pairs = sorted({" ".join(ids) for each in candidates.values() for ids in each.arguments(task)})
    listed = ", ".join(pairs[:_LISTED_PAIRS]) + " and more" * (len(pairs) > _LISTED_PAIRS)
    raise UserError(
        f"'{head}' and '{tail}' are no candidate pair in this document. It has {listed or 'none'}."
    )
