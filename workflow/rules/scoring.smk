# Takes the chosen runs' predictions and the test gold. Makes their official counts.


rule score_runs:
    input:
        pointers=study_pointers,
        selection=rules.select_settings.output[0],
        gold=lambda wildcards: [folder.gold("test") for folder in corpus_folders(wildcards)],
    output:
        STUDY_FOLDER / "test-scores.json",
    log:
        LOGS / "studies/{study}/score_runs.log",
    conda:
        ENVIRONMENT
    resources:
        **on_cpu(mem_mb=2000, runtime=20),
    script:
        "../scripts/score_runs.py"
