"""Join the shards' predictions in one file."""

from pathlib import Path

from biorebench.prediction.shards import join_shards
from biorebench.storage.logs import job_log

with job_log(snakemake.log[0]):
    join_shards(
        snakemake.params.job,
        list(map(Path, snakemake.input.bodies)),
        list(map(Path, snakemake.input.tallies)),
        Path(snakemake.output.predictions),
        Path(snakemake.output.unused),
    )
