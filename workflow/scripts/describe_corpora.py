"""Write the table of a study's corpora."""

from pathlib import Path

from biorebench.report.corpora import corpus_rows
from biorebench.report.tsv import write_table
from biorebench.storage.logs import job_log
from biorebench.study.record import read_record

with job_log(snakemake.log[0]):
    write_table(Path(snakemake.output[0]), corpus_rows(read_record(Path(snakemake.input.study))))
