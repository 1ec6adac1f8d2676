# Which files a prediction makes, and which shards its input has been divided into.

from functools import cache

from biorebench.study.predictions import prediction_edition, prediction_job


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
