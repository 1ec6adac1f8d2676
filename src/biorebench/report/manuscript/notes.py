"""What stands below a table: its cells' notes, and how they differ from published ones."""

from collections import defaultdict
from collections.abc import Iterable

from biorebench.report.findings import Finding, Findings
from biorebench.study.augmentations import LEAKS
from biorebench.study.published import departures

LEAK_NOTE = "(leaks): the graph holds answers to the test split, so the score is no fair result."


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def cell_notes(findings: Findings, shown: Iterable[Finding]) -> list[str]:
    """Each once, with the corpora that it is about."""
    corpora: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in shown:
        for note in finding.notes:
            corpora[note][findings.title("corpus", finding.cell.corpus)] = None
    return [sentence(f"{', '.join(its)}: {note}") for note, its in corpora.items()]


def protocol_notes(findings: Findings, shown: Iterable[Finding]) -> list[str]:
    differences: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in shown:
        if finding.finished and (figures := findings.published.figures(finding.cell)):
            own = departures(figures, finding.seeds[0].settings, len(finding.finished))
            differences[figures.paper["name"]] |= dict.fromkeys(own)
    return [
        f"Published: {sentence(paper)} Our protocol differs: {'; '.join(its)}."
        for paper, its in differences.items()
    ]


def notes_on(findings: Findings, shown: list[Finding], published: bool = True) -> list[str]:
    unfinished = [
        f"{findings.full_name(each)}: {each.status}"
        for each in shown
        if each.seeds and each.status != "finished"
    ]
    return [
        *([LEAK_NOTE] if any(each.leakage == LEAKS for each in shown) else []),
        *([sentence("; ".join(unfinished))] if unfinished else []),
        *cell_notes(findings, shown),
        *(protocol_notes(findings, shown) if published else []),
    ]
