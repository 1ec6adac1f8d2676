"""From a run with its weights, and what it was prepared from, to a folder that stands alone."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl
from safetensors.numpy import save
from safetensors.torch import load_file
from torch import Tensor

from biorebench.corpus.entry import KINDS
from biorebench.corpus.folder import CorpusFolder, read_task
from biorebench.corpus.model import SPLITS, Mention
from biorebench.corpus.parquet import read_documents
from biorebench.instances.settings import InstanceSettings
from biorebench.instances.vocabulary import TOKENIZER, vocabulary_beside
from biorebench.knowledge.features import FEATURES, Features, read_features
from biorebench.knowledge.matching import Use, match, shuffled, takers_of
from biorebench.linking.kinds import OWN_IDS, kind_of
from biorebench.linking.links import concept_key
from biorebench.linking.routes import ROUTES, SHARED_IDS, TableRoute, shared_ids_of
from biorebench.models.descriptions import Scale, mean_states
from biorebench.models.weights import load_encoder, weights_beside
from biorebench.prediction.folder import (
    STOCK,
    Augmentation,
    Corpus,
    Manifest,
    ModelFolder,
    Route,
    public_name,
)
from biorebench.scoring.decisions import THRESHOLD
from biorebench.sources.source import Source
from biorebench.storage.files import ACCOUNT, TABLE, read_json, write_bytes, write_json
from biorebench.storage.logs import log
from biorebench.storage.runs import RunFolder
from biorebench.storage.tables import read_account, scan_table, write_parquet
from biorebench.training.assembly import initial_encoder
from biorebench.training.hardware import accelerator_like
from biorebench.training.orders import settings_of
from biorebench.training.request import Request
from biorebench.training.resuming import write_tensors

Weights = dict[str, Tensor]
Arguments = dict[str, Any]


@dataclass(frozen=True)
class Export:
    request: Request
    run: RunFolder  # it has kept its weights
    entry: dict[str, Any]  # the corpus's, in the config
    steps: dict[str, Arguments]  # of the jobs that linked and matched, by their folders
    origin: dict[str, Any]

    @property
    def corpus(self) -> CorpusFolder:
        return CorpusFolder(self.request.task.parent)

    @cached_property
    def mentions(self) -> list[Mention]:
        splits = (read_documents(self.corpus.documents(split)) for split in SPLITS)
        return [mention for its in splits for document in its for mention in document.mentions]

    @property
    def matched(self) -> list[Path]:
        return [account.parent for account in self.request.accounts]


def write_model(export: Export, folder: ModelFolder) -> Manifest:
    request, record, weights = export.request, export.run.read(), load_file(export.run.weights)
    _write_encoder(
        initial_encoder(request), _taken(weights, STOCK), request.model_record, folder.encoder
    )
    knowledge = [
        _write_knowledge(export, *each, weights, folder) for each in enumerate(export.matched)
    ]
    write_tensors(folder.head, weights)
    manifest = Manifest(
        method=request.method,
        task=read_task(request.task),
        threshold=record.get("threshold", THRESHOLD),
        precision=record["device"]["precision"],
        instances=settings_of(InstanceSettings, request.preparation_settings),
        corpus=_corpus(export),
        linking=list(_write_routes(export, folder)),
        knowledge=knowledge,
        origin=export.origin,
        sizes=folder.sizes(),
    )
    write_json(folder.manifest, manifest.model_dump(mode="json"))
    return manifest


def _taken(weights: Weights, prefix: str) -> Weights:
    """Out of `weights`, and without the prefix."""
    return {
        name.removeprefix(prefix): weights.pop(name)
        for name in [*weights]
        if name.startswith(prefix)
    }


def _write_encoder(model: Any, weights: Weights | None, source: Path, record: Path) -> None:
    if weights:
        model.load_state_dict(weights)
    model.save_pretrained(weights_beside(record))
    shutil.copyfile(source.with_name(TOKENIZER), record.with_name(TOKENIZER))
    write_json(record, (its := read_json(source)) | {"weights": public_name(its["weights"])})


def _corpus(export: Export) -> Corpus:
    summary, entry = read_json(export.corpus.summary), export.entry
    counts = [summary["splits"][split]["mentions_by_type"] for split in SPLITS]
    types = dict.fromkeys(name for its in counts for name, _ in Counter(its).most_common())
    separator = entry["id_separator"] or summary.get("id_separator")
    ids = "".join(concept for mention in export.mentions for concept in mention.concepts)
    # New text may join ids by any of the usual signs that is part of none of the corpus's.
    usual = "".join(sign for sign in "|,;" if sign not in ids)
    return Corpus(
        name=export.request.names["corpus"],
        format=entry["format"],
        id_separator=separator or usual,
        types=list(types),
        renamed_types=entry["types"],
        kinds=entry["kinds"],
    )


def _write_routes(export: Export, folder: ModelFolder) -> Iterator[Route]:
    if not export.matched:
        return
    linking = export.steps[export.steps[export.matched[0].as_posix()]["links"]]
    sources = list(map(Source.from_dict, linking["routes"]))
    for number, source in enumerate([*_shared_ids(export, sources), *sources]):
        if isinstance(route := ROUTES[source.format], TableRoute):
            write_parquet(folder.route(number), route.table_of(source))
        yield Route(name=source.name, format=source.format, kind=source.kind, url=source.url)


def _shared_ids(export: Export, sources: list[Source]) -> Iterator[Source]:
    """New text's ids come first where the corpus had none of that sort, and so no choice."""
    kinds = ((each, kind_of(each.type, export.entry["kinds"])) for each in export.mentions)
    had = {kind for mention, kind in kinds if shared_ids_of(mention, kind)}
    for kind in KINDS:
        names = [source.name for source in sources if source.kind == kind]
        if names and OWN_IDS not in names and kind not in had:
            yield Source(OWN_IDS, SHARED_IDS, kind)


