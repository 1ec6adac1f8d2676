"""From a command's argument, such as `mure` or `minilm/markers/mure`, to a cell of a study."""

from biorebench.errors import UserError, suggestion
from biorebench.report.findings import Finding, Findings


def named_cell(findings: Findings, corpus: str, given: str, otherwise: str = "no cell") -> Finding:
    """It has a test score."""
    names = {
        "/".join(cell[1:]): finding
        for cell, finding in findings.cells.items()
        if cell.corpus == corpus
    }
    words = set(given.casefold().split("/"))
    fitting = [name for name in names if words <= set(name.casefold().split("/"))]
    # A model or method alone means it without knowledge.
    fitting = [name for name in fitting if name.endswith("/none")] or fitting
    place = f"{corpus} in the study {findings.config['study']}"
    if not fitting:
        raise UserError(f"'{given}' is {otherwise} of {place}. {suggestion(given, names)}")
    if len(fitting) > 1:
        raise UserError(f"'{given}' fits several cells of {place}: {', '.join(fitting)}.")
    finding = names[fitting[0]]
    if not finding.finished:
        raise UserError(f"{fitting[0]} of {place} has no test score: {finding.status}.")
    return finding
