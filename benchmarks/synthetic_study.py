"""A study's results/ with invented documents and predictions, and no training.

The jobs, choices and records are the real ones, so the report cannot tell the difference.
"""

import zlib
from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from biorebench.corpus.folder import write_relations, write_task
from biorebench.corpus.model import SPLITS, Corpus, Document, Mention, Relation, Split, Task
from biorebench.corpus.parquet import write_documents
from biorebench.corpus.summary import summarize
from biorebench.instances.arrays import Instances
from biorebench.instances.candidates import candidates_of
from biorebench.instances.folder import InstanceFolder, PairRow
from biorebench.storage.digests import value_digest
from biorebench.storage.files import ACCOUNT, write_json
from biorebench.storage.runs import RUN_STORE, RunFolder
from biorebench.storage.tables import store_table
from biorebench.study.jobs import Job
from biorebench.study.layout import MODEL_RECORD
from biorebench.study.plan import Plan
from biorebench.study.selection import choose, read_pointers, selected, selection
from biorebench.training.orders import WITH_VALIDATION, Pointer, Trial
from biorebench.training.request import epochs_at


class Shape(NamedTuple):
    documents: tuple[int, int, int]
    sentences: int = 8
    positive: float = 0.2  # the share of pairs


def _random(*seed: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(repr(seed).encode()))


def _document(name: str, task: Task, shape: Shape, words: list[str]) -> Document:
    rng, text, sentences, mentions = _random(name), "", [], []
    first_concept = int(rng.integers(40))
    for _ in range(1 + rng.poisson(shape.sentences - 1)):
        start = len(text)
        for is_mention in rng.random(22) < 0.13:
            word = words[int(len(words) ** rng.random()) - 1]
            if is_mention:
                kind = task.pairs[0][rng.integers(2)]
                word = f"{kind.lower()}-{first_concept + rng.integers(4)}"
                span = len(text), len(text) + len(word)
                mentions.append(Mention(f"T{len(mentions)}", kind, *span, word, (word.upper(),)))
            text += word + " "
        text = text[:-1] + ". "
        sentences.append((start, len(text) - 1))
    return Document(name, text, tuple(sentences), tuple(mentions))


