"""The client of PubTator3, which tags and links the entities of PubMed's abstracts."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from requests import codes

from biorebench.corpus.model import Document
from biorebench.sources.service import Service
from biorebench.sources.source import Source

URL = "https://www.ncbi.nlm.nih.gov/research/pubtator3-api"
PMID = re.compile(r"[1-9]\d{0,8}", re.ASCII)
BATCH_SIZE = 100
SECONDS_APART = 1 / 3
_NONE_KNOWN = "Could not retrieve publications"


class Annotation(NamedTuple):
    start: int
    text: str
    type: str
    identifier: str  # empty if it is not linked


def _export(service: Service, pmids: list[str]) -> dict[str, Any]:
    """The BioC document of each abstract that PubTator3 has."""
    address = f"{service.url}/publications/export/biocjson?pmids={','.join(pmids)}"
    reply = service.request("GET", address, tolerated=(codes.bad_request,))
    if reply.status_code == codes.bad_request:
        if _NONE_KNOWN not in reply.text:
            raise service.refusal(reply)
        return {}
    return {str(each.get("pmid") or each["id"]): each for each in reply.json()["PubTator3"]}


def abstracts_of(source: Source, pmids: Iterable[str]) -> Iterator[tuple[str, Any]]:
    """Each id with its BioC document, or with None. They are asked for as they are taken."""
    service, left = Service(source, SECONDS_APART), iter(pmids)
    while batch := list(islice(left, BATCH_SIZE)):
        found = service.asked(batch, partial(_export, service))
        yield from ((pmid, found.get(pmid)) for pmid in batch)


def annotations_of(source: Source, pmids: Iterable[str]) -> dict[str, list[Annotation]]:
    """Of each abstract that PubTator3 has."""
    service = Service(source, SECONDS_APART)

    def ask(batch: list[str]) -> dict[str, Any]:
        return {pmid: _annotations(each) for pmid, each in _export(service, batch).items()}

    return {
        pmid: [Annotation(*each) for each in found]
        for pmid, found in service.answers(pmids, BATCH_SIZE, ask).items()
        if found is not None
    }


def annotations_by_document(
    source: Source, documents: Iterable[Document]
) -> dict[str, list[Annotation]]:
    """By our documents' ids. The source's notes count those without an answer."""
    pmids = {document.id: document.pmid or document.id for document in documents}
    valid = set(filter(PMID.fullmatch, pmids.values()))
    found = annotations_of(source, valid)
    source.notes["documents without a PubMed id"] += sum(
        pmid not in valid for pmid in pmids.values()
    )
    source.notes["abstracts that the service lacks"] += len(valid) - len(found)
    return {name: found[pmid] for name, pmid in pmids.items() if pmid in found}


def _annotations(document: dict[str, Any]) -> list[list[Any]]:
    return [
        [
            int(annotation["locations"][0]["offset"]),
            annotation["text"],
            annotation["infons"]["type"],
            str(annotation["infons"].get("identifier") or "").strip("-"),
        ]
        for passage in document["passages"]
        for annotation in passage.get("annotations") or ()
        if annotation["locations"]
    ]
