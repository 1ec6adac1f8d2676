"""The methods `replacement` and `addition` (Liu et al.): one instance shows a whole pair."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import product

from biorebench.corpus.model import Document, Mention, Span, Task
from biorebench.instances.candidates import Candidate, whole_pairs_of
from biorebench.instances.rewriting import Edit, Rewriter
from biorebench.instances.settings import InstanceSettings
from biorebench.instances.shown import Shown, kept_around
from biorebench.instances.vocabulary import Vocabulary

_BRACKETS = (("[[", "]]"), ("<<", ">>"))
_OTHER = "entity"
# An edit, its rank among those that start at its offset, and the side and id of its mention.
_Planned = tuple[Edit, tuple[int, ...], tuple[int, str] | None]


class _Pretreated(ABC):
    def __init__(
        self, document: Document, task: Task, vocabulary: Vocabulary, settings: InstanceSettings
    ) -> None:
        self._document, self._task = document, task
        self._vocabulary, self._settings = vocabulary, settings
        self._rewriter = Rewriter(document, vocabulary)

    @abstractmethod
    def _edits(self, candidate: Candidate, within: Span) -> Iterator[_Planned]: ...

    def __iter__(self) -> Iterator[Shown]:
        return map(self.instance, whole_pairs_of(self._document, self._task))

    def instance(self, candidate: Candidate) -> Shown:
        opening, closing = self._vocabulary.opening, self._vocabulary.closing
        first, last = candidate.first_sentence, candidate.last_sentence
        sentences = self._document.sentences
        if self._settings.whole_document:
            first, last = 0, len(sentences) - 1
        planned = sorted(
            self._edits(candidate, (sentences[first][0], sentences[last][1])),
            key=lambda each: (each[0].start, each[1]),
        )
        tokens, spans = self._rewriter.rewrite(first, last, (edit for edit, *_ in planned))
        # For each side and mention, the tokens that we have put in.
        marks: tuple[dict[str, list[int]], ...] = ({}, {})
        for (*_, owner), span in zip(planned, spans, strict=True):
            if owner:
                marks[owner[0]].setdefault(owner[1], []).extend(range(*span))

        room = self._settings.max_length - len(opening) - len(closing)
        # The paper cuts the end off, which will do while it leaves a mention of each argument.
        head, tail = min(
            product(marks[0].values(), marks[1].values()),
            key=lambda pair: (max(map(max, pair)) >= room, abs(pair[0][0] - pair[1][0])),
        )
        places, shown = [head[0], tail[0]], tokens[:room]
        if max(head + tail) >= room:
            kept = kept_around(len(tokens), head + tail, room)
            places, shown = kept.searchsorted(places).tolist(), [tokens[each] for each in kept]
        return Shown(
            [*opening, *shown, *closing],
            [candidate],
            [(len(opening) + places[0], len(opening) + places[1])],
            last - first + 1,
            is_cut=len(tokens) > room,
        )


def _sides(candidate: Candidate) -> Iterator[tuple[int, Mention]]:
    return ((side, each) for side, its in enumerate(candidate.mentions) for each in its)


def uniform_words(candidate: Candidate, task: Task) -> list[str]:
    """The task's two words, or else the types. Equal ones are numbered, to keep them apart."""
    words = (task.relation_words or "").split("-")
    if len(words) != len(candidate.mentions) or not all(map(str.strip, words)):
        words = [candidate.head.type.lower(), candidate.tail.type.lower()]
    return [f"{words[0]}1", f"{words[1]}2"] if words[0] == words[1] else words


class ReplacedDocument(_Pretreated):
    def _edits(self, candidate: Candidate, within: Span) -> Iterator[_Planned]:
        words, own = uniform_words(candidate, self._task), list(_sides(candidate))
        for side, mention in own:
            edit = Edit(mention.start, mention.end, words[side])
            yield edit, (side, mention.end), (side, mention.id)
        if self._settings.mask_others:
            for start, end in {(each.start, each.end) for each in self._document.mentions}:
                is_apart = all(end <= each.start or each.end <= start for _, each in own)
                if is_apart and within[0] <= start < within[1]:
                    yield Edit(start, end, _OTHER), (end,), None


class BracketedDocument(_Pretreated):
    def _edits(self, candidate: Candidate, within: Span) -> Iterator[_Planned]:
        # At one offset: close before opening, and keep the longer mention outside the shorter.
        for side, mention in _sides(candidate):
            (opening, closing), owner = _BRACKETS[side], (side, mention.id)
            yield Edit(mention.start, mention.start, opening), (1, -mention.end, side), owner
            yield Edit(mention.end, mention.end, closing), (0, -mention.start, -side), owner
