"""Divide a prediction's input into shards."""

from pathlib import Path

from biorebench.prediction.shards import divide_input
from biorebench.storage.logs import job_log

with job_log(snakemake.log[0]):
    divide_input(snakemake.params.job, Path(snakemake.output.shards), Path(snakemake.output.tally))
