# Takes an exported model and new documents. Makes their predictions, a job a shard.

from functools import cache

from biorebench.prediction.formats import SUFFIXES
from biorebench.study.layout import PREDICTIONS, SHARDS
from biorebench.study.predictions import prediction_edition, prediction_job

SHARD_FOLDER = RESULTS / SHARDS


wildcard_constraints:
    prediction="|".join(map(re.escape, PLAN.config.predictions)) or NAME_PATTERN,
    shard=r"\d+",
    suffix="|".join(re.escape(each[0]) for each in SUFFIXES.values()),


# The first uses the network, and the second only copies.
localrules:
    fetch_shard,
    join_shards,


@cache
def current(prediction):
    with reporting():
        return {"prediction": prediction, "edition": prediction_edition(PLAN.config, prediction)}


def prediction_files():
    if not PLAN.config.predictions:
        sys.exit("Error: the config has no `predictions`. See docs/prediction.md.")
    for name, entry in PLAN.config.predictions.items():
        yield RESULTS / f"{PREDICTIONS.format(prediction=name)}{SUFFIXES[entry.format][0]}"
        # Named too, since Snakemake would not miss a new edition that only an existing file needs.
        yield from collect(rules.divide_input.output.tally, **current(name))


def job_of(wildcards):
    return prediction_job(PLAN.config, wildcards.prediction)


def shard_documents(wildcards):
    folder = RESULTS / SHARDS.format(**wildcards)
    is_fetched = (folder / f"input/{wildcards.shard}.pmids").exists()
    return folder / ("fetched" if is_fetched else "input") / f"{wildcards.shard}.parquet"


def predicted_shards(wildcards):
    names = current(wildcards.prediction)
    divided = checkpoints.divide_input.get(**names).output
    shards = sorted(Path(divided.shards).glob("[0-9]*"))
    all_shards = {**names, "shard": [each.stem for each in shards]}
    fetched = {**names, "shard": [each.stem for each in shards if each.suffix == ".pmids"]}
    return {
        "bodies": collect(rules.predict_shard.output.body, **all_shards),
        "tallies": [
            divided.tally,
            *collect(rules.fetch_shard.output.tally, **fetched),
            *collect(rules.predict_shard.output.tally, **all_shards),
        ],
    }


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