class _Corpus:
    def __init__(self, plan: Plan, name: str, shape: Shape, words: list[str]) -> None:
        entry, folder = plan.config.corpora[name], plan.corpus(name).folder
        pair = (entry.pairs or [("drug", "drug")])[0]
        level, labels = entry.relation_level, tuple(entry.relations or ["related"])
        distance = 2 if level == "document" else 0
        self.task = Task(level, labels, (pair,), pair[0] == pair[1], distance, None)
        self.splits: dict[str, Split] = {}
        self.pairs: dict[str, list[PairRow]] = {}
        for split, count in zip(SPLITS, shape.documents, strict=True):
            documents = [
                _document(f"{name}-{split}-{n}", self.task, shape, words) for n in range(count)
            ]
            rows = (
                (document.id, *arguments, each.head.id, each.tail.id)
                for document in documents
                for each in candidates_of(document, self.task)
                for arguments in each.arguments(self.task)
            )
            self.pairs[split] = [PairRow(number, *row) for number, row in enumerate(rows)]
            rng = _random(name, split)
            gold = [
                Relation(*pair, labels[int(len(labels) * rng.random() ** 2)])
                for pair in dict.fromkeys(row[1:4] for row in self.pairs[split])
                if rng.random() < shape.positive
            ]
            self.splits[split] = Split(documents, gold)
            write_documents(folder.documents(split), documents)
            write_relations(folder.gold(split), gold)
        write_task(folder.task, self.task)
        summary = summarize(Corpus(self.task, self.splits), entry)
        write_json(folder.summary, {**summary, "sha256": {f"{name}.txt": value_digest(name)}})
        self.truth: Callable[[str], tuple[pl.DataFrame, Any, Any]] = cache(self._truth)

    def _truth(self, split: str) -> tuple[pl.DataFrame, Any, Any]:
        """The pairs, whether each has each label, and how hard that is for every system."""
        pairs, gold = self.pairs[split], set(self.splits[split].gold)
        asked = [Relation(*row[1:4], label) for row, label in product(pairs, self.task.labels)]
        rng, shape = _random(split), (len(pairs), len(self.task.labels))
        hardness = {relation: rng.normal() for relation in asked}
        return (
            pl.DataFrame(pairs, list(PairRow._fields), orient="row").drop("instance"),
            np.reshape([each in gold for each in asked], shape),
            np.reshape([hardness[each] for each in asked], shape),
        )

    def write_instances(self, folder: InstanceFolder) -> None:
        counts = {}
        for split, pairs in self.pairs.items():
            lengths = _random(split).integers(20, 256, len(pairs))
            folder.write_arrays(split, Instances(np.zeros(0, np.int32), lengths))
            folder.write_pairs(split, pairs)
            counts[split] = dict.fromkeys(("instances", "questions"), len(pairs))
            counts[split] |= {"documents": len(self.splits[split].documents), "cut": 0}
            counts[split] |= {"sentences": 3 * len(pairs), "tokens": int(lengths.sum())}
        folder.write_summary(counts)

    def write_predictions(self, run: RunFolder, split: str, skill: float) -> None:
        pairs, is_gold, hardness = self.truth(split)
        noise = _random(run.path.name, split).normal(0, 0.3, is_gold.shape)
        logits = np.where(is_gold, skill - 0.6, -skill - 0.4) + hardness + noise
        scores = pl.DataFrame(1 / (1 + np.exp(-2 * logits)), list(self.task.labels), orient="row")
        candidates = pairs.hstack(scores)
        if split == "validation":
            candidates.write_csv(run.candidate_scores(split), separator="\t", float_precision=6)
            return
        long = candidates.unpivot(scores.columns, index=pairs.columns[:3], variable_name="relation")
        said = long.filter(pl.col("value") > 0.5).unique([*pairs.columns[:3], "relation"])
        said.rename({"value": "score"}).write_csv(run.predictions(split), separator="\t")


def usual_skill(trial: Trial) -> float:
    """In standard deviations of a pair's hardness. Models differ more than the rest."""
    causes = [(trial["model"], 0.12), (trial["augmentation"], 0.04)]
    causes += [(setting, 0.03) for setting in trial["settings"].items()]
    return 1.4 + sum(_random(cause).normal(0, size) for cause, size in causes)


