"""The job that embeds a graph, with settings chosen on held-out triples by successive halving."""

import gc
import logging
import math
import time
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from pykeen.training.training_loop import NonFiniteLossError
from pykeen.triples import CoreTriplesFactory

from biorebench.errors import UserError
from biorebench.knowledge.graph_models import MODELS
from biorebench.knowledge.graph_ranking import ByDegree, Triples, rank_triples, rivals_of
from biorebench.knowledge.graph_training import BothEndsLoop
from biorebench.knowledge.graphs import ENDS, entities_of
from biorebench.knowledge.vectors import vector_table
from biorebench.storage.logs import log
from biorebench.storage.tables import read_account, scan_table, store_table

_SEED = 907
_HELD_OUT_TRIPLES = 2000  # for validation, and as many again for test
_HELD_OUT_SHARE = 0.1
_OTHER_ENTITIES = 10  # against which each triple is trained, at both ends


@dataclass(frozen=True)
class Point:
    size: int
    learning_rate: float
    batch_size: int


def split_triples(triples: Triples) -> dict[str, Triples]:
    """Every entity and relation keeps a training triple, so that each gets a trained vector."""
    triples = np.random.default_rng(_SEED).permutation(triples)
    needed = np.zeros(len(triples), bool)
    needed[np.unique(triples[:, [0, 2]].ravel(), return_index=True)[1] // 2] = True
    needed[np.unique(triples[:, 1], return_index=True)[1]] = True
    spare = np.flatnonzero(~needed)
    count = min(_HELD_OUT_TRIPLES, math.ceil(_HELD_OUT_SHARE * len(spare)), len(spare) // 2)
    return {
        "train": np.delete(triples, spare[: 2 * count], axis=0),
        "validation": triples[spare[:count]],
        "test": triples[spare[count : 2 * count]],
    }


class _Graph:
    """PyKEEN gets integers alone: its own label handling merges and drops rows without a word."""

    def __init__(self, edges: pl.DataFrame) -> None:
        self.entities, self.kinds = entities_of(edges).get_columns()
        relations = edges["relation"].unique().sort()
        head, tail = (edges[end].cast(pl.Enum(self.entities)).to_physical() for end in ENDS)
        relation = edges["relation"].cast(pl.Enum(relations)).to_physical()
        numbered = np.column_stack([head, relation, tail]).astype(np.int64)
        self.splits = {
            name: torch.from_numpy(part) for name, part in split_triples(numbered).items()
        }
        self.factory = CoreTriplesFactory(self.splits["train"], len(self.entities), len(relations))
        self._rivals = {
            name: rivals_of(numbered, self.splits[name].numpy()) for name in ("validation", "test")
        }

    def rank(self, model: Any, split: str) -> dict[str, float]:
        return rank_triples(model, self.splits[split], self._rivals[split])


class _Trial:
    def __init__(self, graph: _Graph, model: str, point: Point, all_epochs: int) -> None:
        self.point, self.epochs, self.mrr = point, 0, 0.0
        self._graph, self._all_epochs = graph, all_epochs
        self.model = MODELS[model](
            triples_factory=graph.factory, embedding_dim=point.size, random_seed=_SEED
        )
        self._loop: Any = BothEndsLoop(
            self.model,
            _OTHER_ENTITIES,
            triples_factory=graph.factory,
            automatic_memory_optimization=False,
        )

    def train_until(self, epochs: int) -> None:
        try:
            while self.epochs < epochs:
                self._train_epoch()
            self.mrr = self._graph.rank(self.model, "validation")["mrr"]
        except NonFiniteLossError:
            self.mrr = 0.0
        log.info("%s, epoch %d: validation MRR %.4f", self.point, self.epochs, self.mrr)

    def _train_epoch(self) -> None:
        """The rate holds for half of all epochs, and then falls linearly."""
        share = min(1.0, 2 * (1 - self.epochs / self._all_epochs))
        self._loop.optimizer.param_groups[0]["lr"] = share * self.point.learning_rate
        self._loop.train(
            self._graph.factory,
            self.epochs + 1,
            self.point.batch_size,
            continue_training=self.epochs > 0,
            use_tqdm=False,
            pin_memory=False,
        )
        self.epochs += 1


def _search(
    graph: _Graph, model: str, points: list[Point], epochs: int
) -> tuple[_Trial, list[dict[str, Any]]]:
    """Each round trains twice as far as the last, and keeps the better half."""
    trials, tried = [_Trial(graph, model, point, epochs) for point in points], {}
    for rounds_left in range(math.ceil(math.log2(len(points))), -1, -1):
        for trial in trials:
            trial.train_until(math.ceil(epochs / 2**rounds_left))
            tried[trial.point] = {
                **asdict(trial.point),
                "epochs": trial.epochs,
                "validation_mrr": trial.mrr,
            }
        trials = sorted(trials, key=lambda trial: -trial.mrr)[: math.ceil(len(trials) / 2)]
    return trials[0], list(tried.values())


def embed_graph(source: Path, model: str, grid: dict[str, Any], folder: Path) -> None:
    started = time.process_time()
    torch.set_num_threads(1)  # with more, vectors differ from run to run, and so would run keys
    # It warns on every CPU that it could not recover from a batch too large. Ours are small.
    logging.getLogger("torch_max_mem").setLevel(logging.ERROR)
    gc.freeze()  # PyKEEN collects garbage every epoch, and would walk all of torch's objects
    account = read_account(source)
    graph = _Graph(scan_table(source).collect())
    if not len(graph.splits["test"]):
        raise UserError(
            f"The graph '{account['name']}' has too few edges to hold any out. Add more."
        )
    points = [
        Point(*each) for each in product(grid["size"], grid["learning_rate"], grid["batch_size"])
    ]
    best, tried = _search(graph, model, points, grid["epochs"])
    if best.mrr == 0:
        raise UserError(
            f"{model} diverged on the graph '{account['name']}'. Lower `search.learning_rate`."
        )
    by_degree = graph.rank(ByDegree(graph.factory), "test")
    quality = {
        **asdict(best.point),
        "epochs": best.epochs,
        "validation_mrr": best.mrr,
        **graph.rank(best.model, "test"),
        **{f"degree_{name}": value for name, value in by_degree.items()},
        "test_triples": len(graph.splits["test"]),
        "cpu_seconds": time.process_time() - started,
    }
    table = vector_table(
        graph.entities.to_list(), best.model.vectors().detach().numpy(), str(source)
    )
    origin = {"name": account["name"], "kind": None, "sources": account["sources"]}
    store_table(
        folder, table.with_columns(graph.kinds), {**origin, "quality": quality, "tried": tried}
    )
    log.info("MRR %(mrr).3f on test triples; by degree alone %(degree_mrr).3f", quality)
