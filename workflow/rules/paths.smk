# The path templates that all stages share, and what their wildcards may match.

import re
from dataclasses import asdict
from pathlib import Path

from biorebench.corpus.model import SPLITS
from biorebench.instances.vocabulary import TOKENIZER
from biorebench.storage.files import ACCOUNT, TABLE
from biorebench.study.home import HOME
from biorebench.study.layout import (
    CHOICE,
    CONVERTED,
    CORPUS,
    DOCUMENT_ORDER,
    EMBEDDING,
    GRAPH,
    INSTANCES,
    JOB,
    LEAKAGE,
    LINKS,
    LOGS,
    MATCHED,
    MODEL,
    MODEL_RECORD,
    MOLBERT,
    POINTER,
    RESULTS,
    SOURCE,
    STUDY_RECORD,
    TIMING,
)
from biorebench.study.schema import NAME_PATTERN

STUDY_FOLDER = RESULTS / "{study}"
ENVIRONMENT = str(HOME / "envs/biorebench.yaml")


wildcard_constraints:
    study="|".join(map(re.escape, PLAN.config.studies)),
    corpus=NAME_PATTERN,
    model=NAME_PATTERN,
    method=NAME_PATTERN,
    augmentation=NAME_PATTERN,
    source=NAME_PATTERN,
    graph=NAME_PATTERN,
    edition="[0-9a-f]+",
    seed=r"\d+",


def table_files(template):
    return [RESULTS / template / name for name in (TABLE, ACCOUNT)]
