"""`biorebench report`: a study's report as it stands, without touching the study."""

import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from biorebench.cli.studies import named_record
from biorebench.errors import UserError
from biorebench.report.assembly import write_report
from biorebench.report.findings import Findings
from biorebench.storage.files import write_bytes
from biorebench.study.home import HOME


def report(study: str | None, output: Path, configfile: list[Path], config: list[str]) -> None:
    if output.suffix.lower() != ".html":
        raise UserError(f"{output}: a report's name ends in .html.")
    findings = Findings(named_record(study, configfile, config))
    # Away from the study, whose own Snakemake would take these files for final ones.
    with tempfile.TemporaryDirectory() as name:
        summary = write_report(findings, Path(name))
        snakefile = HOME / "workflow/rules/snapshot.smk"
        command = [sys.executable, "-m", "snakemake", "-s", str(snakefile), "--report", "r.html"]
        done = subprocess.run(command, cwd=name, capture_output=True, text=True, check=False)
        if done.returncode:
            raise UserError(f"Snakemake could not pack the report:\n{done.stderr}")
        write_bytes(output, Path(name, "r.html").read_bytes())
    for section in summary:
        points = (
            textwrap.fill(f"- {each}", 100, subsequent_indent="  ") for each in section.points
        )
        print(
            section.title,
            *(textwrap.fill(each, 100) for each in section.paragraphs),
            *points,
            "",
            sep="\n",
        )
    print(f"The report of the study {findings.config['study']} is {output}.")
