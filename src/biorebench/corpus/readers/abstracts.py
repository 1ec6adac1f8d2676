"""What the formats made of lines for titles, abstracts and mentions have in common."""

from dataclasses import dataclass, field
from functools import lru_cache

from biorebench.corpus.limits import require_document_size
from biorebench.corpus.model import Document, Mention
from biorebench.corpus.readers.reading import occurs_twice
from biorebench.corpus.sentences import document_of
from biorebench.errors import UserError


@lru_cache(maxsize=1)  # each of a document's mentions asks for it
def _joined(title: str, body: str) -> str:
    return f"{title} {body}"


@dataclass
class Abstract:
    """A document while its lines are being read."""

    id: str
    title: str
    body: str | None = None
    mentions: dict[str, Mention] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return _joined(self.title, self.body or "")

    def add(self, place: str, mention: Mention) -> None:
        self.mentions[mention.id] = mention
        require_document_size(place, mentions=len(self.mentions))

    def document(self) -> Document:
        text, mentions = self.text, tuple(self.mentions.values())
        passages = [(0, len(self.title)), (len(self.title) + 1, len(text))]
        return document_of(self.id, text, passages, mentions)


class Abstracts(dict[str, Abstract]):
    def begin(self, place: str, abstract: Abstract) -> None:
        if abstract.id in self:
            raise occurs_twice(place, abstract.id)
        require_document_size(place, len(abstract.text))
        self[abstract.id] = abstract

    def named(self, place: str, document: str) -> Abstract:
        if document not in self:
            raise UserError(
                f"{place}: the document {document[:40]!r} has no title in this split. "
                "Add its text, or correct the id."
            )
        return self[document]

    def documents(self) -> list[Document]:
        return [abstract.document() for abstract in self.values()]
