"""Write a study's figures, error pages and summary, and the contents of its report."""

from pathlib import Path

from biorebench.report.assembly import write_report
from biorebench.report.findings import Findings
from biorebench.storage.logs import job_log

with job_log(snakemake.log[0]):
    findings = Findings(Path(snakemake.input.study), list(map(Path, snakemake.input.scored)))
    write_report(findings, Path(snakemake.output.summary).parent)
