"""`biorebench inspect`: what a corpus holds, and how much of it a model can reach."""

from pathlib import Path
from typing import Any

from biorebench.cli.corpora import open_corpus
from biorebench.corpus.summary import summarize
from biorebench.instances.candidates import candidates_of, relations_in_reach
from biorebench.report.terminal import print_json, print_table
from biorebench.scoring.baselines import call_everything
from biorebench.scoring.counts import score


def inspect(corpus: str, configfile: list[Path], json: bool) -> None:
    entry, loaded = open_corpus(corpus, configfile)
    summary, task = summarize(loaded, entry), loaded.task
    for name, split in loaded.splits.items():
        candidates = {document.id: candidates_of(document, task) for document in split.documents}
        best = score(relations_in_reach(candidates, task), split.gold, task.symmetric).overall
        baseline = score(call_everything(split.documents, task), split.gold, task.symmetric).overall
        summary["splits"][name] |= {
            "call_everything_f1": baseline.f1 if split.gold else None,
            "candidates": sum(map(len, candidates.values())),
            "recall_ceiling": best.recall if split.gold else None,
        }
    summary |= {"licence": entry.licence, "citation": entry.citation, "note": entry.note}
    if json:
        print_json(summary)
    else:
        _show(corpus, summary)


def _show(name: str, summary: dict[str, Any]) -> None:
    totals = ", ".join(f"{summary[key]:,} {key}" for key in ("documents", "mentions", "relations"))
    joint = " <-> " if summary["symmetric"] else " -> "
    print(f"{name}: {totals}")
    print(f"Format: {summary['format']}, with {summary['level']}-level relations")
    print(f"Pairs: {', '.join(joint.join(pair) for pair in summary['pairs']) or 'none'}")
    print(f"Licence: {summary['licence']}\nCite: {summary['citation']}\n")

    splits = summary["splits"].values()
    rows = [["documents", *(split["documents"] for split in splits)]]
    for total, detail in (("mentions", "mentions_by_type"), ("relations", "relations_by_label")):
        rows.append([total, *(split[total] for split in splits)])
        for kind in sorted({kind for split in splits for kind in split[detail]}):
            rows.append([f"- {kind}", *(split[detail].get(kind, 0) for split in splits)])
    rows.append(["candidates", *(split["candidates"] for split in splits)])
    ceilings = (split["recall_ceiling"] for split in splits)
    rows.append(["recall ceiling", *("" if each is None else f"{each:.1f}%" for each in ceilings)])
    baselines = (split["call_everything_f1"] for split in splits)
    rows.append(["call-everything F1", *("" if f1 is None else f"{f1:.1f}" for f1 in baselines)])
    print_table(["", *summary["splits"]], rows)

    counted = (f"{count:,} {note}" for note, count in summary["notes"].items())
    for note in filter(None, [summary["note"], *counted]):
        print(f"Note: {note}")
