"""Write a study's scores by training size."""

from pathlib import Path

from biorebench.report.findings import Findings
from biorebench.report.tables import write_sizes
from biorebench.storage.logs import job_log

with job_log(snakemake.log[0]):
    findings = Findings(Path(snakemake.input.study), list(map(Path, snakemake.input.scored)))
    write_sizes(findings, Path(snakemake.output[0]))
