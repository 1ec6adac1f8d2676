"""Recall within and across sentences, and its ceiling (Sänger & Leser, section 4.3)."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from biorebench.corpus.model import Relation, arguments_of
from biorebench.instances.candidates import sentence_numbers
from biorebench.report.answers import Answers
from biorebench.report.findings import Finding
from biorebench.report.results import Row
from biorebench.report.scores import MARKS
from biorebench.study.jobs import Cell

DISTANCE_COLUMNS = (
    *Cell._fields,
    *("runs", "gold_within", "gold_across", "recall_within", "recall_across", "recall"),
    *("ceiling_across", "ceiling", *MARKS),
)


@cache
def gold_within_sentences(answers: Answers) -> set[Relation]:
    """Those whose arguments share a sentence somewhere in their document."""
    sentences = defaultdict(set)
    for document in answers.test.documents:
        numbers = sentence_numbers(document)
        for mention in document.mentions:
            for argument in arguments_of(mention, answers.task.level):
                sentences[document.id, argument].add(numbers[mention.id])
    return {
        gold
        for gold in answers.gold
        if sentences[gold.document, gold.head] & sentences[gold.document, gold.tail]
    }


def recalls(answers: Answers, runs: Sequence[set[Relation]], measure: str = "recall") -> Row:
    within = gold_within_sentences(answers)
    parts = {"_within": within, "_across": answers.gold - within, "": answers.gold}
    return {
        measure + part: fmean(100 * len(gold & said) / len(gold) for said in runs) if gold else None
        for part, gold in parts.items()
    }


def distance_row(finding: Finding) -> Row:
    answers = finding.answers()
    asked = answers.lengths(finding.instances)
    in_reach = {g for g in answers.gold if g[:3] in asked and g.label in answers.task.labels}
    within = len(gold_within_sentences(answers))
    return {
        **finding.cell._asdict(),
        "runs": len(finding.said),
        "gold_within": within,
        "gold_across": len(answers.gold) - within,
        **recalls(answers, finding.said),
        **recalls(answers, [in_reach], "ceiling"),
        **finding.marks,
    }
