"""`biorebench compare`: the paired test of two systems, given as files or as cells of a study."""

from pathlib import Path
from typing import NamedTuple

from biorebench.cli.cells import named_cell
from biorebench.cli.corpora import chosen_split, open_corpus, predictions_in
from biorebench.cli.studies import named_record
from biorebench.corpus.model import Corpus, Relation
from biorebench.errors import UserError
from biorebench.report.findings import Findings
from biorebench.report.manuscript.table import p_is
from biorebench.report.terminal import print_json, print_table
from biorebench.scoring.counts import counts_by_document
from biorebench.statistics.inference import LEVEL, interval, paired_test
from biorebench.statistics.noise import f1_by_seed
from biorebench.study.record import record_paths


class _Side(NamedTuple):
    name: str
    runs: list[list[Relation]] | list[set[Relation]]
    marks: dict[str, str]


def _files(side: str) -> list[Path] | None:
    """None for a cell. What is meant as a file is taken as one, so that its absence is named."""
    if Path(side).is_file():
        return [Path(side)]
    if "," in side or side.lower().endswith((".tsv", ".csv", ".txt")) or not record_paths():
        paths = [Path(name.strip()) for name in side.split(",") if name.strip()]
        if len({path.resolve() for path in paths}) < len(paths):
            raise UserError(f"{side} names a file twice, which would pass for two seeds.")
        return paths or None
    return None


def _cell(findings: Findings, corpus: str, given: str) -> _Side:
    finding = named_cell(findings, corpus, given, "neither a file nor a cell")
    return _Side(
        "/".join(finding.cell[1:]), finding.said, {"status": finding.status, **finding.marks}
    )


def _read_sides(
    corpus: str,
    sides: tuple[str, str],
    split: str | None,
    study: str | None,
    configfile: list[Path],
) -> tuple[Corpus, str, list[_Side]]:
    files = list(map(_files, sides))
    cells = {}
    if all(files):
        loaded = open_corpus(corpus, configfile, tagged=False)[1]
    else:
        findings = Findings(named_record(study, configfile), only=corpus)
        if split not in (None, "test"):
            raise UserError("Cells are compared on the test split. Leave out --split.")
        cells = {
            side: _cell(findings, corpus, side)
            for side, its in zip(sides, files, strict=True)
            if not its
        }
        answers = findings.answers(corpus)
        loaded = Corpus(answers.task, {"test": answers.test})
    split = chosen_split(corpus, loaded, split)
    return (
        loaded,
        split,
        [
            _Side(side, [predictions_in(path, loaded, split) for path in paths], {})
            if paths
            else cells[side]
            for side, paths in zip(sides, files, strict=True)
        ],
    )


def compare(
    corpus: str,
    a: str,
    b: str,
    split: str | None,
    study: str | None,
    configfile: list[Path],
    json: bool,
) -> None:
    loaded, split, sides = _read_sides(corpus, (a, b), split, study, configfile)
    counts = [
        counts_by_document(side.runs, loaded.splits[split], loaded.task.symmetric) for side in sides
    ]
    test = paired_test(*counts)
    systems = {
        key: {"name": side.name, "runs": len(its), "f1": float(f1_by_seed(its).mean())}
        | dict(zip(("low", "high"), interval(its), strict=True))
        | side.marks
        for key, side, its in zip("ab", sides, counts, strict=True)
    }
    documents = len(loaded.splits[split].documents)
    if json:
        found = {key: getattr(test, key) for key in ("difference", "low", "high", "p")}
        print_json({**found, "detectable": test.detectable(), "documents": documents, **systems})
        return
    header = list(
        dict.fromkeys(
            key
            for its in systems.values()
            for key in its
            if its[key] not in ("", "finished") and key != "note"
        )
    )
    print_table(
        ["", *header], ([key.upper(), *map(its.get, header)] for key, its in systems.items())
    )
    print(
        f"\nB minus A: {test.difference:+.2f} (95% interval {test.low:+.2f} to {test.high:+.2f}), "
        f"{p_is(test.p)}, on {documents:,} documents.\n"
        f"The difference {'holds' if test.p <= LEVEL else 'does not hold'} at the 5% level, "
        "with no correction for other comparisons."
    )
    if detectable := test.detectable():
        print(f"A true difference of {detectable:.2f} would be found about four times in five.")
    if single := [key.upper() for key, its in systems.items() if its["runs"] == 1]:
        print(
            f"{' and '.join(single)}: one run, so this is about these predictions and not about "
            "how they were trained. Another seed may change it."
        )
    for note in dict.fromkeys(filter(None, (side.marks.get("note") for side in sides))):
        print(f"Note: {note}")
