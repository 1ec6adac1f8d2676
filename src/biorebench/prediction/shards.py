"""The jobs of a prediction that is too large for one: divide, fetch, predict and join."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from biorebench.corpus.model import Document
from biorebench.corpus.parquet import read_documents, write_documents
from biorebench.prediction.chunks import chunked
from biorebench.prediction.folder import ModelFolder
from biorebench.prediction.inputs import Input, Inputs
from biorebench.prediction.tally import Tally
from biorebench.prediction.writers import WRITERS
from biorebench.storage.files import replacing, write_bytes
from biorebench.storage.logs import log

# The entry of `predictions` in the config, with `pubtator_url`.
Job = dict[str, Any]
_SHARD_CHARACTERS = 200_000_000  # a shard is held in memory


def _inputs(job: Job, given: list[Input], tally: Tally) -> Inputs:
    manifest = ModelFolder(Path(job["model"])).read()
    return Inputs(given, manifest, tally, job["types"], job["pubtator_url"])


def divide_input(job: Job, folder: Path, tally_file: Path) -> None:
    """Into shards of documents, as Parquet, and of PubMed ids that are still to be fetched."""
    inputs, share = _inputs(job, job["input"], tally := Tally()), 1 / job["shard_size"]
    folder.mkdir(parents=True, exist_ok=True)

    def share_of(document: Document) -> float:
        return max(share, len(document.text) / _SHARD_CHARACTERS)

    number = 0
    for number, documents in enumerate(chunked(inputs.of_files(), share_of), start=1):
        write_documents(folder / f"{number:06}.parquet", documents)
        log.info("Shard %d has %d documents.", number, len(documents))
    for place, pmids in enumerate(chunked(inputs.pmids(), lambda _: share), start=number + 1):
        write_bytes(folder / f"{place:06}.pmids", "\n".join(pmids).encode())
    tally.write(tally_file)


def fetch_shard(job: Job, pmids: Path, shard: Path, tally_file: Path) -> None:
    write_documents(shard, list(_inputs(job, [pmids], tally := Tally())))
    tally.write(tally_file)


def predict_shard(job: Job, shard: Path, threads: int, body: Path, tally_file: Path) -> None:
    # Imported here: the other jobs need no torch, and a job chooses its GPU before CUDA starts.
    import torch

    from biorebench.prediction.model import Model

    torch.set_num_threads(threads)
    model, writer = Model(job["model"], job["threshold"], job["precision"]), WRITERS[job["format"]]
    documents = read_documents(shard)
    predictions = model.of_documents(documents, tally := Tally(), len(documents))
    _write(body, writer.body(writer.render(each, model.manifest) for each in predictions))
    tally.write(tally_file)


def join_shards(
    job: Job, bodies: list[Path], tallies: list[Path], output: Path, unused: Path
) -> None:
    tally, task = Tally(), ModelFolder(Path(job["model"])).read().task
    for path in tallies:
        tally.add_stored(path)
    tally.require_documents(task)
    _write(output, WRITERS[job["format"]].whole(path.read_bytes().decode() for path in bodies))
    tally.write_unused(unused)
    log.info("%s", "\n".join([*tally.summary(task), f"Wrote {output}."]))


def _write(path: Path, pieces: Iterator[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(map(str.encode, pieces))
