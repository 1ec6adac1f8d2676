"""What a study has found, in plain sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from statistics import median
from typing import NamedTuple

from biorebench.report.answers import BASELINE_TITLES
from biorebench.report.comparisons import ONE_SEED, Comparison
from biorebench.report.findings import Findings
from biorebench.report.knowledge import LINKS, leakage_rows
from biorebench.report.manuscript.formats import markdown_text
from biorebench.report.manuscript.notes import cell_notes, sentence
from biorebench.report.manuscript.table import p_is, signed
from biorebench.statistics.inference import LEVEL
from biorebench.study.augmentations import LEAKS, NOT_CHECKED

LOW_COVERAGE = 75.0  # percent of mentions


class Section(NamedTuple):
    title: str
    paragraphs: list[str]
    points: list[str]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last


def _missing(findings: Findings) -> Section:
    progress = findings.progress
    if not progress.missing:
        return Section("", [], [])
    stages = Counter(job.stage.replace("_", " ") for job in progress.missing)
    by_stage = listed(f"{count:,} in {stage}" for stage, count in stages.items())
    waiting: dict[tuple[str, str], list[str]] = defaultdict(list)
    for finding in (each for each in findings.cells.values() if each.pending):
        state = "Short of seeds" if finding.finished else "No score yet"
        waiting[state, finding.cell.corpus].append(f"{findings.name(finding)} ({finding.pending})")
    return Section(
        "This study is unfinished",
        [
            f"{len(progress.missing):,} of its {counted(len(progress.jobs), 'job')} have not "
            f"ended: {by_stage}. A cell gets a test score once its setting is settled. Winners and "
            "corrected p-values may still change."
        ],
        [
            *(f"A job failed. {error}" for error in findings.failures),
            *(
                f"{state} on {findings.title('corpus', corpus)}: {'; '.join(cells)}."
                for (state, corpus), cells in waiting.items()
            ),
        ],
    )


def _winner(findings: Findings, corpus: str, comparisons: list[Comparison]) -> str:
    title = findings.title("corpus", corpus)
    if not (rivals := findings.rivals(corpus)):
        return f"{title}: only leaking cells and controls have a score, so none wins."
    best = rivals[0]
    top, scores = max(rivals, key=lambda each: each.scores["f1"]), best.scores
    baselines = listed(
        f"{its.overall.f1:.1f} for {BASELINE_TITLES[name]}"
        for name, its in findings.answers(corpus).baseline_scores.items()
    )
    wins = " wins on validation, and" * (len(rivals) > 1)
    text = (
        f"{title}: {findings.name(best)}{wins} has a test F1 of {scores['f1']:.1f} (95% interval "
        f"{scores['f1_low']:.1f} to {scores['f1_high']:.1f}, {counted(scores['runs'], 'seed')}). "
        f"Without the text: {baselines}."
    )
    for each in comparisons:
        if each.finding is best and not each.holds:
            difference, baseline = signed(each.test.difference).text, findings.name(each.baseline)
            text += f" Its difference to {baseline}, {difference}, may be chance."
    if round(top.scores["f1"], 1) > round(scores["f1"], 1):
        text += f" The highest on test is {findings.name(top)}, with {top.scores['f1']:.1f}."
    return text


def _difference(findings: Findings, each: Comparison) -> str:
    test = each.test
    name, baseline = findings.name(each.finding), findings.name(each.baseline)
    return (
        f"{findings.title('corpus', each.finding.cell.corpus)}: {name} scores "
        f"{abs(test.difference):.1f} points {each.verdict} than {baseline} (interval "
        f"{signed(test.low).text} to {signed(test.high).text}, corrected {p_is(each.p_holm)})."
    )


def _detectable(findings: Findings, tested: list[Comparison]) -> str:
    sizes = []
    for corpus in dict.fromkeys(each.finding.cell.corpus for each in tested):
        its = [each for each in tested if each.finding.cell.corpus == corpus]
        alone, corrected = (
            median(each.test.detectable(tests) or inf for each in its)
            for tests in (1, its[0].family)
        )
        beside = f" ({f'{corrected:.1f}' if corrected < inf else 'none'} with the correction)"
        beside *= its[0].family > 1
        sizes.append(f"{alone:.1f} points on {findings.title('corpus', corpus)}{beside}")
    seeds = " or ".join(map(str, sorted({len(each.finding.finished) for each in tested})))
    return (
        f"With {seeds} seeds, the smallest true difference that the test finds about four times in "
        f"five is {listed(sizes)}. A smaller one can be real and not hold."
    )


def _differences(findings: Findings, comparisons: list[Comparison]) -> Iterator[Section]:
    tested = [each for each in comparisons if each.verdict != ONE_SEED]
    holding, sentences = [each for each in tested if each.holds], []
    if tested:
        sentences.append(
            "Differences that hold at the 5% level, in a paired test over documents and seeds "
            f"with Holm's correction: {len(holding) or 'none'} of {len(tested)}."
        )
    if alone := sum(each.test.p <= LEVEL and not each.holds for each in tested):
        sentences.append(f"Without the correction, {alone} more would.")
    if untested := len(comparisons) - len(tested):
        sentences.append(
            f"{counted(untested, 'difference')} cannot be judged, since a side has only one seed."
        )
    if not comparisons and findings.scored:
        sentences.append("There is nothing to compare: no scored cell has a scored baseline.")
    points = [_difference(findings, each) for each in holding]
    yield Section("Is the gain real?", [" ".join(sentences)] if sentences else [], points)
    if noisy := [each for each in tested if each.test.detectable()]:
        yield Section("What could be found", [_detectable(findings, noisy)], [])


def _leaks(findings: Findings) -> Iterator[str]:
    def marked(mark: str) -> list[str]:
        return [each.cell.augmentation for each in findings.scored if each.leakage == mark]

    if leaking := marked(LEAKS):
        yield (
            f"Leak: with {listed(leaking)}, nothing is held out of the graph. Such a score is no "
            "fair result, and never wins."
        )
    for row in leakage_rows(findings.record["graphs"]):
        if row["held_before"]:
            yield (
                f"{findings.title('corpus', row['corpus'])}: the whole graph {row['graph']} joins "
                f"{row['held_before']:.1f}% of the gold test pairs, and a look-up in it scores F1 "
                f"{row['lookup_f1_before']:.1f}. The held-out graph joins {row['held_after']:.1f}%."
            )
    if unchecked := marked(NOT_CHECKED):
        yield f"Not checked for leaks, as only graphs can be: {listed(unchecked)}."


def _low_coverage(findings: Findings) -> Iterator[str]:
    low: dict[str, dict[str, None]] = defaultdict(dict)
    for row in findings.coverage:
        if row["percent"] < LOW_COVERAGE:
            what = "linked" if row["source"] == LINKS else f"in {row['source']}"
            low[row["corpus"]][f"{row['percent']:.0f}% of {row['type']} mentions are {what}"] = None
    for corpus, its in low.items():
        yield f"Low coverage on {findings.title('corpus', corpus)}: {'; '.join(its)}."


def _failed_runs(findings: Findings) -> Iterator[str]:
    diverged = [each for each in findings.results if each.record["status"] == "diverged"]
    for finding in findings.cells.values():
        if lost := len(finding.seeds) - len(finding.finished):
            outcome = "The score is of the rest" if finding.finished else "It has no score"
            runs = counted(len(finding.seeds), "run")
            yield f"{findings.full_name(finding)}: {lost} of {runs} diverged. {outcome}."
    if others := sum(not each.selected or bool(each.documents) for each in diverged):
        yield f"{counted(others, 'run')} of other settings or training sizes diverged."


def _below_baselines(findings: Findings) -> Iterator[str]:
    for corpus in findings.corpora:
        floor = max(its.overall.f1 for its in findings.answers(corpus).baseline_scores.values())
        weak = [
            findings.name(each) for each in findings.of_corpus(corpus) if each.scores["f1"] <= floor
        ]
        if weak:
            yield (
                f"{findings.title('corpus', corpus)}: no better than a baseline that reads no text "
                f"({floor:.1f}): {'; '.join(weak)}."
            )


def summarize(findings: Findings, comparisons: list[Comparison]) -> list[Section]:
    cautions = [
        *_leaks(findings),
        *cell_notes(findings, findings.scored),
        *_low_coverage(findings),
        *_failed_runs(findings),
        *_below_baselines(findings),
    ]
    is_clear = findings.scored and not cautions and not findings.failures
    clear = ["No leak, stand-in, low coverage or failed run was found."] if is_clear else []
    sections = [
        _missing(findings),
        Section(
            "What won", [], [_winner(findings, corpus, comparisons) for corpus in findings.corpora]
        ),
        *_differences(findings, comparisons),
        Section("Cautions", clear, list(map(sentence, cautions))),
    ]
    return [each for each in sections if each.paragraphs or each.points]


def as_markdown(title: str, sections: list[Section]) -> str:
    blocks = [f"# {markdown_text(title)}"]
    for section in sections:
        points = "\n".join(f"- {markdown_text(point)}" for point in section.points)
        blocks += [f"## {section.title}", *map(markdown_text, section.paragraphs), points]
    return "\n\n".join(filter(None, blocks)) + "\n"
