"""What a study's report must say beside its numbers, as plain values for the study's record."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from biorebench.study.augmentations import HELD_OUT, LEAKS, NOT_CHECKED
from biorebench.study.jobs import Cell
from biorebench.study.knowledge_plan import PlannedPart
from biorebench.study.protocol import NONE, Protocol
from biorebench.study.schema import Config

Row = dict[str, Any]
_WORST_FIRST = (LEAKS, NOT_CHECKED, HELD_OUT, "")
# The kinds of knowledge in Sänger & Leser's tables, by what a source gives.
KINDS = {"text": "Text", "vector": "Entity embeddings", "smiles": "Molecular structure"}
DESCRIPTIONS = "descriptions"
COMBINED, ABLATION = "Combinations", "Ablations"


def worst_leakage(marks: Iterable[str]) -> str:
    return min(marks, key=_WORST_FIRST.index, default="")


def _notes(config: Config, sources: Iterable[str]) -> list[str]:
    by_note = defaultdict(list)
    for name in dict.fromkeys(sources):
        by_note[config.knowledge[name].note].append(name)
    return [f"{', '.join(names)}: {note}" for note, names in by_note.items() if note]


def _distinct(rows: Iterable[Row]) -> list[Row]:
    return list({repr(row): row for row in rows}.values())


def _parts(protocol: Protocol) -> list[tuple[str, PlannedPart]]:
    points = dict.fromkeys(job.point for job in protocol.jobs)
    parts = ((point.cell.corpus, part) for point in points for part in point.knowledge)
    return list({part.matched.folder: (corpus, part) for corpus, part in parts}.values())


def cell_marks(config: Config, protocol: Protocol, ablations: Collection[str]) -> list[Row]:
    """Every cell, also one without runs, with what is known of leaks and its sources' notes."""
    parts: dict[Cell, list[PlannedPart]] = defaultdict(list)
    for job in protocol.jobs:
        parts[job.point.cell] += job.point.knowledge
    marks = []
    for cell in protocol.cells:
        named = [] if cell.augmentation in ablations else config.parts_of(cell.augmentation)
        kind = ABLATION if cell.augmentation in ablations else NONE
        if named:
            kind = KINDS[named[0].content] if len(named) == 1 else COMBINED
        marks.append(
            {
                **cell._asdict(),
                "applies": cell in parts,
                "kind": kind,
                "is_control": any(part.shuffled for part in named),
                "leakage": worst_leakage(each.part.leakage for each in parts.get(cell, ())),
                "source_notes": _notes(
                    config, (name for part in parts.get(cell, ()) for name in part.matched.sources)
                ),
            }
        )
    return marks


def _use(planned: PlannedPart) -> str:
    """The same for augmentations that cover the same mentions."""
    entry, settings = planned.part.entry, planned.settings
    if entry.embedding:
        return (
            "held-out graph" if entry.hold_out else "full graph"
        ) + " with inferred edges" * settings.inferred
    if "vector_size" in planned.part.setting_names:
        return f"vectors of {settings.vector_size}"
    return (
        entry.encoder
        or {"text": DESCRIPTIONS, "vector": "vectors", "smiles": "fingerprints"}[
            planned.part.content
        ]
    )


def knowledge_overview(config: Config, protocol: Protocol) -> dict[str, Any]:
    parts = _parts(protocol)
    return {
        "links": _distinct(
            {
                "corpus": corpus,
                "folder": str(part.links.folder),
                "note": "; ".join(_notes(config, part.links.sources)),
            }
            for corpus, part in parts
        ),
        "uses": [
            {
                "corpus": corpus,
                "use": _use(part),
                "folder": str(part.matched.folder),
                "note": "; ".join(_notes(config, part.matched.sources)),
            }
            for corpus, part in parts
        ],
        "credits": {
            name: config.knowledge[name].model_dump(include={"licence", "citation", "note"})
            for _, part in parts
            for name in part.matched.sources
        },
    }


def graph_overview(config: Config, protocol: Protocol) -> list[Row]:
    return _distinct(
        {
            "corpus": corpus,
            "graph": graph.name,
            "inferred": part.settings.inferred,
            "model": part.part.entry.embedding,
            "hold_out": part.part.entry.hold_out,
            "whole": str(graph.whole.folder),
            "embedding": str(graph.embedding.folder),
            "leakage": str(graph.leakage),
            "graph_note": "; ".join(_notes(config, graph.whole.sources)),
            "note": "; ".join(_notes(config, part.matched.sources)),
        }
        for corpus, part in _parts(protocol)
        if (graph := part.graph)
    )
