"""Planning the predictions of the config, whose inputs the workflow divides into shards."""

from pathlib import Path
from typing import Any

from biorebench.corpus.files import on_disk
from biorebench.errors import UserError
from biorebench.sources.pubtator import URL
from biorebench.storage.digests import visible_files
from biorebench.study.layout import edition_of
from biorebench.study.schema import Config


def pubtator_url(config: Config) -> str:
    return next(
        (each.url for each in config.knowledge.values() if each.format == "pubtator3" and each.url),
        URL,
    )


def prediction_job(config: Config, name: str) -> dict[str, Any]:
    entry = config.predictions[name]
    return entry.model_dump() | {
        "model": str(Path(entry.model).expanduser()),
        "input": [str(Path(each).expanduser()) for each in entry.input],
        "pubtator_url": pubtator_url(config),
    }


def prediction_edition(config: Config, name: str) -> str:
    """Files go by their size and date, since every call of Snakemake would have to read them."""
    job, stamps = prediction_job(config, name), []
    for given in (job["model"], *job["input"]):
        if (holder := on_disk(Path(given))) is None:
            raise UserError(f"predictions.{name}: {given} is no file or folder. Correct the path.")
        files = visible_files(holder).items() if holder.is_dir() else [("", holder)]
        stamps += [(file, (its := path.stat()).st_size, its.st_mtime_ns) for file, path in files]
    return edition_of(job, stamps)
