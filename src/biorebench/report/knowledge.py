"""The tables about a study's knowledge: coverage, sources, graphs, embeddings and leakage."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from biorebench.knowledge.coverage import count_coverage
from biorebench.report.corpora import counted_notes
from biorebench.report.results import Row
from biorebench.storage.files import ACCOUNT
from biorebench.storage.tables import read_account, scan_table
from biorebench.study.augmentations import HELD_OUT, LEAKS

LINKS = "links"
_GRAPH_KINDS = {
    "chemical": "chemicals",
    "disease": "diseases",
    "gene": "genes",
    "phenotype": "phenotypes",
}


def _once(rows: Iterable[Row]) -> list[Row]:
    return list({tuple(row.values()): row for row in rows}.values())


def _made(listed: list[Row], key: str = "folder") -> list[Row]:
    """A running study may not have come to them all."""
    return [each for each in listed if Path(each[key], ACCOUNT).exists()]


def _coverage_row(about: Row, counts: Row) -> Row:
    return {
        "corpus": about["corpus"],
        **{key: counts[key] for key in ("type", "source", "mentions", "covered")},
        "percent": 100 * counts["covered"] / counts["mentions"],
        **{key: counts[key] for key in ("entities", "entities_covered", "unusable")},
        "use": about["use"],
        "note": about["note"],
        "kind": counts["kind"],
    }


def coverage_rows(overview: dict[str, Any]) -> list[Row]:
    rows = []
    for links in _made(overview["links"]):
        mentions = scan_table(Path(links["folder"])).filter("is_argument").collect()
        linked = mentions.with_columns(covered=pl.col("route").is_not_null(), unusable=False)
        for counts in count_coverage(linked):
            routes = linked.filter("covered", type=counts["type"])["route"].unique().sort()
            how = f"linked by {', '.join(routes) or 'nothing'}"
            rows.append(_coverage_row({**links, "use": how}, {**counts, "source": LINKS}))
    for use in _made(overview["uses"]):
        rows += [_coverage_row(use, each) for each in read_account(Path(use["folder"]))["coverage"]]
    corpora = [links["corpus"] for links in overview["links"]]
    return sorted(_once(rows), key=lambda row: corpora.index(row["corpus"]))


def source_rows(overview: dict[str, Any]) -> list[Row]:
    """A row for each file or service. If several jobs read it, a note has its largest count."""
    notes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    columns = ("source", "origin", "release", "sha256")
    for use in _made(overview["uses"]):
        for stamp in read_account(Path(use["folder"]))["sources"]:
            key = tuple(stamp[column] for column in columns)
            notes[key] |= Counter[str](stamp["notes"])
    return [
        {
            **dict(zip(columns, key, strict=True)),
            "reading": counted_notes(counts),
            **overview["credits"][key[0]],
        }
        for key, counts in notes.items()
    ]


def _named(graph: Row) -> Row:
    return {"graph": graph["graph"], "inferred": graph["inferred"]}


def graph_rows(graphs: list[Row]) -> list[Row]:
    rows = []
    for graph in _made(graphs, "whole"):
        account = read_account(Path(graph["whole"]))
        kinds = {plural: account["kinds"].get(kind) for kind, plural in _GRAPH_KINDS.items()}
        rows.append(
            {
                **_named(graph),
                "triples": account["triples"],
                **kinds,
                **{key: account[key] for key in ("entities", "relation_types")},
                "note": graph["graph_note"],
            }
        )
    return _once(rows)


def embedding_rows(graphs: list[Row]) -> list[Row]:
    rows = []
    for graph in _made(graphs, "embedding"):
        quality = read_account(Path(graph["embedding"]))["quality"]
        rows.append(
            {
                **_named(graph),
                "model": graph["model"],
                "held_out_for": graph["corpus"] if graph["hold_out"] else None,
                # As text, since two decimals are too few for these.
                **{
                    key: f"{value:.4g}" if isinstance(value, float) else value
                    for key, value in quality.items()
                },
                "leakage": HELD_OUT if graph["hold_out"] else LEAKS,
                "note": graph["note" if graph["hold_out"] else "graph_note"],
            }
        )
    return _once(rows)


def leakage_rows(graphs: list[Row]) -> list[Row]:
    return _once(
        {
            "corpus": graph["corpus"],
            **_named(graph),
            **read_account(Path(graph["leakage"])),
            "note": graph["note"],
        }
        for graph in _made(graphs, "leakage")
    )
