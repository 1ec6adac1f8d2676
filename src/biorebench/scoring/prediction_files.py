"""Reading predictions that come from elsewhere: our own table, or a shared task's layout."""

import csv
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from biorebench.corpus.files import SourceFile
from biorebench.corpus.folder import RELATION_COLUMNS
from biorebench.corpus.model import Corpus, Relation, arguments_of, id_key
from biorebench.corpus.spelling import Spellings
from biorebench.errors import UserError, suggestion
from biorebench.storage.logs import log

_SEPARATORS = ("\t", ",", ";", "|", " ")


@dataclass(frozen=True)
class _Layout:
    separator: str
    columns: tuple[int, ...]  # of RELATION_COLUMNS
    has_header: bool


def _cells(line: str, separator: str) -> list[str]:
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in row]


def _layout_of(line: str, labels: dict[str, str]) -> _Layout | None:
    for separator in _SEPARATORS:
        cells = [cell.casefold() for cell in _cells(line, separator)]
        if set(RELATION_COLUMNS) <= set(cells):
            return _Layout(separator, tuple(map(cells.index, RELATION_COLUMNS)), has_header=True)
        # Without a header, the label's column tells ChemProt's and BC5CDR's layout from ours.
        for columns in ((0, 2, 3, 1), (0, 1, 2, 3)):
            if len(cells) >= len(columns) and cells[columns[-1]] in labels:
                return _Layout(separator, columns, has_header=False)
    return None


def _rows(file: SourceFile, labels: dict[str, str]) -> Iterator[tuple[str, list[str]]]:
    lines = list(file.lines())
    layouts = ((index, _layout_of(line, labels)) for index, (_, line) in enumerate(lines))
    first, layout = next((found for found in layouts if found[1]), (0, None))
    if layout is None:
        if lines:
            raise UserError(
                f"{lines[0][0]}: expected the header `{' '.join(RELATION_COLUMNS)}`, or rows "
                f"`document relation head tail` with one of {', '.join(labels.values())}."
            )
        return
    if layout.has_header:
        for place, _ in lines[:first]:
            log.info("Note: %s is above the header and was skipped.", place)
        lines = lines[first + 1 :]
    for place, line in lines:
        cells = _cells(line, layout.separator)
        if cells and not any(cells):
            continue
        if len(cells) <= max(layout.columns) or not all(cells[i] for i in layout.columns):
            raise UserError(f"{place}: each row needs a document, a head, a tail and a relation.")
        yield place, [cells[column] for column in layout.columns]


def _whole(cell: str, known: Container[str]) -> str:
    """A data frame writes a column of numbers with a gap as `5609.0`."""
    return cell if cell in known else cell.removesuffix(".0")


def read_predictions(file: SourceFile, corpus: Corpus, split: str) -> list[Relation]:
    """Rows in the corpus's own spelling. An id that the document lacks is a false positive."""
    documents, gold = corpus.splits[split].documents, corpus.splits[split].gold
    labels = {label.casefold(): label for label in (*corpus.task.labels, *(g.label for g in gold))}
    ids = {
        document.id: Spellings(
            (
                name
                for mention in document.mentions
                for name in arguments_of(mention, corpus.task.level)
            ),
            key=id_key,
        )
        for document in documents
    }
    for relation in gold:
        for argument in (relation.head, relation.tail):
            ids[relation.document](argument)
    known = {document: set(spellings) for document, spellings in ids.items()}
    document_ids = {name.casefold(): name for name in ids}

    predicted = []
    for place, (given, head, tail, label) in _rows(file, labels):
        document = given if given in ids else document_ids.get(_whole(given, ids).casefold())
        if document is None:
            raise UserError(f"{place}: {_where_is(given, corpus, split)}")
        if label.casefold() not in labels:
            raise UserError(
                f"{place}: unknown relation '{label}'. {suggestion(label, labels.values())}"
            )
        ends = (
            _whole(re.sub(r"(?i)^arg[12]:", "", cell), known[document]) for cell in (head, tail)
        )
        head, tail = map(ids[document], ends)
        predicted.append(Relation(document, head, tail, labels[label.casefold()]))
    if not predicted:
        log.warning("Note: %s holds no predictions.", file.name)
    if strangers := sum(not {head, tail} <= known[doc] for doc, head, tail, _ in predicted):
        log.warning("Note: %d rows name an id that their document lacks.", strangers)
    true = set(gold)
    turned = sum(
        each._replace(head=each.tail, tail=each.head) in true for each in set(predicted) - true
    )
    if turned and not corpus.task.symmetric:
        log.warning(
            "Note: %d false positives are gold relations with head and tail swapped.", turned
        )
    return predicted


def _where_is(document: str, corpus: Corpus, split: str) -> str:
    others = [
        f"`--split {name}`"
        for name, other in corpus.splits.items()
        if any(candidate.id == document for candidate in other.documents)
    ]
    advice = f"Did you mean {' or '.join(others)}?" if others else "Check the corpus and the id."
    return f"the document {document!r} is not in the {split} split. {advice}"
