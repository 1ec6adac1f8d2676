"""A tagger's mentions in place of a corpus's own, which may give the answer away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from biorebench.corpus.entry import CorpusEntry
from biorebench.corpus.load import Tag
from biorebench.corpus.model import Document, Mention
from biorebench.corpus.readers.offsets import nearest_span
from biorebench.corpus.sentences import split_sentences
from biorebench.linking.routes import separate_ids
from biorebench.sources.pubtator import Annotation, annotations_by_document
from biorebench.sources.source import Source


def tagging(entry: CorpusEntry, url: str | None) -> Tag | None:
    """`url` is the address of the entry's tagger, if it has one."""
    if entry.tagger is None or url is None:
        return None
    name, types = entry.tagger, {kind.casefold() for pair in entry.pairs for kind in pair}
    types |= {kind.casefold() for kind in entry.types}

    def tag(documents: list[Document], notes: Counter[str]) -> list[Document]:
        source = Source(name, "pubtator3", url=url, notes=notes)
        found = annotations_by_document(source, documents)
        for stamp in source.stamps():
            notes[f"documents with the mentions of {name}, {stamp['release']}"] += len(found)
        tagged = []
        for document in documents:
            wanted = [each for each in found.get(document.id, ()) if each.type.casefold() in types]
            mentions = tuple(_mentions(document.text, wanted, notes))
            sentences = split_sentences(document.text, document.sentences, mentions)
            tagged.append(replace(document, mentions=mentions, sentences=sentences))
        return tagged

    return tag


def _mentions(text: str, annotations: list[Annotation], notes: Counter[str]) -> Iterator[Mention]:
    """Each is found by its words, since offsets drift where the service respells the text."""
    for number, each in enumerate(sorted(annotations), start=1):
        if span := nearest_span(text, each.start, each.text):
            concepts = tuple(filter(None, separate_ids(each.identifier)))
            yield Mention(f"T{number}", each.type, *span, each.text, concepts)
        else:
            notes["tagged mentions left out because the corpus's text lacks their words"] += 1
