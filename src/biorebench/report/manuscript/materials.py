"""Tables about what a study starts from: corpora, instances, models and settings."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from biorebench.corpus.model import SPLITS
from biorebench.report.corpora import summaries_of
from biorebench.report.findings import Findings
from biorebench.report.instances import statistics_rows
from biorebench.report.manuscript.details import heading, plain_cells
from biorebench.report.manuscript.listings import CORPUS, SYSTEM
from biorebench.report.manuscript.notes import cell_notes, notes_on
from biorebench.report.manuscript.table import Line, Shown, Table, setting
from biorebench.report.results import Row
from biorebench.scoring.baselines import co_occurring_pairs
from biorebench.scoring.counts import distinct
from biorebench.storage.files import read_json
from biorebench.study.grid import SETTING_NAMES
from biorebench.study.layout import MODEL_RECORD
from biorebench.study.protocol import NONE


def corpora_table(findings: Findings) -> Table:
    lines: list[Line] = []
    summaries = summaries_of(findings.record)
    for corpus in findings.corpora:
        splits, answers = summaries[corpus]["splits"], findings.answers(corpus)
        documents = [each for split in SPLITS for each in answers.split(split).documents]
        about: Line = {
            CORPUS: findings.title("corpus", corpus),
            "Level": answers.task.level,
            "Words": sum(len(document.text.split()) for document in documents),
            **{("Documents", split): splits[split]["documents"] for split in SPLITS},
        }
        totals = [
            sum((Counter(splits[split][key]) for split in SPLITS), Counter[str]()).items()
            for key in ("mentions_by_type", "relations_by_label")
        ]
        for mentions, relations in zip_longest(*totals, fillvalue=(None, None)):
            counts = {("Mentions", "type"): mentions[0], ("Mentions", "count"): mentions[1]}
            counts |= {("Relations", "type"): relations[0], ("Relations", "count"): relations[1]}
            lines.append({**about, **counts})
            about = {}
    return Table(
        "corpora",
        "Corpora",
        "Documents, mentions and gold relations, as read. Words are parted by white space.",
        lines,
        notes=cell_notes(findings, plain_cells(findings)),
        counterpart="Sänger 1",
    )


def _label_lines(findings: Findings, corpus: str) -> Iterator[Line]:
    answers, title = findings.answers(corpus), findings.title("corpus", corpus)
    glossary = findings.published.about("corpora", corpus).get("labels", {})
    splits = {name: answers.split(name) for name in SPLITS}
    counts = {name: Counter(gold.label for gold in split.gold) for name, split in splits.items()}
    for label in sorted({label for its in counts.values() for label in its}):
        name, covers = glossary.get(label, (None, None))
        counted = {("Pairs", split): its[label] for split, its in counts.items()}
        yield {CORPUS: title, "Relation": label, "Name": name, "Covers": covers, **counted}

    task, negatives = answers.task, {}
    for name, split in splits.items():
        related = {gold[:3] for gold in distinct(split.gold, task.symmetric)}
        negatives["Pairs", name] = len(co_occurring_pairs(split.documents, task) - related)
    yield {CORPUS: title, "Relation": "no relation", **negatives}


def labels_table(findings: Findings) -> Table:
    return Table(
        "labels",
        "Relation labels",
        "The gold relations of each split, and the co-occurring pairs that have none.",
        [line for corpus in findings.corpora for line in _label_lines(findings, corpus)],
        CORPUS,
        cell_notes(findings, plain_cells(findings)),
        "Sänger AT.2, Liu 1",
    )


def instances_table(findings: Findings) -> Table:
    shown = plain_cells(findings)
    return Table(
        "instances",
        "Instances",
        "What the chosen setting shows to the encoder. Cut instances were past the length limit.",
        [
            {
                CORPUS: heading(findings, finding),
                **{key.title(): row[key] for key in ("split", "instances", "questions", "cut")},
                ("An instance", "sentences"): row["sentences_an_instance"],
                ("An instance", "tokens"): row["tokens_an_instance"],
                "Tokens a sentence": row["tokens_a_sentence"],
            }
            for finding in shown
            for row in statistics_rows(finding)
        ],
        CORPUS,
        notes_on(findings, shown, False),
        "Liu 2",
    )


def model_records(findings: Findings) -> dict[str, Row]:
    """Of the models that have been fetched by now."""
    paths = {name: Path(folder, MODEL_RECORD) for name, folder in findings.record["models"].items()}
    return {name: read_json(path) for name, path in paths.items() if path.exists()}


def models_table(findings: Findings) -> Table:
    lines: list[Line] = []
    for name, record in model_records(findings).items():
        about, count = findings.published.about("models", name), record["parameters"]
        lines.append(
            {
                "Model": findings.title("model", name),
                "Architecture": record["architecture"],
                "Parameters": Shown(count, f"{count / 1e6:,.1f}M"),
                "Layers": record["layers"],
                "Vocabulary": record["vocabulary_size"],
                ("Pre-training", "data"): about.get("data"),
                ("Pre-training", "tasks"): about.get("tasks"),
                **{("Reported F1", key): f1 for key, f1 in about.get("reported", {}).items()},
            }
        )
    note = (
        "Pre-training, and the F1 that each model's own paper reports under its own protocol, are "
        "from Sänger & Leser's Table AT.5. MLM: masked language modelling. NSP: next sentence "
        "prediction. DRP: document relation prediction."
    )
    notes = [note] if any(line["Pre-training", "data"] for line in lines) else []
    return Table("models", "Models", "The encoders.", lines, None, notes, "Sänger AT.5")


def settings_table(findings: Findings) -> Table:
    shown, lines = plain_cells(findings), list[Line]()
    # Those that all share and none chose, such as the precision, are in the methods paragraph.
    names = [
        name
        for name in SETTING_NAMES
        if name in ("learning_rate", "batch_size", "max_length", "context", "prompt")
        or len({each.settings.get(name) for cell in shown for each in cell.results}) > 1
    ]
    for finding in shown:
        figures = findings.published.figures(finding.cell)
        for suffix, settings, f1 in (
            ("", finding.seeds[0].settings, finding.validation_f1),
            (", published", figures.of("chosen") if figures and finding.kind == NONE else {}, None),
        ):
            line: Line = {
                name.replace("_", " ").capitalize(): setting(settings.get(name)) for name in names
            }
            if settings:
                about = {
                    CORPUS: findings.title("corpus", finding.cell.corpus),
                    SYSTEM: findings.name(finding) + suffix,
                }
                lines.append({**about, **line, "Validation F1": f1})
    return Table(
        "settings",
        "Chosen settings",
        "The setting with the best mean validation F1.",
        lines,
        CORPUS,
        notes_on(findings, shown),
        "Sänger AT.6",
    )
