"""Ask PubTator3 for the abstracts of one shard."""

from pathlib import Path

from biorebench.prediction.shards import fetch_shard
from biorebench.storage.logs import job_log

with job_log(snakemake.log[0]):
    fetch_shard(
        snakemake.params.job,
        Path(snakemake.input[0]),
        Path(snakemake.output.documents),
        Path(snakemake.output.tally),
    )