class SyntheticStudy:
    """Writes below the working directory. A `skill` of None stands for a run that diverges."""

    def __init__(
        self,
        plan: Plan,
        shapes: dict[str, Shape],
        skill: Callable[[Trial], float | None] = usual_skill,
        words: list[str] | None = None,
    ) -> None:
        self.plan, self.jobs, self._skill = plan, plan.jobs(plan.config.study), skill
        letters = _random("words").choice(list("aaeeiioubcdlmnprst"), (20_000, 6))
        words = words or ["".join(word) for word in letters]
        record, self.record = plan.record(plan.config.study), plan.record_path(plan.config.study)
        write_json(self.record, record)
        self._corpora = {
            name: _Corpus(plan, name, shapes[name], words) for name in record["corpora"]
        }
        self._skills: dict[str, float] = {}
        for name, folder in record["models"].items():
            model = {"weights": name, "revision": None, "digest": value_digest(name), "layers": 24}
            model |= {"architecture": "bert", "parameters": 333_000_000, "vocabulary_size": 28_895}
            write_json(Path(folder, MODEL_RECORD), model)
        self._write_knowledge(record)

    def train(self, jobs: list[Job]) -> None:
        for job in jobs:
            if (choice := job.point.choice) and not Path(choice.path).exists():
                paths = [each.pointer for each in choice.jobs]
                choose(paths, choice.keep, choice.one_in, Path(choice.path))
            trial = job.order.trial()
            write_json(Path(job.pointer), trial and self._run(job, trial))
        # The report reads the predictions of chosen settings alone, and all would fill gigabytes.
        pointers = read_pointers(job.pointer for job in self.jobs if Path(job.pointer).exists())
        choices = selection(pointers)
        for cell in list(choices["cells"]):
            settings = {
                key: value for key, value in cell["settings"].items() if key != WITH_VALIDATION
            }
            choices["cells"].append({**cell, "settings": settings})
        for pointer, is_chosen in zip(pointers, selected(pointers, choices), strict=True):
            if is_chosen and (skill := self._skills.get(pointer["folder"])) is not None:
                corpus, run = (
                    self._corpora[pointer["trial"]["corpus"]],
                    RunFolder(Path(pointer["folder"])),
                )
                for split in ("test",) if pointer["documents"] else ("test", "validation"):
                    corpus.write_predictions(run, split, skill)

    def _run(self, job: Job, trial: Trial) -> Pointer:
        if not (instances := InstanceFolder(Path(trial["instances"]))).summary.exists():
            self._corpora[trial["corpus"]].write_instances(instances)
        run = RunFolder(RUN_STORE / value_digest([trial, job.seed, job.documents])[:20])
        settings, skill, curve = trial["settings"], self._skill(trial), []
        if skill is not None:
            skill += _random(run.path.name).normal(0, 0.02) - 4 / (job.documents or np.inf) ** 0.5
            self._skills[run.path.as_posix()] = skill
            for epoch in range(1, settings["epochs"] + 1):
                f1 = None if WITH_VALIDATION in settings else 50 * skill * (1 - 0.4**epoch)
                curve.append({"epoch": epoch, "loss": 0.7**epoch / skill, "validation_f1": f1})
        epochs = epochs_at(job.share, settings["epochs"])
        last, reached = (curve[place] if curve else {} for place in (-1, epochs - 1))
        seconds = _random(trial["model"]).uniform(300, 3000) * _random(
            trial["augmentation"]
        ).uniform(1, 1.5)
        run.end(
            {
                "status": "finished" if curve else "diverged",
                "best_epoch": last.get("epoch"),
                "validation_f1": last.get("validation_f1"),
                "curve": curve,
                "threshold": 0.5,
                "settings": settings,
                "train_seconds": seconds,
                **dict.fromkeys(("train_instances", "predict_seconds", "peak_memory_mb"), 1),
                "device": {"name": "no device", "precision": "fp32"},
                "versions": {"numpy": np.__version__},
            }
        )
        return Pointer(
            folder=run.path.as_posix(),
            trial=trial,
            seed=job.seed,
            documents=job.documents,
            epochs=epochs,
            validation_f1=reached.get("validation_f1"),
            loss=reached.get("loss"),
        )

    def _write_knowledge(self, record: dict[str, Any]) -> None:
        knowledge = record["knowledge"]
        for links in knowledge["links"]:
            mentions = [
                (each.type, each.type.lower(), each.text, True, "ids" if number % 9 else None)
                for document in self._corpora[links["corpus"]].splits["test"].documents
                for number, each in enumerate(document.mentions)
            ]
            columns = ["type", "kind", "text", "is_argument", "route"]
            store_table(Path(links["folder"]), pl.DataFrame(mentions, columns, orient="row"), {})
        for use in knowledge["uses"]:
            kind, source = self._corpora[use["corpus"]].task.pairs[0][0], min(knowledge["credits"])
            counts = {"mentions": 1000, "covered": 700, "entities": 300, "entities_covered": 200}
            counts |= {"type": kind, "kind": kind.lower(), "source": source, "unusable": 0}
            stamp = dict.fromkeys(("origin", "release"), "invented") | {
                "source": source,
                "notes": {},
            }
            account = {"coverage": [counts], "sources": [{**stamp, "sha256": value_digest(source)}]}
            write_json(Path(use["folder"], ACCOUNT), account)
        for graph in record["graphs"]:
            whole = {"triples": 100_000, "entities": 9000, "relation_types": 2}
            leakage = {"held_before": 50.0, "lookup_f1_before": 40.0, "held_after": 0.0}
            write_json(Path(graph["whole"], ACCOUNT), {**whole, "kinds": {"chemical": 9000}})
            write_json(Path(graph["embedding"], ACCOUNT), {"quality": {"mrr": 0.1}})
            write_json(Path(graph["leakage"], ACCOUNT), leakage)
