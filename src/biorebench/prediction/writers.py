"""Predictions as TSV, PubTator and BioC, a document at a time. Our own readers take them back."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lxml import etree

from biorebench.corpus.folder import RELATION_COLUMNS
from biorebench.corpus.model import Document, Level, Mention, Span
from biorebench.errors import UserError
from biorebench.prediction.folder import Manifest
from biorebench.prediction.formats import SUFFIXES
from biorebench.prediction.relations import Found, Prediction
from biorebench.storage.files import as_text_cell, tsv_rows

Node = dict[str, Any]  # as BioC's JSON has it
_COLUMNS = (*RELATION_COLUMNS, "score", "head_text", "tail_text", "sentences")
# Each is replaced by one space, so that offsets hold.
_NOT_IN_A_LINE = re.compile("[\x00-\x1f\x85\u2028\u2029]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Writer:
    render: Callable[[Prediction, Manifest], str]
    opening: str = ""
    between: str = ""
    closing: str = ""

    def body(self, pieces: Iterable[str]) -> Iterator[str]:
        """`pieces` are documents, or the bodies of several."""
        for number, piece in enumerate(filter(None, pieces)):
            yield self.between + piece if number else piece

    def whole(self, pieces: Iterable[str]) -> Iterator[str]:
        yield self.opening
        yield from self.body(pieces)
        yield self.closing


def _score(found: Found) -> str:
    return f"{found.score:.6f}"


def _tsv(prediction: Prediction, _: Manifest) -> str:
    def row(found: Found) -> Iterator[str]:
        yield from (found.document, found.head, found.tail, found.relation, _score(found))
        yield from (found.head_mention.text, found.tail_mention.text, " ".join(found.sentences))

    return tsv_rows(
        [as_text_cell(_in_a_line(cell)) for cell in row(each)] for each in prediction.relations
    )


def _in_a_line(text: str) -> str:
    return _NOT_IN_A_LINE.sub(" ", text)


def _ids(mention: Mention, manifest: Manifest) -> str:
    return (manifest.corpus.id_separator or "|")[0].join(mention.concepts) or "-"


def _pubtator(prediction: Prediction, manifest: Manifest) -> str:
    document, level = prediction.document, manifest.task.level
    name, text = _in_a_line(document.id).replace("|", "_"), _in_a_line(document.text)
    # Offsets count one space between title and abstract.
    ends = (end for _, end in (*document.passages[:1], *document.sentences))
    title = next((end for end in ends if text[end : end + 1] == " "), len(text))
    rows: list[list[object]] = [
        [each.start, each.end, text[each.start : each.end], each.type]
        + [each.id] * (level == "mention")
        + [_ids(each, manifest)]
        for each in document.mentions
    ]
    rows += [
        [each.relation, each.head, each.tail, _score(each), " ".join(each.sentences)]
        for each in prediction.relations
    ]
    lines = ("\t".join([name, *(_in_a_line(str(cell)) for cell in row)]) for row in rows)
    return "\n".join([f"{name}|t|{text[:title]}", f"{name}|a|{text[title + 1 :]}", *lines, "", ""])


def _annotation(document: Document, mention: Mention, manifest: Manifest) -> Node:
    return {
        "id": mention.id,
        "infons": {"type": mention.type, "identifier": _ids(mention, manifest)},
        "locations": [{"offset": mention.start, "length": mention.end - mention.start}],
        "text": document.text[mention.start : mention.end],
    }


def _relation(number: int, found: Found, level: Level) -> Node:
    concepts = {"entity1": found.head, "entity2": found.tail} if level == "document" else {}
    told = {"score": _score(found), "sentences": " ".join(found.sentences)}
    return {
        "id": f"R{number}",
        "infons": {"type": found.relation, **concepts, **told},
        "nodes": [
            {"refid": found.head_mention.id, "role": "Arg1"},
            {"refid": found.tail_mention.id, "role": "Arg2"},
        ],
    }


def _passages(document: Document) -> list[Span]:
    """The file's own, unless a mention reaches from one into the next."""
    own = [(start, end) for start, end in document.passages if start < end]
    inside = (
        any(start <= each.start and each.end <= end for start, end in own)
        for each in document.mentions
    )
    return own if own and all(inside) else [(0, len(document.text))]


def _bioc(prediction: Prediction, manifest: Manifest) -> Node:
    """Its keys are in the order of BioC's DTD."""
    document, level = prediction.document, manifest.task.level
    passages = [
        {
            "infons": {},
            "offset": start,
            "text": document.text[start:end],
            "sentences": [],
            "annotations": [
                _annotation(document, each, manifest)
                for each in document.mentions
                if start <= each.start < end
            ],
            "relations": [],
        }
        for start, end in _passages(document)
    ]
    relations = [_relation(*each, level) for each in enumerate(prediction.relations, start=1)]
    return {"id": document.id, "infons": {}, "passages": passages, "relations": relations}


def _element(tag: str, node: Node) -> Any:
    def clean(value: object) -> str:
        return _NOT_IN_XML.sub(" ", str(value))

    element = etree.Element(tag)
    for key, value in node.items():
        if key == "infons":
            for name, text in value.items():
                etree.SubElement(element, "infon", key=name).text = clean(text)
        elif isinstance(value, list):
            element.extend(_element(key.removesuffix("s"), each) for each in value)
        elif tag in ("location", "node") or (key == "id" and tag != "document"):
            element.set(key, clean(value))
        else:
            etree.SubElement(element, key).text = clean(value)
    return element


def _bioc_xml(prediction: Prediction, manifest: Manifest) -> str:
    return (
        etree.tostring(_element("document", _bioc(prediction, manifest)), encoding="unicode") + "\n"
    )


WRITERS = {
    "tsv": Writer(_tsv, tsv_rows([_COLUMNS])),
    "pubtator": Writer(_pubtator),
    "bioc": Writer(
        _bioc_xml,
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
        "<collection><source>biorebench</source><date/><key/>\n",
        closing="</collection>\n",
    ),
    "bioc-json": Writer(
        lambda prediction, manifest: json.dumps(_bioc(prediction, manifest), ensure_ascii=False),
        '{"source": "biorebench", "date": "", "key": "", "infons": {}, "documents": [\n',
        ",\n",
        "\n]}\n",
    ),
}


def writer_for(output: Path) -> Writer:
    for name, suffixes in SUFFIXES.items():
        if output.suffix.lower() in suffixes:
            return WRITERS[name]
    endings = ", ".join(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
    raise UserError(f"{output}: end its name in one of {endings}, or name a --format.")
