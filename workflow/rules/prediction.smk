# Takes an exported model and new documents. Makes their predictions, a job a shard.

from biorebench.prediction.formats import SUFFIXES
from biorebench.study.layout import PREDICTIONS, SHARDS

SHARD_FOLDER = RESULTS / SHARDS


wildcard_constraints:
    prediction="|".join(map(re.escape, PLAN.config.predictions)) or NAME_PATTERN,
    shard=r"\d+",
    suffix="|".join(re.escape(each[0]) for each in SUFFIXES.values()),


# The first uses the network, and the second only copies.
localrules:
    fetch_shard,
    join_shards,


checkpoint divide_input:
    output:
        shards=directory(SHARD_FOLDER / "input"),
        tally=SHARD_FOLDER / "input.json",
    log:
        LOGS / SHARDS / "input.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=8000, runtime=720),
    params:
        job=job_of,
    script:
        "../scripts/divide_input.py"


rule fetch_shard:
    input:
        SHARD_FOLDER / "input/{shard}.pmids",
    output:
        documents=SHARD_FOLDER / "fetched/{shard}.parquet",
        tally=SHARD_FOLDER / "fetched/{shard}.json",
    log:
        LOGS / SHARDS / "fetch-{shard}.log",
    conda:
        ENVIRONMENT
    params:
        job=job_of,
    script:
        "../scripts/fetch_shard.py"


rule predict_shard:
    input:
        shard_documents,
    output:
        body=SHARD_FOLDER / "predicted/{shard}.part",
        tally=SHARD_FOLDER / "predicted/{shard}.json",
    log:
        LOGS / SHARDS / "predict-{shard}.log",
    conda:
        ENVIRONMENT
    threads: training_threads
    resources:
        **on_gpu(lambda wildcards, *_: REQUESTS.prediction(job_of(wildcards))),
    params:
        job=job_of,
    script:
        "../scripts/predict_shard.py"


rule join_shards:
    input:
        unpack(predicted_shards),
    output:
        predictions=RESULTS / f"{PREDICTIONS}{{suffix}}",
        unused=RESULTS / f"{PREDICTIONS}{{suffix}}.unused.tsv",
    log:
        LOGS / f"{PREDICTIONS}{{suffix}}.log",
    conda:
        ENVIRONMENT
    params:
        job=job_of,
    script:
        "../scripts/join_shards.py"
