"""The places of the shared files below results/.

Every shared path holds an edition: a digest of all that the config says about it. So a changed
entry or file is a new path, whatever the files' dates and whether or not Snakemake's own records
survive.
"""

from pathlib import Path

from biorebench.storage.digests import value_digest

# Raise it with any change of code that changes something below prepared/.
PREPARATION_VERSION = 3
# The same for instances alone, which are quickly made, unlike the embeddings of graphs.
INSTANCES_VERSION = 2

RESULTS = Path("results")
LOGS = RESULTS / "logs"
# The folders below it that studies share.
SHARED_FOLDERS = ("prepared", "jobs", "runs", "logs")
# Templates, which the rules use as they are.
CORPUS = "prepared/corpora/{corpus}/{edition}"
MODEL = "prepared/models/{model}/{edition}"
MOLBERT = "prepared/molbert/{model}/{edition}"
LINKS = "prepared/links/{corpus}/{edition}"
SOURCE = "prepared/knowledge/{source}/{edition}"
CONVERTED = "prepared/converted/{source}/{edition}"
GRAPH = "prepared/graphs/{graph}/{edition}"
EMBEDDING = "prepared/embeddings/{graph}/{edition}"
LEAKAGE = "prepared/leakage/{corpus}/{graph}/{edition}"
MATCHED = "prepared/features/{corpus}/{augmentation}/{edition}"
INSTANCES = "prepared/instances/{corpus}/{model}/{method}/{edition}"
DOCUMENT_ORDER = "prepared/subsets/{corpus}/{edition}/seed-{seed}.tsv"
TIMING = "prepared/timings/{corpus}/{model}/{method}/{edition}/timing.json"
SHARDS = "prepared/shards/{prediction}/{edition}"
PREDICTIONS = "predictions/{prediction}"
CHOICE = "jobs/{corpus}/choice-{edition}.json"
JOB = "jobs/{corpus}/{model}/{method}/{augmentation}/{edition}/seed-{seed}"
STUDY_RECORD = "study-{edition}.json"
# The files in a job's folder and in a model's.
POINTER = "pointer.json"
MODEL_RECORD = "model.json"


def edition_of(*decisive: object) -> str:
    return value_digest([PREPARATION_VERSION, *decisive])[:10]
