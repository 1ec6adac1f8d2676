"""Write a study's tables."""

from pathlib import Path

from biorebench.report.findings import Findings
from biorebench.report.tables import write_tables
from biorebench.storage.logs import job_log

with job_log(snakemake.log[0]):
    findings = Findings(Path(snakemake.input.study), list(map(Path, snakemake.input.scored)))
    write_tables(findings, Path(snakemake.output.scores).parent)
