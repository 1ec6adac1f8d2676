"""Write the tables of a study's coverage and sources."""

from pathlib import Path

from biorebench.report.knowledge import coverage_rows, source_rows
from biorebench.report.tsv import write_table
from biorebench.storage.logs import job_log
from biorebench.study.record import read_record

with job_log(snakemake.log[0]):
    overview = read_record(Path(snakemake.input.study))["knowledge"]
    write_table(Path(snakemake.output.coverage), coverage_rows(overview))
    write_table(Path(snakemake.output.sources), source_rows(overview))
