"""Sentence boundaries, for corpora that give none."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import sentencex

from biorebench.corpus.model import Document, Mention, Span


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def split_sentences(
    text: str, passages: Iterable[Span], mentions: Sequence[Mention]
) -> tuple[Span, ...]:
    """Passages, such as the title, are split apart first. No boundary cuts a mention."""
    starts = {
        start + sentence["start_index"]
        for start, end in passages
        for sentence in sentencex.get_sentence_boundaries("en", text[start:end])
    }
    cuts, reach = {0, len(text)}, 0
    # A start sorts before the mentions that begin there, and `reach` is where those before it end.
    for start, end in sorted(
        [*((each, 0) for each in starts), *((m.start, m.end) for m in mentions)]
    ):
        if end == 0 and start >= reach:
            cuts.add(start)
        reach = max(reach, end)
    spans = (trimmed(text, *span) for span in pairwise(sorted(cuts)))
    return tuple((start, end) for start, end in spans if start < end)


def document_of(
    name: str, text: str, passages: Sequence[Span], mentions: tuple[Mention, ...]
) -> Document:
    sentences = split_sentences(text, passages, mentions)
    return Document(name, text, sentences, mentions, passages=tuple(passages))
