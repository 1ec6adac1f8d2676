"""BioC, as XML or JSON. A relation names two concepts in its infons, or two mentions as nodes."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from biorebench.corpus.files import SourceFile, refuse_web_page
from biorebench.corpus.model import Mention, Relation, Split
from biorebench.corpus.readers.markup import (
    Element,
    expecting,
    json_lines,
    json_values,
    xml_documents,
)
from biorebench.corpus.readers.offsets import Marked, placed_document
from biorebench.corpus.readers.reading import Part, Reading, named
from biorebench.errors import UserError

Node = dict[str, Any]  # as BioC's JSON has it
_ROLES = ("role1", "role2")
ARGUMENT_KEYS = (("gene1", "gene2"), ("chemical", "disease"), ("entity1", "entity2"), _ROLES)
_CONCEPT_KEYS = ("identifier", "ncbi gene", "mesh", "concept_id", "normalized_id")
_TAIL_ROLES = ("arg2", "tail", "object", "target")
_LISTS = ("passage", "sentence", "annotation", "location", "relation", "node")


def bioc_parts(files: list[SourceFile], reading: Reading) -> Iterator[Part]:
    for file in named(files, ".xml", ".json", ".jsonl"):
        with reading, expecting(file.name, "BioC"):
            for node in _documents(file, reading):
                if node.get("id") is None:
                    reading.problem(
                        f"{_place(file.name, file.name, node)}: give this document an id."
                    )
                else:
                    yield bioc_part(file.name, node)


def bioc_json_parts(files: list[SourceFile], reading: Reading) -> Iterator[Part]:
    return bioc_parts(named(files, ".json"), reading)


def bioc_part(origin: str, node: Node) -> Part:
    place = _place(f"{origin}, document {node['id']}", origin, node)

    def read(reading: Reading) -> Split:
        with expecting(place, "BioC"):
            return _Document(origin, place, node, reading).read()

    return Part(place, str(node["id"]).strip(), read)


def _documents(file: SourceFile, reading: Reading) -> Iterator[Node]:
    head = file.head()
    refuse_web_page(file.name, head)
    if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        yield from map(_node_of, xml_documents(file))
        return
    # PubTator Central writes a document on each line.
    is_by_line = re.match(rb"[^\n]*\}\s*\n\s*\{", head)
    for each in (
        (value for _, value in json_lines(file, reading)) if is_by_line else json_values(file)
    ):
        yield from [each] if "passages" in each else each.get("PubTator3") or each["documents"]


def _node_of(element: Element) -> Node:
    node: Node = {str(key): value for key, value in element.items()}
    node |= {"infons": {}, "line": element.sourceline}
    for child in element:
        if child.tag == "infon":
            node["infons"][child.get("key")] = child.text
        elif child.tag in _LISTS:
            node.setdefault(f"{child.tag}s", []).append(_node_of(child))
        else:
            node[str(child.tag)] = "".join(map(str, child.itertext()))  # past any <i> or <sub>
    return node


def _place(otherwise: str, file: str, node: Node) -> str:
    return f"{file}, line {node['line']}" if "line" in node else otherwise


def _infons(node: Node) -> dict[str, str]:
    infons = {key.casefold(): value for key, value in node["infons"].items() if value is not None}
    # PubTator3 gives an argument as an object in JSON, and as "Type|id" in XML.
    for key in infons.keys() & _ROLES:
        role = infons[key]
        infons[key] = role["identifier"] if isinstance(role, dict) else role.split("|", 1)[-1]
    return {key: str(value).strip() for key, value in infons.items()}


class _Document:
    def __init__(self, file: str, place: str, node: Node, reading: Reading) -> None:
        self._file, self._place, self._reading = file, place, reading
        self._id, self._passages, self._holders = str(node["id"]).strip(), [], [node]
        for passage in node["passages"]:
            sentences = passage.get("sentences") or []
            self._holders += [passage, *sentences]
            texts = sentences if sentences and not passage.get("text") else [passage]
            self._passages += [(int(each["offset"]), each.get("text") or "") for each in texts]
        # By the annotation's own id, the holders that have one of that id, and its id here.
        self._names: dict[str, dict[int, str]] = {}

    def read(self) -> Split:
        document = placed_document(
            self._place, self._id, self._passages, self._marked(), self._reading
        )
        mentions, gold = {mention.id: mention for mention in document.mentions}, []
        for holder, place, node in self._each("relations") if self._reading.with_gold else ():
            with self._reading, expecting(place, "BioC"):
                gold += self._relations(place, node, holder, mentions)
        return Split([document], gold)

    def _each(self, key: str) -> Iterator[tuple[int, str, Node]]:
        for number, holder in enumerate(self._holders):
            for node in holder.get(key) or ():
                yield number, _place(self._place, self._file, node), node

    def _marked(self) -> list[Marked]:
        marked: list[Marked] = []
        uses = Counter(str(node.get("id")) for *_, node in self._each("annotations"))
        for holder, place, node in self._each("annotations"):
            with self._reading, expecting(place, "BioC"):
                infons, own = _infons(node), str(node.get("id"))
                if infons.get("compositerole") == "IndividualMention":
                    self._reading.notes["parts of composite mentions, read as their whole"] += 1
                    continue
                name = f"T{len(marked) + 1}"
                if self._reading.level == "mention" and node.get("id") is not None:
                    # Some tools start their ids anew in each passage.
                    name = own if uses[own] == 1 else f"{holder}.{own}"
                self._names.setdefault(own, {})[holder] = name
                starts = [(int(each["offset"]), int(each["length"])) for each in node["locations"]]
                pieces = [(start, start + length) for start, length in starts]
                given = next((infons[key] for key in _CONCEPT_KEYS if key in infons), "")
                concepts = self._reading.concepts(self._id, given)
                marked.append(Marked(place, name, infons["type"], pieces, node["text"], concepts))
        return marked

    def _relations(
        self, place: str, node: Node, holder: int, mentions: dict[str, Mention]
    ) -> list[Relation]:
        infons, ends = _infons(node), node.get("nodes") or []
        label = (
            next((infons[key] for key in ("relation", "relation type") if infons.get(key)), None)
            or infons["type"]
        )
        for head, tail in ARGUMENT_KEYS if self._reading.level == "document" else ():
            if head in infons and tail in infons:
                return [Relation(self._id, infons[head], infons[tail], label)]
        if len(ends) != 2:
            known = ", or ".join(" and ".join(keys) for keys in ARGUMENT_KEYS)
            raise UserError(
                f"{place}: a relation names no concepts and not two mentions. Give it two nodes "
                f"or, with `level: document`, the infons {known}."
            )
        found = []
        for end in sorted(ends, key=lambda end: str(end.get("role")).casefold() in _TAIL_ROLES):
            names = self._names.get(str(end["refid"]), {})
            name = names.get(holder) or (next(iter(names.values())) if len(names) == 1 else None)
            if name not in mentions:
                raise UserError(
                    f"{place}: a relation names {end['refid']!r}, which is not the id of one sound "
                    "annotation. Correct either."
                )
            found.append(mentions[name])
        return self._reading.relations(place, self._id, found[0], found[1], label)
