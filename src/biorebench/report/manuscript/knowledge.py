"""Tables about a study's knowledge (Sänger & Leser, Tables AT.1, AT.3 and AT.4)."""

from collections.abc import Iterator

from biorebench.report.findings import Findings
from biorebench.report.knowledge import LINKS, graph_rows
from biorebench.report.manuscript.listings import CORPUS
from biorebench.report.manuscript.notes import sentence
from biorebench.report.manuscript.table import Line, Table
from biorebench.report.results import Row
from biorebench.study.overview import DESCRIPTIONS

_PUBLISHED_NOTE = "Published: Sänger & Leser, from other releases of the sources and services."


def _notes(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(sentence(row["note"]) for row in rows if row["note"]))


def _coverage_lines(findings: Findings, rows: list[Row], what: str) -> Iterator[Line]:
    for row in rows:
        published = findings.published.about("corpora", row["corpus"]).get(what, {})
        # The paper counts a kind as a whole, and has no figure for a part of it.
        types = {
            each["type"]
            for each in rows
            if (each["corpus"], each["kind"]) == (row["corpus"], row["kind"])
        }
        yield {
            CORPUS: findings.title("corpus", row["corpus"]),
            "Type": row["type"],
            "Source": row["use"].removeprefix("linked by ")
            if row["source"] == LINKS
            else row["source"],
            ("Mentions", what): row["covered"],
            ("Mentions", "%"): row["percent"],
            ("Mentions", "published %"): published.get(row["kind"]) if len(types) == 1 else None,
            ("Distinct strings", what): row["entities_covered"],
            ("Distinct strings", "%"): 100 * row["entities_covered"] / row["entities"],
        }


def _coverage(findings: Findings, rows: list[Row], what: str) -> tuple[list[Line], None, list[str]]:
    lines = list(_coverage_lines(findings, rows, what))
    is_published = any(line["Mentions", "published %"] for line in lines)
    return lines, None, _notes(rows) + [_PUBLISHED_NOTE] * is_published


def knowledge_tables(findings: Findings) -> list[Table]:
    coverage = findings.coverage
    links = [row for row in coverage if row["source"] == LINKS]
    described = [row for row in coverage if row["use"] == DESCRIPTIONS]
    graphs = graph_rows(findings.record["graphs"])
    return [
        Table(
            "linking",
            "Entity linking",
            "The mentions of all splits that have a concept id, and the route that gave it.",
            *_coverage(findings, links, "linked"),
            "Sänger AT.1",
        ),
        Table(
            "descriptions",
            "Descriptions",
            "The mentions of all splits for which a source has a description.",
            *_coverage(findings, described, "described"),
            "Sänger AT.3",
        ),
        Table(
            "graphs",
            "Graphs",
            "Distinct triples, entities and relation types, before anything is held out.",
            [
                {key.replace("_", " ").capitalize(): row[key] for key in row if key != "note"}
                for row in graphs
            ],
            notes=_notes(graphs),
            counterpart="Sänger AT.4",
        ),
    ]
