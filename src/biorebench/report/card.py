"""An exported model's card: where it comes from, what it scores, and its terms."""

from collections.abc import Iterator
from typing import Any

from tabulate import tabulate

from biorebench import __version__
from biorebench.corpus.folder import read_relations
from biorebench.prediction.folder import Manifest, public_name
from biorebench.report.answers import BASELINE_TITLES
from biorebench.report.findings import Finding, Findings
from biorebench.report.manuscript.formats import markdown_text
from biorebench.report.results import Result
from biorebench.report.summary import listed
from biorebench.scoring.counts import score
from biorebench.storage.runs import RunFolder
from biorebench.study.augmentations import LEAKS

_MEASURES = ("precision", "recall", "f1")


def origin_of(
    findings: Findings, finding: Finding, result: Result, run: RunFolder, is_best: bool
) -> dict[str, Any]:
    """`run` has the exported weights. It is the result's own, or a repetition of it."""
    record, answers = run.read(), finding.answers()
    said = read_relations(run.predictions("test"))
    entries = {finding.cell.corpus: findings.config["corpora"][finding.cell.corpus]}
    entries |= {
        each["source"]: findings.config["knowledge"].get(each["source"], {})
        for each in record["knowledge"]
    }
    return {
        "study": findings.config["study"],
        **finding.cell._asdict(),
        "title": f"{findings.name(finding)} on {findings.title('corpus', finding.cell.corpus)}",
        "seed": result.seed,
        "run": result.folder.path.name,
        "is_best": is_best,
        "is_repeated": run != result.folder,
        "pretrained": {**record["model"], "weights": public_name(record["model"]["weights"])},
        "settings": result.settings,
        "validation_f1": record["validation_f1"],
        "test": score(said, answers.test.gold, answers.task.symmetric).as_dict(),
        "cell": finding.scores,
        "baselines": {name: its.overall.f1 for name, its in answers.baseline_scores.items()},
        "leakage": finding.leakage,
        "is_control": finding.is_control,
        "notes": finding.notes,
        "credits": {
            name: {key: its[key] for key in ("licence", "citation")}
            for name, its in entries.items()
            if its
        },
        "releases": {each["source"]: each["release"] for each in record["knowledge"]},
        "versions": {**record["versions"], "biorebench": __version__},
    }


def model_card(manifest: Manifest) -> str:
    parts = (
        *_purpose(manifest),
        *_scores(manifest.origin),
        *_training(manifest),
        *_terms(manifest.origin),
    )
    return "\n\n".join(parts) + "\n"


def _table(header: list[str], rows: list[list[object]]) -> str:
    cells = [
        [f"{each:.1f}" if isinstance(each, float) else markdown_text(str(each)) for each in row]
        for row in rows
    ]
    return tabulate(cells, header, "pipe", disable_numparse=True)


def _purpose(manifest: Manifest) -> Iterator[str]:
    task, origin = manifest.task, manifest.origin
    arguments = "concepts, by their mentions' ids" if task.level == "document" else "mentions"
    joint = " and " if task.symmetric else " to "
    pairs = dict.fromkeys(
        joint.join(sorted(pair) if task.symmetric else pair) for pair in task.pairs
    )
    yield f"# {markdown_text(origin['title'])}"
    yield markdown_text(
        f"This model predicts {listed(task.labels)} between {arguments}: {'; '.join(pairs)}. "
        "It does not find mentions, so its input must mark them. It is a research model, not fit "
        "for clinical decisions."
    )
    yield "```sh\nbiorebench predict THIS-FOLDER abstracts.txt -o predictions.tsv\n```"
    if origin["leakage"] == LEAKS:
        yield "**Its graph holds test answers, so the scores below overstate it.**"
    if origin["is_control"]:
        yield "**It is a control: each entity has the knowledge of another, or else none.**"
    yield from (markdown_text(f"Note: {note}") for note in origin["notes"])


def _scores(origin: dict[str, Any]) -> Iterator[str]:
    test, cell = origin["test"], origin["cell"]
    yield "## Scores"
    yield (
        "In percent, on the corpus's test split and with its mentions. Expect less on other text, "
        "or with a tagger's mentions."
    )
    rows = {"all": test, **(test["by_relation"] if len(test["by_relation"]) > 1 else {})}
    yield _table(
        ["Relation", "Precision", "Recall", "F1"],
        [[name, *(float(its[key]) for key in _MEASURES)] for name, its in rows.items()],
    )
    baselines = listed(
        f"{f1:.1f} for {BASELINE_TITLES[name]}" for name, f1 in origin["baselines"].items()
    )
    interval = f"95% interval {cell['f1_low']:.1f} to {cell['f1_high']:.1f}"
    spread = f"**Cite the mean F1 of {cell['runs']} seeds: {cell['f1']:.1f}** ({interval})."
    if cell["runs"] == 1:
        spread = f"Only one seed was trained, so its {interval} allows for the documents alone."
    best = "It is the study's best on validation. " * origin["is_best"]
    yield f"{best}{spread} Without the text: {baselines}."
    if origin["is_repeated"]:
        yield "The run kept no weights, so it was trained once more. The table is of these weights."


def _training(manifest: Manifest) -> Iterator[str]:
    origin, pretrained = manifest.origin, manifest.origin["pretrained"]
    facts = {
        "pretrained model": f"{pretrained['weights']} ({pretrained['digest'][:12]})",
        **{
            key: origin[key] for key in ("study", "corpus", "method", "augmentation", "seed", "run")
        },
        **origin["settings"],
        "precision": manifest.precision,
        "threshold": "the most likely class" if manifest.threshold is None else manifest.threshold,
        **origin["versions"],
        "format version": manifest.format_version,
    }
    yield "## Training"
    yield _table(["Key", "Value"], [[key, str(value)] for key, value in facts.items()])
    if services := dict.fromkeys(each.url for each in manifest.linking if each.url):
        yield markdown_text(
            "To link mentions that bring no MeSH or NCBI Gene ids, it sends their own or their "
            f"documents' ids to {listed(services)}."
        )


def _terms(origin: dict[str, Any]) -> Iterator[str]:
    yield "## Terms"
    yield (
        "Those of the pretrained model and of these sources apply. The folder holds any knowledge "
        "tables whole, so check their terms before you share it."
    )
    yield _table(
        ["Source", "Licence", "Cite", "Release"],
        [
            [name, its["licence"], its["citation"], origin["releases"].get(name, "")]
            for name, its in origin["credits"].items()
        ],
    )
