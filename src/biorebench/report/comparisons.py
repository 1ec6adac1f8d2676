"""Each augmentation, method and model against its baseline."""

from collections.abc import Iterator
from dataclasses import dataclass

from biorebench.report.findings import Finding, Findings
from biorebench.report.results import Row
from biorebench.statistics.inference import LEVEL, Difference, holm, paired_test
from biorebench.study.augmentations import SHUFFLED
from biorebench.study.jobs import Cell
from biorebench.study.overview import worst_leakage
from biorebench.study.protocol import NONE

HIGHER, LOWER, NOT_SIGNIFICANT, ONE_SEED = "higher", "lower", "not significant", "one seed"
COMPARISON_COLUMNS = (
    *Cell._fields,
    *("axis", "baseline", "runs", "baseline_runs", "f1", "baseline_f1"),
    *("difference", "low", "high", "p", "p_holm", "verdict", "detectable", "detectable_holm"),
    *("leakage", "note"),
)


@dataclass(frozen=True, eq=False)
class Comparison:
    axis: str  # the one in which the two cells differ
    baseline: Finding
    finding: Finding
    test: Difference
    p_holm: float
    family: int  # the number of comparisons that the correction is for

    @property
    def verdict(self) -> str:
        if min(len(self.baseline.finished), len(self.finding.finished)) < 2:
            return ONE_SEED
        if self.p_holm > LEVEL:
            return NOT_SIGNIFICANT
        return HIGHER if self.test.difference > 0 else LOWER

    @property
    def holds(self) -> bool:
        return self.verdict in (HIGHER, LOWER)

    @property
    def leakage(self) -> str:
        return worst_leakage([self.baseline.leakage, self.finding.leakage])

    def names(self, findings: Findings) -> tuple[str, str]:
        """The cell's in full, and the baseline's by what sets it apart."""
        return findings.name(self.finding), findings.name(self.baseline, [self.axis])

    def row(self) -> Row:
        sides = {"": self.finding, "baseline_": self.baseline}
        return {
            **self.finding.cell._asdict(),
            "axis": self.axis,
            "baseline": getattr(self.baseline.cell, self.axis),
            **{
                side + key: its.scores[key] for side, its in sides.items() for key in ("runs", "f1")
            },
            **{key: getattr(self.test, key) for key in ("difference", "low", "high")},
            # As text, since two decimals are too few for these.
            "p": f"{self.test.p:.3g}",
            "p_holm": f"{self.p_holm:.3g}",
            "verdict": self.verdict,
            "detectable": self.test.detectable(),
            "detectable_holm": self.test.detectable(self.family),
            "leakage": self.leakage,
            "note": "; ".join(dict.fromkeys([*self.finding.notes, *self.baseline.notes])),
        }


def _baselines(findings: Findings, cell: Cell) -> Iterator[tuple[str, Cell]]:
    """They follow from the config alone, so no score decides what is tested."""
    study = findings.study
    listed = (cell._replace(augmentation=name) for name in (NONE, *study["augmentations"]))
    plainest = next(
        (each for each in listed if each in findings.cells and findings.cells[each].applies), cell
    )
    if cell == plainest:
        yield "model", cell._replace(model=study["models"][0])
        yield "method", cell._replace(method=study["methods"][0])
    yield "augmentation", plainest
    if (control := cell._replace(augmentation=cell.augmentation + SHUFFLED)) != plainest:
        yield "augmentation", control


def compare_cells(findings: Findings) -> list[Comparison]:
    scored = {each.cell: each for each in findings.scored}
    pairs = [
        (axis, scored[baseline], finding)
        for cell, finding in scored.items()
        for axis, baseline in _baselines(findings, cell)
        if baseline != cell and baseline in scored
    ]
    tests = [paired_test(baseline.counts, finding.counts) for _, baseline, finding in pairs]
    corrected = holm([test.p for test in tests])
    return [
        Comparison(*pair, test, p_holm, len(pairs))
        for pair, test, p_holm in zip(pairs, tests, corrected, strict=True)
    ]


def first_comparisons(comparisons: list[Comparison], axis: str) -> dict[Cell, Comparison]:
    """Each cell's with its baseline on this axis, and not the one with its shuffled control."""
    return {each.finding.cell: each for each in reversed(comparisons) if each.axis == axis}
