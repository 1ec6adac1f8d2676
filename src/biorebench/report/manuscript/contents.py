"""The tables that a study can fill."""

from biorebench.report.comparisons import Comparison
from biorebench.report.findings import Findings
from biorebench.report.manuscript import details, grids, listings, materials
from biorebench.report.manuscript.knowledge import knowledge_tables
from biorebench.report.manuscript.table import Table

SCORES, DATA, KNOWLEDGE, TRAINING = "Scores", "Corpora", "Knowledge", "Training"


def tables_by_category(findings: Findings, comparisons: list[Comparison]) -> dict[str, list[Table]]:
    tables = {
        SCORES: [
            *grids.grid_tables(findings, comparisons),
            listings.scores_table(findings),
            listings.comparisons_table(findings, comparisons),
            *listings.contrast_tables(findings, comparisons),
            details.relations_table(findings),
            details.distances_table(findings),
            details.lengths_table(findings),
            details.sizes_table(findings),
        ],
        DATA: [
            materials.corpora_table(findings),
            materials.labels_table(findings),
            materials.instances_table(findings),
        ],
        KNOWLEDGE: knowledge_tables(findings),
        TRAINING: [materials.models_table(findings), materials.settings_table(findings)],
    }
    return {category: [each for each in its if each.lines] for category, its in tables.items()}


def manuscript_tables(findings: Findings, comparisons: list[Comparison]) -> list[Table]:
    return [table for its in tables_by_category(findings, comparisons).values() for table in its]