def _write_knowledge(
    export: Export, number: int, matched: Path, weights: Weights, folder: ModelFolder
) -> Augmentation:
    request, step = export.request, export.steps[matched.as_posix()]
    use, tables = Use(**step["use"]), list(map(Path, step["tables"]))
    mentions, features = (
        scan_table(Path(step["links"])).collect(),
        read_features(matched / FEATURES),
    )
    takers = takers_of(mentions, read_task(request.task), tables, use)
    owners = list(match(mentions, takers, tables, use).values) if use.shuffled else []

    branches = [branch.features.parent for branch in request.branches]
    width = features.arrays["vectors"].shape[1] if "vectors" in features.arrays else None
    if use.encoder:
        source = Path(use.encoder[0])
        own = _taken(weights, f"branches.{branches.index(matched)}.{STOCK}")
        _write_encoder(
            load_encoder(str(weights_beside(source))), own, source, folder.encoder_of(number)
        )
    elif use.content == "text" and matched in branches:
        width = _write_describer(export, features, number, folder)
    elif use.content == "vector":
        # A table of longer vectors has served no entity of the corpus, so no weight reads them.
        tables = [each for each in tables if _vector_size(each) <= (width or 0)]
    for place, table in enumerate(tables):
        _write_table(table, use.content, folder.table(number, place))
    return Augmentation(
        name=matched.parent.name,
        content=use.content,
        fingerprint=use.fingerprint,
        by_concept=use.by_concept,
        **takers._asdict(),
        tables=len(tables),
        is_branch=matched in branches,
        width=width,
        swaps=list(zip(owners, shuffled(owners), strict=True)) if use.shuffled else None,
    )


def _vector_size(table: Path) -> int:
    return len(scan_table(table).select("vector").head(1).collect()["vector"][0])


def _write_describer(export: Export, features: Features, number: int, folder: ModelFolder) -> int:
    """The encoder as it was before the training, which made the descriptions' vectors."""
    source, encoder = export.request.model_record, initial_encoder(export.request)
    _write_encoder(encoder, None, source, folder.encoder_of(number))
    accelerator = accelerator_like(export.run.read()["device"]["precision"])
    with accelerator.autocast():
        states = mean_states(
            features.texts, encoder.to(accelerator.device), vocabulary_beside(source)
        )
    write_bytes(folder.scale(number), save(Scale.of(states)._asdict()))
    return int(states.shape[1])


def _write_table(source: Path, content: str, folder: Path) -> None:
    """Whole, since new text has new entities, but for ids that it gives several values."""
    table, key = scan_table(source).drop("place", strict=False), concept_key(pl.col("id"))
    distinct = table.select(key, pl.col(content).hash()).unique()
    unclear = (
        distinct.filter(pl.col("id").is_duplicated()).collect(engine="streaming")["id"].unique()
    )
    account = read_account(source)
    if len(unclear):
        examples = ", ".join(unclear.sort().head(3))
        log.warning(
            "Note: %d ids with several values in %s are left out, such as %s.",
            len(unclear),
            account["name"],
            examples,
        )
    folder.mkdir(parents=True)
    table.filter(~key.is_in(unclear.implode())).sink_parquet(folder / TABLE)
    write_json(folder / ACCOUNT, {name: account[name] for name in ("name", "kind")})
