# biorebench: from corpus files to F1 tables. config/README.md describes the config.

import sys
import time
from pathlib import Path

from snakemake.utils import min_version

from biorebench.report.terminal import print_if_new
from biorebench.storage.files import require_room
from biorebench.storage.logs import errors_in, logs_since, reporting
from biorebench.storage.memory import collect_rarely
from biorebench.study.config import load_config
from biorebench.study.plan import Plan
from biorebench.study.protocol import STAGES

min_version("9.27")
collect_rarely()

with reporting():
    require_room(Path.cwd())
    PLAN = Plan(load_config(config, [Path(file) for file in workflow.overwrite_configfiles or []]))
STUDY = PLAN.config.study
JOBS = PLAN.jobs(STUDY)
STARTED = time.time()


include: "workflow/rules/paths.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/knowledge.smk"
include: "workflow/rules/graphs.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/selection.smk"
include: "workflow/rules/scoring.smk"
include: "workflow/rules/contents.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/shards.smk"
include: "workflow/rules/prediction.smk"


onsuccess:
    print_if_new(RESULTS / STUDY / "tables", STARTED)


onerror:
    print(*errors_in(logs_since(LOGS, STARTED)), sep="\n", file=sys.stderr)


rule fetch:
    input:
        PLAN.online,


rule corpora:
    input:
        [PLAN.corpus(name).folder.summary for name in PLAN.config.studies[STUDY].corpora],


rule knowledge:
    input:
        knowledge_tables,


rule instances:
    input:
        lambda _: PLAN.first_instances(STUDY),


rule timings:
    input:
        rules.instances.input,
        lambda _: [timing.path for timing in PLAN.timed(STUDY).values()],


for stage in STAGES:

    rule:
        name:
            stage
        input:
            PLAN.record_path(STUDY),
            stage_pointers(stage),


rule best_models:
    input:
        PLAN.record_path(STUDY),
        [choice.path for choice in PLAN.protocol(STUDY).best_models],


rule runs:
    input:
        PLAN.record_path(STUDY),
        [job.pointer for job in JOBS],


rule tables:
    input:
        # Named here too, since Snakemake does not miss a file that only an existing table needs.
        PLAN.record_path(STUDY),
        collect(rules.write_tables.output, study=STUDY),
        collect(rules.describe_corpora.output, study=STUDY),
        knowledge_tables,
        size_tables,


rule predictions:
    input:
        lambda _: list(prediction_files()),


rule all:
    default_target: True
    input:
        rules.tables.input,
        collect(rules.write_report.output, study=STUDY),
