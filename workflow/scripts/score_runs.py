"""Score a study's chosen runs on test."""

from pathlib import Path

from biorebench.storage.files import read_json, write_json
from biorebench.storage.logs import job_log
from biorebench.study.final_scores import final_scores
from biorebench.study.selection import read_pointers

with job_log(snakemake.log[0]):
    choices = read_json(Path(snakemake.input.selection))
    scores = final_scores(read_pointers(snakemake.input.pointers), choices)
    write_json(Path(snakemake.output[0]), scores)
