# Takes a study's scores and selection. Makes its tables, figures and pages.


rule write_tables:
    input:
        unpack(findings_inputs),
    output:
        scores=STUDY_FOLDER / "tables/scores.tsv",
        comparisons=STUDY_FOLDER / "tables/comparisons.tsv",
        relations=STUDY_FOLDER / "tables/relations.tsv",
        distances=STUDY_FOLDER / "tables/distances.tsv",
        runs=STUDY_FOLDER / "tables/runs.tsv",
        instances=STUDY_FOLDER / "tables/instances.tsv",
        lengths=STUDY_FOLDER / "tables/lengths.tsv",
        manuscript=directory(STUDY_FOLDER / "tables/manuscript"),
    log:
        LOGS / "studies/{study}/write_tables.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=2000, runtime=20),
    script:
        "../scripts/write_tables.py"


rule write_sizes:
    input:
        unpack(findings_inputs),
    output:
        STUDY_FOLDER / "tables/sizes.tsv",
    log:
        LOGS / "studies/{study}/write_sizes.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=2000, runtime=10),
    script:
        "../scripts/write_sizes.py"


rule write_report:
    input:
        unpack(findings_inputs),
    output:
        summary=STUDY_FOLDER / "summary.md",
        # Which figures and pages there are depends on what the study varies.
        figures=directory(STUDY_FOLDER / "figures"),
        curves=STUDY_FOLDER / "figures/curves.png",
        errors=directory(STUDY_FOLDER / "errors"),
        contents=report_contents(STUDY_FOLDER / "report"),
    log:
        LOGS / "studies/{study}/write_report.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=2000, runtime=20),
    script:
        "../scripts/write_report.py"


rule describe_corpora:
    input:
        study=study_record,
        summaries=lambda wildcards: [folder.summary for folder in corpus_folders(wildcards)],
    output:
        STUDY_FOLDER / "tables/corpora.tsv",
    log:
        LOGS / "studies/{study}/describe_corpora.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=500, runtime=5),
    script:
        "../scripts/describe_corpora.py"


rule describe_knowledge:
    input:
        study=study_record,
        accounts=knowledge_accounts,
    output:
        coverage=STUDY_FOLDER / "tables/coverage.tsv",
        sources=STUDY_FOLDER / "tables/sources.tsv",
    log:
        LOGS / "studies/{study}/describe_knowledge.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=1000, runtime=5),
    script:
        "../scripts/describe_knowledge.py"


rule describe_graphs:
    input:
        study=study_record,
        accounts=graph_accounts,
    output:
        graphs=STUDY_FOLDER / "tables/graphs.tsv",
        embeddings=STUDY_FOLDER / "tables/embeddings.tsv",
        leakage=STUDY_FOLDER / "tables/leakage.tsv",
    log:
        LOGS / "studies/{study}/describe_graphs.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=1000, runtime=5),
    script:
        "../scripts/describe_graphs.py"
