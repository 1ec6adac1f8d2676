"""A page of each corpus's false positives and negatives, with their arguments in the text."""

import gzip
import json
from collections import Counter, defaultdict

from biorebench.corpus.model import Document, Level, Relation, arguments_of
from biorebench.report.comparisons import Comparison, first_comparisons
from biorebench.report.findings import Finding, Findings
from biorebench.report.html import render
from biorebench.report.manuscript.notes import cell_notes
from biorebench.report.results import Row

# In the place of the number of seeds that predict a gold relation.
_OUT_OF_REACH = -1


def _votes(finding: Finding, relations: list[Relation]) -> list[int]:
    votes = Counter(relation for said in finding.said for relation in said)
    answers = finding.answers()
    asked = answers.lengths(finding.instances)
    return [
        _OUT_OF_REACH if each in answers.gold and each[:3] not in asked else votes[each]
        for each in relations
    ]


def _document(document: Document, named: set[str], level: Level) -> Row:
    spans = defaultdict(list)
    for mention in sorted(document.mentions, key=lambda each: each.start):
        for argument in named.intersection(arguments_of(mention, level)):
            spans[argument].append((mention.start, mention.end))
    return {
        "id": document.id,
        "text": document.text,
        "sentences": document.sentences,
        "spans": sorted(spans.items()),
    }


def error_data(findings: Findings, corpus: str, comparisons: list[Comparison]) -> Row:
    """Every relation that some run gets wrong, and how many seeds of each cell predict it."""
    answers, cells = findings.answers(corpus), findings.of_corpus(corpus)
    places = {document.id: place for place, document in enumerate(answers.test.documents)}
    wrong = {each for cell in cells for said in cell.said for each in said ^ answers.gold}
    relations = sorted(wrong, key=lambda each: (places[each.document], each))
    named: dict[str, set[str]] = defaultdict(set)
    for relation in relations:
        named[relation.document].update(relation[1:3])
    numbers = {document: number for number, document in enumerate(named)}
    tested = {
        cell: comparison
        for axis in ("model", "method", "augmentation")
        for cell, comparison in first_comparisons(comparisons, axis).items()
    }
    return {
        "level": answers.task.level,
        "documents": [
            _document(answers.test.documents[places[name]], its, answers.task.level)
            for name, its in named.items()
        ],
        "relations": [
            [numbers[each.document], *each[1:], each in answers.gold] for each in relations
        ],
        "cells": [
            {
                "name": findings.name(each),
                "seeds": len(each.said),
                "baseline": cells.index(tested[each.cell].baseline)
                if each.cell in tested
                else None,
                "votes": _votes(each, relations),
            }
            for each in cells
        ],
    }


def error_page(findings: Findings, corpus: str, comparisons: list[Comparison]) -> bytes:
    data = json.dumps(error_data(findings, corpus, comparisons), separators=(",", ":"))
    return render(
        "errors.html",
        title=f"Errors on {findings.title('corpus', corpus)}",
        # Compressed, so that the page of a whole study still opens inside the report.
        data=gzip.compress(data.encode(), mtime=0),
        entry=findings.config["corpora"][corpus],
        notes=cell_notes(findings, findings.of_corpus(corpus)),
    )
