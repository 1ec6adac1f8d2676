"""The methods paragraph of a manuscript, with versions, checksums and citations."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from biorebench import __version__
from biorebench.report.corpora import summaries_of
from biorebench.report.findings import Findings
from biorebench.report.knowledge import source_rows
from biorebench.report.manuscript.materials import model_records
from biorebench.report.manuscript.notes import sentence
from biorebench.report.manuscript.table import setting, text_of
from biorebench.report.summary import Section, listed
from biorebench.study.augmentations import HELD_OUT, LEAKS
from biorebench.study.grid import SETTING_NAMES, Grid
from biorebench.study.overview import ABLATION
from biorebench.study.protocol import NONE

_STATISTICS = (
    "Scores are micro precision, recall and F1 against the whole test gold, as the mean over "
    "seeds. Intervals and tests treat test documents and seeds as crossed random effects, with "
    "variance components after Obuchowski and Rockette, a jackknife over paired documents, and "
    "Cochran and Cox's critical value. P-values are two-sided, and corrected by Holm's method "
    "over all comparisons."
)


def _settings(grid: Grid) -> str:
    texts = {
        name: dict.fromkeys(text_of(setting(each)) for each in its) for name, its in grid.items()
    }
    # The precision is given as it turned out, with the device.
    kept = (name for name, its in texts.items() if its and name != "precision")
    return "; ".join(f"{name.replace('_', ' ')} {' or '.join(texts[name])}" for name in kept)


def _noted(text: str, note: str) -> str:
    return f"{text} Note: {sentence(note)}" if note else text


def _design(findings: Findings) -> Iterator[str]:
    study = findings.study
    models = listed(findings.title("model", name) for name in study["models"])
    corpora = listed(findings.title("corpus", name) for name in study["corpora"])
    yield (
        f"We fine-tuned {models} on {corpora} with biorebench {__version__}, by the "
        f"method{'s' * (len(study['methods']) > 1)} {listed(study['methods'])}, with the "
        f"seed{'s' * (len(study['seeds']) > 1)} {listed(map(str, study['seeds']))}."
    )
    added = [each for each in findings.cells.values() if each.kind not in (NONE, ABLATION)]
    if added:
        on = " on the winning settings without knowledge" * bool(study["augment"])
        names = listed(findings.name(each, ["augmentation"]) for each in added)
        yield f"Knowledge was added as {names}{on}."
    if any(each.leakage == LEAKS for each in added):
        yield "A graph that leaks has nothing held out, and may hold answers to the test split."
    if any(each.leakage == HELD_OUT for each in findings.cells.values()):
        yield (
            "A held-out graph lost every edge between two concepts that share a document in any "
            "split."
        )
    trials = [
        run.settings for run in findings.results if run.cell.augmentation not in study["ablations"]
    ]
    tried = {name: [each[name] for each in trials if name in each] for name in SETTING_NAMES}
    if trials:
        yield f"Training used Adam with linear warm-up and decay, and: {_settings(tried)}."
    for name, ablation in study["ablations"].items():
        if any(cell.augmentation == name for cell in findings.cells):
            yield f"The ablation {name} has {_settings(ablation['settings'])}."
    if search := study["search"]:
        how, finalists = ", by successive halving" * search["halving"], search["finalists"]
        best = f"best {finalists} settings" if finalists > 1 else "best setting"
        best += ", or with knowledge the best one," * (finalists > 1 and bool(study["augment"]))
        yield f"Each grid was searched with the first seed{how}. The {best} got the other seeds."
    yield "Every choice, such as that of the best epoch, was made on validation F1 alone."
    if study["retrain"]:
        yield "The chosen setting was then trained again on the training and validation splits."
    yield _STATISTICS


def _environment(findings: Findings) -> Iterator[str]:
    records = [each.record for each in findings.results]
    versions = defaultdict(set)
    for package, version in (pair for each in records for pair in each["versions"].items()):
        versions[package].add(version)
    if records:
        devices = sorted({"{name} in {precision}".format(**each["device"]) for each in records})
        packages = (f"{name} {' or '.join(sorted(its))}" for name, its in versions.items())
        yield f"Training ran on {listed(devices)}, with {listed(packages)}."


def _sources(findings: Findings) -> Iterator[str]:
    for paper in findings.published.papers:
        if used := [name for name in findings.study["methods"] if name in paper["describes"]]:
            yield f"{listed(used)}: {paper['citation']}."
    for name, summary in summaries_of(findings.record).items():
        entry = findings.config["corpora"][name]
        sums = ", ".join(
            f"{Path(file).name} {digest}" for file, digest in summary["sha256"].items()
        )
        credit = "Cite: {citation}. Licence: {licence}.".format(**entry)
        yield _noted(f"{findings.title('corpus', name)}. {credit} SHA-256: {sums}.", entry["note"])
    for name, record in model_records(findings).items():
        kind = "commit" if record["revision"] else "digest"
        yield f"{findings.title('model', name)}: {record['weights']}, {kind} {record['digest']}."
    for row in source_rows(findings.record["knowledge"]):
        text = (
            "{source}. Cite: {citation}. Licence: {licence}. Release: {release}. SHA-256: {sha256}."
        )
        yield _noted(text.format(**row), row["note"])


def methods_section(findings: Findings) -> Section:
    paragraph = " ".join([*_design(findings), *_environment(findings)])
    return Section("Methods", [paragraph], list(_sources(findings)))
