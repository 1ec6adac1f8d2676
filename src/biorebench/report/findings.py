"""All that a study has found so far, by cell. Every table, figure and page is made from it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from statistics import fmean

from biorebench.corpus.folder import CorpusFolder
from biorebench.corpus.model import Relation
from biorebench.errors import UserError, suggestion
from biorebench.report.answers import Answers
from biorebench.report.knowledge import coverage_rows
from biorebench.report.results import Result, Row, read_results, spread_of, status_of
from biorebench.scoring.baselines import CALL_EVERYTHING
from biorebench.scoring.counts import counts_by_document
from biorebench.statistics.inference import interval
from biorebench.statistics.noise import SeedCounts
from biorebench.storage.files import read_json
from biorebench.study.augmentations import LEAKS
from biorebench.study.final_scores import final_scores
from biorebench.study.jobs import Cell, cell_of
from biorebench.study.overview import ABLATION
from biorebench.study.progress import Progress
from biorebench.study.protocol import NONE
from biorebench.study.published import Published
from biorebench.study.record import read_record, study_of
from biorebench.study.schema import BEST
from biorebench.training.orders import WITH_VALIDATION

# A study's record is its first job, but others start at the same time.
_HEAD_START_SECONDS = 60


@dataclass(frozen=True, eq=False)
class Finding:
    """One cell."""

    cell: Cell
    applies: bool
    kind: str  # of its knowledge
    is_control: bool
    leakage: str
    notes: list[str]  # its corpus's and its sources'
    pending: str
    results: list[Result]  # of every setting and training size
    answers: Callable[[], Answers]

    @cached_property
    def seeds(self) -> list[Result]:
        return [each for each in self.results if each.selected and not each.documents]

    @cached_property
    def finished(self) -> list[Result]:
        return [each for each in self.seeds if each.test]

    @property
    def instances(self) -> str:
        """The folder of the instances, which the seeds share."""
        return str(self.seeds[0].trial["instances"])

    @cached_property
    def _choosing(self) -> list[Result]:
        """The chosen setting's runs that did not train on the validation split."""
        chosen = [each.settings | {WITH_VALIDATION: None} for each in self.seeds[:1]]
        whole = (each for each in self.results if not each.documents)
        return [each for each in whole if {WITH_VALIDATION: None} | each.settings in chosen]

    @property
    def validated(self) -> list[Result]:
        return [each for each in self._choosing if each.record["status"] == "finished"]

    @property
    def validation_f1(self) -> float:
        """As in a selection, a diverged run counts as 0."""
        return fmean([each.record["validation_f1"] or 0 for each in self._choosing] or [0])

    @property
    def may_win(self) -> bool:
        return bool(self.finished) and self.leakage != LEAKS and not self.is_control

    @property
    def status(self) -> str:
        if not self.applies:
            return "does not apply"
        status = status_of(self.seeds)
        if not self.pending:
            return status
        return self.pending if status == "finished" else f"{self.pending}; {status}"

    @property
    def marks(self) -> Row:
        """What stands beside the cell in every table."""
        return {"leakage": self.leakage, "note": "; ".join(self.notes)}

    @cached_property
    def scores(self) -> Row:
        low, high = interval(self.counts) if self.finished else (None, None)
        return {**spread_of(self.seeds), "f1_low": low, "f1_high": high}

    @cached_property
    def said(self) -> list[set[Relation]]:
        return [self.answers().said_in(each.folder.predictions("test")) for each in self.finished]

    @cached_property
    def counts(self) -> SeedCounts:
        return counts_by_document(self.said, self.answers().test, self.answers().task.symmetric)


