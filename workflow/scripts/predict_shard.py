"""Predict the relations of one shard."""

from pathlib import Path

from biorebench.prediction.shards import predict_shard
from biorebench.storage.logs import job_log
from biorebench.training.gpus import free_gpu

with job_log(snakemake.log[0]), free_gpu():
    predict_shard(
        snakemake.params.job,
        Path(snakemake.input[0]),
        snakemake.threads,
        Path(snakemake.output.body),
        Path(snakemake.output.tally),
    )
