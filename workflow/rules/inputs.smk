# What each rule takes, looked up in the plan by its wildcards.


def study_record(wildcards):
    return PLAN.record_path(wildcards.study)


def study_pointers(wildcards):
    return [job.pointer for job in PLAN.jobs(wildcards.study)]


def stage_pointers(stage):
    return lambda _: [job.pointer for job in JOBS if job.stage == stage]


def timed_trials(wildcards):
    return PLAN.timed(STUDY)[wildcards.corpus, wildcards.model, wildcards.method, ""].trials


def timing_inputs(wildcards):
    folders = {trial["instances"] for trial in timed_trials(wildcards)}
    record = PLAN.model(wildcards.model).folder / MODEL_RECORD
    return [record, *(InstanceFolder(Path(folder)).summary for folder in sorted(folders))]


def corpus_sources(wildcards):
    files = PLAN.corpus(wildcards.corpus).files
    # The edition already stands for the content of the files on disk, so their dates do not count.
    return [
        *(ancient(str(path)) for path in files.present),
        *(each.path for each in files.downloads),
    ]


def instance_inputs(wildcards):
    job = PLAN.instances_at(wildcards)
    corpus = job.corpus.folder
    records = [job.changes["model_record"]] if job.choice is None else job.choice.needs
    records = [Path(file) for file in records if file.endswith(MODEL_RECORD)]
    return {
        "documents": [corpus.documents(split) for split in SPLITS],
        "gold": [corpus.gold(split) for split in ("train", "validation")],
        "task": corpus.task,
        "models": [*records, *(record.with_name(TOKENIZER) for record in records)],
        "descriptions": job.descriptions,
        "choice": [job.choice.path] if job.choice else [],
    }


def training_inputs(wildcards):
    job = PLAN.job_at(wildcards)
    return [*job.needs, *([ancient(job.twin.pointer)] if job.twin else [])]


def corpus_folders(wildcards):
    return [PLAN.corpus(name).folder for name in PLAN.config.studies[wildcards.study].corpora]


def findings_inputs(wildcards):
    return {
        "study": study_record(wildcards),
        "pointers": study_pointers(wildcards),
        "scored": collect(
            [*rules.select_settings.output, *rules.score_runs.output], study=wildcards.study
        ),
        "accounts": [*knowledge_accounts(wildcards), *graph_accounts(wildcards)],
    }


def step_inputs(template):
    def inputs(wildcards):
        step = PLAN.step_at(template, wildcards)
        return [*(ancient(str(path)) for path in step.on_disk), *step.made]

    return inputs


def step_arguments(template):
    return lambda wildcards: PLAN.step_at(template, wildcards).arguments


def knowledge_accounts(wildcards):
    overview = PLAN.record(wildcards.study)["knowledge"]
    return [Path(each["folder"], ACCOUNT) for key in ("links", "uses") for each in overview[key]]


def graph_accounts(wildcards):
    graphs = PLAN.record(wildcards.study)["graphs"]
    return [
        Path(each[key], ACCOUNT) for each in graphs for key in ("whole", "embedding", "leakage")
    ]


def knowledge_tables(_):
    parts = [part for job in JOBS for part in job.point.knowledge]
    tables = [
        *(rules.describe_knowledge.output if parts else ()),
        *(rules.describe_graphs.output if any(part.graph for part in parts) else ()),
    ]
    return collect(tables, study=STUDY)


def size_tables(_):
    sized = PLAN.config.studies[STUDY].training_sizes
    return collect(rules.write_sizes.output, study=STUDY) if sized else []