class Findings:
    def __init__(self, record: Path, scored: Sequence[Path] = (), only: str | None = None) -> None:
        """Of all corpora, or `only` of one.

        `scored` are a finished study's selection and test scores. Else they are worked out.
        """
        self.record = read_record(record)
        self.config, self.study = self.record["config"], study_of(self.record)
        if only:
            if only not in self.study["corpora"]:
                known = suggestion(only, self.study["corpora"])
                raise UserError(f"The study {self.config['study']} has no corpus '{only}'. {known}")
            self.record["jobs"] = [job for job in self.record["jobs"] if job["cell"][0] == only]
            self.record["cells"] = [each for each in self.record["cells"] if each["corpus"] == only]
        self.progress = Progress(self.record)
        self.failures = self.progress.failures(record.stat().st_mtime - _HEAD_START_SECONDS)
        pointers = self.progress.pointers
        choices = read_json(scored[0]) if scored else self.progress.choices()
        counts = read_json(scored[1]) if scored else final_scores(pointers, choices)
        self.results = read_results(pointers, choices, counts)
        self.best_models: dict[tuple[str, str], str] = {
            (each["corpus"], each["method"]): each["model"] for each in choices["best_models"]
        }
        self.folders = {
            name: CorpusFolder(Path(folder)) for name, folder in self.record["corpora"].items()
        }
        self.answers: Callable[[str], Answers] = cache(lambda name: Answers(self.folders[name]))
        self.cells = self._cells()
        self.scored = [each for each in self.cells.values() if each.finished]
        self.corpora = list(dict.fromkeys(each.cell.corpus for each in self.scored))

    def of_corpus(self, corpus: str) -> list[Finding]:
        return [each for each in self.scored if each.cell.corpus == corpus]

    def rivals(self, corpus: str) -> list[Finding]:
        """The cells that may win, the best on validation first."""
        rivals = (each for each in self.of_corpus(corpus) if each.may_win)
        return sorted(rivals, key=lambda each: -each.validation_f1)

    @cached_property
    def published(self) -> Published:
        return Published(self.config)

    @cached_property
    def coverage(self) -> list[Row]:
        return coverage_rows(self.record["knowledge"])

    def title(self, axis: str, name: str) -> str:
        """A name as a reader sees it. A title that two entries share tells nothing."""
        entries = self.config.get({"corpus": "corpora", "model": "models"}.get(axis), {})
        titles = {each: entry["title"] or each for each, entry in entries.items()}
        title: str = titles.get(name, name)
        return title if [*titles.values()].count(title) == 1 else name

    def name(self, finding: Finding, axes: Sequence[str] | None = None) -> str:
        """By these `axes`, or else by its model, its knowledge and any method among several."""
        axes = axes or list(dict.fromkeys(["model", *self.varying, "augmentation"]))
        cell, name = finding.cell, ""
        for axis in axes:
            if axis != "augmentation" or cell.augmentation != NONE:
                joint = " + " if axis == "augmentation" and finding.kind != ABLATION else ", "
                name += joint * bool(name) + self.title(axis, getattr(cell, axis))
        return (name or "no knowledge") + " (leaks)" * (finding.leakage == LEAKS)

    def full_name(self, finding: Finding) -> str:
        return f"{self.title('corpus', finding.cell.corpus)}, {self.name(finding)}"

    @cached_property
    def varying(self) -> list[str]:
        axes = Cell._fields[1:]
        return [axis for axis in axes if len({getattr(cell, axis) for cell in self.cells}) > 1]

    def _cells(self) -> dict[Cell, Finding]:
        """With each corpus's best model by its name, and no cell twice."""
        results = defaultdict(list)
        for result in self.results:
            results[result.cell].append(result)
        cells: dict[Cell, Finding] = {}
        for marks in self.record["cells"]:
            cell = planned = cell_of(marks)
            if cell.model == BEST:
                best = self.progress.model_of(cell) or self.best_models.get(
                    (cell.corpus, cell.method), BEST
                )
                cell = cell._replace(model=best)
            if cell in cells and not cells[cell].pending:
                continue
            notes = self._notes(cell.corpus, bool(results[cell]), marks["source_notes"])
            cells[cell] = Finding(
                cell,
                **{key: marks[key] for key in ("applies", "kind", "is_control", "leakage")},
                notes=notes,
                pending=self.progress.pending(planned),
                results=results[cell],
                answers=partial(self.answers, cell.corpus),
            )
        return cells

    def _notes(self, corpus: str, has_runs: bool, of_sources: list[str]) -> list[str]:
        entry = self.config["corpora"][corpus]
        notes = [*filter(None, [entry["note"]]), *of_sources]
        if entry["show_baseline"] and has_runs:
            f1 = self.answers(corpus).baseline_scores[CALL_EVERYTHING].overall.f1
            notes.append(f"calling every pair related scores F1 {f1:.2f}")
        return notes
