"""`biorebench inspect`: what a corpus holds, how much a model can reach, and what is wrong."""

import re
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from biorebench.cli.corpora import as_shown, locate_corpus
from biorebench.corpus.load import FaultyCorpusError
from biorebench.corpus.model import Corpus, Split, Task
from biorebench.corpus.summary import summarize
from biorebench.corpus.survey import Survey
from biorebench.errors import UserError
from biorebench.instances.candidates import candidates_of, pairs_asked
from biorebench.report.terminal import print_json, print_table
from biorebench.scoring.baselines import co_occurring_pairs, with_every_label
from biorebench.scoring.counts import distinct

_MOST_NAMED = 5


def inspect(corpus: str, configfile: list[Path], json: bool) -> None:
    located, problems = locate_corpus(corpus, configfile, tagged=True, by_split=True), []
    try:
        loaded: Corpus | None = located.load()
    except FaultyCorpusError as error:
        loaded, problems = error.rest, error.problems
    if loaded and any(split.documents for split in loaded.splits.values()):
        entry, loaded = located.entry, as_shown(loaded, located)
        summary = summarize(loaded, entry)
        for name, split in loaded.splits.items():
            summary["splits"][name] |= _reach(split, loaded.task)
        summary |= {"licence": entry.licence, "citation": entry.citation, "note": entry.note}
        summary["problems"] = problems
        if located.survey:
            summary["left_out"] = located.survey.left_out
            summary["config"] = _config(corpus, located.survey, loaded)
        if json:
            print_json(summary)
        else:
            _show(corpus, summary)
    if problems:
        count = f"{len(problems):,} problem{'s' * (len(problems) > 1)}"
        raise UserError(
            "\n".join([f"{count}. Any counts above leave out what is faulty.", *problems])
        )


def _reach(split: Split, task: Task) -> dict[str, Any]:
    asked = [
        pairs_asked(document.id, candidate, task)
        for document in split.documents
        for candidate in candidates_of(document, task)
    ]
    in_reach = set(chain.from_iterable(asked))
    # Mentions have no pairs but the candidates, and those are costly to find twice.
    all_pairs = (
        {pair for pair in in_reach if pair[1] != pair[2]}
        if task.level == "mention"
        else co_occurring_pairs(split.documents, task)
    )
    best, baseline = (with_every_label(pairs, split.gold, task) for pairs in (in_reach, all_pairs))
    related = {gold[:3] for gold in distinct(split.gold, task.symmetric)}
    mentions = [mention for document in split.documents for mention in document.mentions]
    linked = Counter(mention.type for mention in mentions if mention.concepts)
    return {
        "call_everything_f1": baseline.f1 if split.gold else None,
        "candidates": len(asked),
        "positive_candidates": sum(not related.isdisjoint(pairs) for pairs in asked),
        "recall_ceiling": best.recall if split.gold else None,
        "linked_by_type": dict(sorted(linked.items())),
    }


def _pairs(task: Task) -> list[list[str]]:
    """Unordered ones once."""
    is_mirrored = {pair for pair in task.pairs if task.symmetric and pair[::-1] in task.pairs}
    return [list(pair) for pair in task.pairs if pair not in is_mirrored or pair[0] <= pair[1]]


def _config(path: str, survey: Survey, corpus: Corpus) -> dict[str, Any]:
    stem = Path(path).resolve().name.split(".")[0].lower()
    # With a prefix, since the name of a built-in corpus would be merged with its entry.
    name = "my-" + (re.sub(r"[^a-z0-9]+", "-", stem).strip("-").removeprefix("my-") or "corpus")
    task, files = corpus.task, survey.entry["files"]
    entry = {
        "format": survey.entry["format"],
        "level": task.level,
        "files": {split: its[0] if len(its) == 1 else its for split, its in files.items()},
        "id_separator": corpus.id_separator,
        "pairs": _pairs(task),
    }
    entry = {key: value for key, value in entry.items() if value} | {"symmetric": task.symmetric}
    return {"corpora": {name: entry}}


def _percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}%" if whole else ""


def _rows(splits: list[dict[str, Any]]) -> list[list[object]]:
    rows: list[list[object]] = [["documents", *(split["documents"] for split in splits)]]
    for total, detail in (("mentions", "mentions_by_type"), ("relations", "relations_by_label")):
        rows.append([total, *(split[total] for split in splits)])
        for kind in sorted({kind for split in splits for kind in split[detail]}):
            rows.append([f"- {kind}", *(split[detail].get(kind, 0) for split in splits)])
    linked = [Counter[str](split["linked_by_type"]) for split in splits]
    by_split = list(zip(linked, splits, strict=True))
    rows.append(["with an id", *(_percent(its.total(), s["mentions"]) for its, s in by_split)])
    for kind in sorted({kind for its in linked for kind in its}):
        shares = (_percent(its[kind], s["mentions_by_type"].get(kind, 0)) for its, s in by_split)
        rows.append([f"- {kind}", *shares])
    rows.append(["candidates", *(split["candidates"] for split in splits)])
    rows.append(
        ["- positive", *(_percent(s["positive_candidates"], s["candidates"]) for s in splits)]
    )
    ceilings = (split["recall_ceiling"] for split in splits)
    rows.append(["recall ceiling", *("" if each is None else f"{each:.1f}%" for each in ceilings)])
    baselines = (split["call_everything_f1"] for split in splits)
    rows.append(["call-everything F1", *("" if f1 is None else f"{f1:.1f}" for f1 in baselines)])
    return rows


def _show(name: str, summary: dict[str, Any]) -> None:
    totals = ", ".join(f"{summary[key]:,} {key}" for key in ("documents", "mentions", "relations"))
    joint = " <-> " if summary["symmetric"] else " -> "
    print(f"{name}: {totals}")
    print(f"Format: {summary['format']}, with {summary['level']}-level relations")
    print(f"Pairs: {', '.join(joint.join(pair) for pair in summary['pairs']) or 'none'}")
    print(f"Licence: {summary['licence']}\nCite: {summary['citation']}\n")
    print_table(["", *summary["splits"]], _rows(list(summary["splits"].values())), as_text=True)

    counted = (f"{count:,} {note}" for note, count in summary["notes"].items())
    for note in filter(None, [summary["note"], *counted]):
        print(f"Note: {note}")
    if left_out := summary.get("left_out"):
        names = ", ".join(Path(file).name for file in left_out[:_MOST_NAMED])
        more = f" and {len(left_out) - _MOST_NAMED} more" * (len(left_out) > _MOST_NAMED)
        print(f"Note: left out, as of another format or of no split: {names}{more}")
    if config := summary.get("config"):
        print("\n# For your config. A split without files is drawn from train, by document.")
        print(
            yaml.safe_dump(
                config, sort_keys=False, default_flow_style=None, allow_unicode=True, width=1000
            ),
            end="",
        )
