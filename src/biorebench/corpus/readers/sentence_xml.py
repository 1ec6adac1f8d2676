"""The XML of DDI and CPI: sentences that hold their entities and list their pairs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from biorebench.corpus.files import SourceFile
from biorebench.corpus.limits import require_document_size
from biorebench.corpus.model import Document, Mention, Relation, Split
from biorebench.corpus.readers.markup import Element, xml_documents
from biorebench.corpus.readers.offsets import Marked
from biorebench.corpus.readers.reading import Part, Reading, named
from biorebench.corpus.sentences import trimmed
from biorebench.errors import UserError


@dataclass(frozen=True)
class Dialect:
    end_is_inclusive: bool
    verdict: str  # the attribute that says whether a pair is related
    label: Callable[[Element], str]

    def parts(self, files: list[SourceFile], reading: Reading) -> Iterator[Part]:
        files = named(files, ".xml")
        # New text lists no pairs, and then all of the allowed types are asked about.
        lists_pairs = reading.with_gold or any(b"<pair" in file.head() for file in files)
        for file in files:
            with reading:
                for element in xml_documents(file):
                    read = partial(self._document, file.name, element, lists_pairs)
                    yield Part(_place(file.name, element), element.get("id", ""), read)

    def _document(self, file: str, element: Element, lists_pairs: bool, reading: Reading) -> Split:
        document, text, sentences = _attribute(file, element, "id"), "", []
        mentions: dict[str, Mention] = {}
        for sentence in element.iter("sentence"):
            words, entities = _attribute(file, sentence, "text"), list(sentence.iter("entity"))
            sizes = len(text) + len(words), len(mentions) + len(entities)
            require_document_size(_place(file, sentence), *sizes)
            for entity in entities:
                with reading:
                    own = self._marked(file, entity).mention(words, reading)
                    mention = replace(own, start=own.start + len(text), end=own.end + len(text))
                    if mentions.setdefault(mention.id, mention) is not mention:
                        raise UserError(
                            f"{_place(file, entity)}: occurs twice. Give each its own id."
                        )
            if words.strip():
                start, text = len(text), f"{text}{words} "
                sentences.append(trimmed(text, start, len(text)))

        pairs, gold = [], []
        for pair in element.iter("pair"):
            with reading:
                head, tail = (_attribute(file, pair, end) for end in ("e1", "e2"))
                if missing := {head, tail} - mentions.keys():
                    raise UserError(
                        f"{_place(file, pair)}: its document has no entity {missing.pop()}. "
                        "Add the entity, or correct the pair."
                    )
                pairs.append((head, tail))
                if reading.with_gold and self._is_related(file, pair):
                    gold.append(Relation(document, head, tail, self.label(pair)))
        listed, pmid = tuple(dict.fromkeys(pairs)) if lists_pairs else None, element.get("origId")
        found = tuple(mentions.values())
        return Split([Document(document, text, tuple(sentences), found, listed, pmid)], gold)

    def _is_related(self, file: str, pair: Element) -> bool:
        verdict = _attribute(file, pair, self.verdict).strip().lower()
        if verdict not in ("true", "false"):
            raise UserError(f"{_place(file, pair)}: `{self.verdict}` must be true or false.")
        return verdict == "true"

    def _marked(self, file: str, entity: Element) -> Marked:
        place = _place(file, entity)
        name, kind, offsets, given = (
            _attribute(file, entity, key) for key in ("id", "type", "charOffset", "text")
        )
        if not re.fullmatch(r"\d+-\d+(;\d+-\d+)*", offsets):
            raise UserError(f"{place}: write charOffset as 12-20 or 12-20;31-40, not {offsets!r}.")
        pieces = [
            (int(start), int(end) + self.end_is_inclusive)
            for start, end in re.findall(r"(\d+)-(\d+)", offsets)
        ]
        concepts = tuple(filter(None, map(str.strip, entity.get("origId", "").split(","))))
        return Marked(place, name, kind, pieces, given, concepts)


# One related pair in DDI has no type; the corpus's brat edition gives it the unspecific one.
DDI = Dialect(end_is_inclusive=True, verdict="ddi", label=lambda pair: pair.get("type") or "int")
CPI = Dialect(end_is_inclusive=False, verdict="interaction", label=lambda _: "interaction")


def _place(file: str, element: Element) -> str:
    return f"{file}, line {element.sourceline}, {element.tag} {element.get('id', 'without an id')}"


def _attribute(file: str, element: Element, key: str) -> str:
    value = element.get(key)
    if value is None:
        raise UserError(f"{_place(file, element)}: add the attribute `{key}`, or check `format`.")
    return value
