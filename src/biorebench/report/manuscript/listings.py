"""Score tables with a line for each cell (Liu et al., Tables 3 to 6), and the comparisons."""

from collections.abc import Callable, Iterator

from biorebench.report.answers import BASELINE_TITLES
from biorebench.report.comparisons import ONE_SEED, Comparison, first_comparisons
from biorebench.report.findings import Finding, Findings
from biorebench.report.manuscript.notes import notes_on
from biorebench.report.manuscript.table import SIGMA, Line, Table, probability, signed
from biorebench.study.jobs import Cell
from biorebench.study.overview import ABLATION
from biorebench.study.protocol import NONE

CORPUS, SYSTEM, INTERVAL = "Corpus", "System", "95% interval"
SCORES_ARE = f"Test scores in percent, as the mean over seeds, with the sample deviation {SIGMA}."
_TESTS_ARE = (
    "Intervals and p-values cover test documents and seeds. Holm's correction is over all of the "
    "study's comparisons."
)


def _scores(findings: Findings, finding: Finding) -> Line:
    scores = finding.scores
    return {
        CORPUS: findings.title("corpus", finding.cell.corpus),
        SYSTEM: findings.name(finding),
        "Seeds": scores["runs"],
        "P": scores["precision"],
        "R": scores["recall"],
        "F1": scores["f1"],
        SIGMA: scores["f1_sd"],
    }


def _difference(comparison: Comparison) -> Line:
    test = comparison.test
    return {
        "Difference": signed(test.difference),
        (INTERVAL, "low"): signed(test.low),
        (INTERVAL, "high"): signed(test.high),
        ("p", "alone"): probability(test.p),
        ("p", "Holm"): probability(comparison.p_holm),
    }


def _listing(
    findings: Findings, shown: list[Finding], beside: Callable[[Finding], Line]
) -> Iterator[Line]:
    for corpus in dict.fromkeys(each.cell.corpus for each in shown):
        for finding in (each for each in shown if each.cell.corpus == corpus):
            figures = findings.published.figures(finding.cell) if finding.finished else None
            yield {
                **_scores(findings, finding),
                **beside(finding),
                ("Published", "F1"): figures and figures.f1,
                ("Published", SIGMA): figures and figures.f1_sd,
            }
        for name, score in findings.answers(corpus).baseline_scores.items():
            yield {
                CORPUS: findings.title("corpus", corpus),
                SYSTEM: BASELINE_TITLES[name],
                "P": score.overall.precision,
                "R": score.overall.recall,
                "F1": score.overall.f1,
            }


def scores_table(findings: Findings) -> Table:
    def interval(finding: Finding) -> Line:
        return {(INTERVAL, end): finding.scores[f"f1_{end}"] for end in ("low", "high")}

    shown = [each for each in findings.cells.values() if each.seeds]
    return Table(
        "scores",
        "Scores",
        f"{SCORES_ARE} The interval of F1 covers test documents and, with more than one, seeds.",
        list(_listing(findings, shown, interval)),
        CORPUS,
        notes_on(findings, shown),
        "Liu 3",
    )


def _contrast(
    findings: Findings, tested: dict[Cell, Comparison], name: str, title: str, counterpart: str
) -> Table:
    involved = {side for each in tested.values() for side in (each.baseline, each.finding)}
    shown = [each for each in findings.scored if each in involved]
    columns = dict.fromkeys(key for each in tested.values() for key in _difference(each))

    def difference(finding: Finding) -> Line:
        return _difference(tested[finding.cell]) if finding.cell in tested else columns

    baselines = (each.names(findings)[1] for each in tested.values())
    return Table(
        name,
        title,
        f"{SCORES_ARE} A difference is to {' or '.join(dict.fromkeys(baselines))}, with all else "
        f"equal. {_TESTS_ARE}",
        list(_listing(findings, shown, difference)),
        CORPUS,
        notes_on(findings, shown) + _one_seed_note(list(tested.values())),
        counterpart,
    )


def contrast_tables(findings: Findings, comparisons: list[Comparison]) -> list[Table]:
    ablations = {
        cell: each
        for cell, each in first_comparisons(comparisons, "augmentation").items()
        if each.finding.kind == ABLATION and each.baseline.kind == NONE
    }
    methods, models = (first_comparisons(comparisons, axis) for axis in ("method", "model"))
    return [
        _contrast(findings, methods, "by-method", "Methods compared", "Liu 4"),
        _contrast(findings, models, "by-model", "Models compared", "Liu 5"),
        _contrast(findings, ablations, "ablations", "Ablations", "Liu 6"),
    ]


def _one_seed_note(comparisons: list[Comparison]) -> list[str]:
    if all(each.verdict != ONE_SEED for each in comparisons):
        return []
    return [
        "Where a side has one seed, its spread over seeds is unknown, and the test is too bold."
    ]


def comparisons_table(findings: Findings, comparisons: list[Comparison]) -> Table:
    sides = [side for each in comparisons for side in (each.baseline, each.finding)]
    return Table(
        "comparisons",
        "Differences",
        f"Differences in test F1, in points. {_TESTS_ARE} A true difference of the detectable "
        "size would be found about four times in five.",
        [
            {
                CORPUS: findings.title("corpus", each.finding.cell.corpus),
                "Comparison": " vs ".join(each.names(findings)),
                **_difference(each),
                ("Detectable", "alone"): each.test.detectable(),
                ("Detectable", "Holm"): each.test.detectable(each.family),
                "Verdict": each.verdict,
            }
            for each in comparisons
        ],
        CORPUS,
        notes_on(findings, list(dict.fromkeys(sides)), False) + _one_seed_note(comparisons),
    )
