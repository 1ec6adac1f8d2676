"""The job that writes a finished study's tables."""

from collections.abc import Callable, Iterable
from pathlib import Path

from biorebench.report import instances, runs, scores
from biorebench.report.comparisons import COMPARISON_COLUMNS, compare_cells
from biorebench.report.distances import DISTANCE_COLUMNS, distance_row
from biorebench.report.findings import Finding, Findings
from biorebench.report.manuscript.contents import manuscript_tables
from biorebench.report.manuscript.formats import FORMATS
from biorebench.report.results import Row
from biorebench.report.tsv import write_table
from biorebench.storage.files import write_bytes


def write_tables(findings: Findings, folder: Path) -> None:
    def by_cell(rows_of: Callable[[Finding], Iterable[Row]]) -> list[Row]:
        return [row for finding in findings.cells.values() for row in rows_of(finding)]

    comparisons = compare_cells(findings)
    for name, rows, columns in (
        ("scores", scores.score_rows(findings), scores.SCORE_COLUMNS),
        ("comparisons", [each.row() for each in comparisons], COMPARISON_COLUMNS),
        ("relations", by_cell(scores.relation_rows), scores.RELATION_COLUMNS),
        ("distances", list(map(distance_row, findings.scored)), DISTANCE_COLUMNS),
        ("runs", runs.run_rows(findings), runs.run_columns(findings.results)),
        ("instances", by_cell(instances.statistics_rows), None),
        ("lengths", by_cell(instances.length_rows), instances.LENGTH_COLUMNS),
    ):
        write_table(folder / f"{name}.tsv", rows, columns)
    for table in manuscript_tables(findings, comparisons):
        for suffix, render in FORMATS.items():
            write_bytes(folder / f"manuscript/{table.name}.{suffix}", render(table).encode())


def write_sizes(findings: Findings, path: Path) -> None:
    write_table(path, [row for each in findings.cells.values() for row in scores.size_rows(each)])
