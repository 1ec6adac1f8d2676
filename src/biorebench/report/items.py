"""What the report shows besides its summary: each item is a file with a category and a caption."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace

from biorebench.report import knowledge, runs, scores
from biorebench.report.corpora import corpus_rows
from biorebench.report.figures.style import Plot
from biorebench.report.findings import Findings
from biorebench.report.html import render
from biorebench.report.manuscript.contents import DATA, KNOWLEDGE, SCORES, TRAINING
from biorebench.report.manuscript.formats import FORMATS
from biorebench.report.manuscript.table import Line, Table
from biorebench.report.tsv import rows_as_tsv

# Snakemake shows a page through its data URL, and Chromium shows none of 2 MiB or more.
_LARGEST_SHOWN = 1_500_000


@dataclass(frozen=True)
class Item:
    file: str
    content: bytes
    category: str
    labels: dict[str, str]
    caption: str

    def fitted(self) -> "Item":
        if len(self.content) <= _LARGEST_SHOWN or not self.file.endswith(".html"):
            return self
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(self.file, self.content)
        caption = f"{self.caption} It is too large to be shown here, so it comes as a download."
        return replace(self, file=f"{self.file}.zip", content=packed.getvalue(), caption=caption)


def _labels(title: str, counterpart: str = "") -> dict[str, str]:
    return {"table": title, "in the papers": counterpart or "-"}


def table_item(table: Table, category: str) -> Item:
    files = {f"{table.name}.{suffix}": write(table).encode() for suffix, write in FORMATS.items()}
    page = render("table.html", title=table.title, table=table, files=files)
    labels = _labels(table.title, table.counterpart)
    return Item(f"{table.name}.html", page, category, labels, table.caption)


def figure_item(plot: Plot, files: dict[str, bytes]) -> Item:
    """As a page, since Snakemake centres a picture and so cuts off the top of a tall one."""
    page = render(
        "figure.html", name=plot.name, title=plot.title, caption=plot.caption, files=files
    )
    return Item(f"figure-{plot.name}.html", page, "Figures", {"figure": plot.title}, plot.caption)


def _plain_tables(findings: Findings) -> Iterator[tuple[str, Table]]:
    overview, graphs = findings.record["knowledge"], findings.record["graphs"]
    for category, name, title, rows, caption in (
        (
            DATA,
            "credits",
            "Licences and citations",
            corpus_rows(findings.record),
            "Whom to credit for each corpus. Reading lists what was merged or left out.",
        ),
        (
            KNOWLEDGE,
            "coverage",
            "Coverage",
            findings.coverage,
            "How many mentions are linked, and how many have an entry in each source. Entities are "
            "distinct strings. Unusable mentions have a SMILES that cannot be parsed or encoded. "
            "A mention that is not covered gets no text, or zeros.",
        ),
        (
            KNOWLEDGE,
            "sources",
            "Releases, licences and citations",
            knowledge.source_rows(overview),
            "Each file and service that was read, with its release stamp, its checksum and whom "
            "to credit. Reading counts what was left out or not found.",
        ),
        (
            KNOWLEDGE,
            "embeddings",
            "Graph embeddings",
            knowledge.embedding_rows(graphs),
            "The settings chosen on validation triples, and filtered MRR and Hits@10 on test "
            "triples, beside those of ranking by degree alone. Rows marked LEAKS were trained on "
            "the whole graph.",
        ),
        (
            KNOWLEDGE,
            "leakage",
            "Leakage",
            knowledge.leakage_rows(graphs),
            "What each graph gives away, before and after it loses every edge between two concepts "
            "that share a document. Held is the share of gold test pairs that an edge joins. "
            "Lookup F1 is the test F1 of predicting from edges alone, with no text.",
        ),
    ):
        if rows:
            lines: list[Line] = [{key.replace("_", " "): row[key] for key in row} for row in rows]
            yield category, Table(name, title, caption, lines)


def data_items(findings: Findings) -> Iterator[Item]:
    """The tables that no paper has."""
    yield from (table_item(table, category) for category, table in _plain_tables(findings))
    by_relation = [row for each in findings.scored for row in scores.relation_rows(each)]
    yield Item(
        "relations.tsv",
        rows_as_tsv(by_relation, scores.RELATION_COLUMNS).encode(),
        SCORES,
        _labels("Every cell by relation (TSV)"),
        "The test scores of each relation, in percent, as the mean over seeds.",
    )
    yield Item(
        "runs.tsv",
        rows_as_tsv(runs.run_rows(findings), runs.run_columns(findings.results)).encode(),
        TRAINING,
        _labels("Every run (TSV)"),
        "Every training, with its settings, status, best validation F1 and cost. Test F1 is shown "
        "for the chosen setting alone.",
    )
