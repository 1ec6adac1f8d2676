"""The method `one-pass`: a passage is one instance, and asks about all its pairs.

The passage is the document or, at mention level, the sentence. Each mention becomes its type and
a letter, which it shares with the other mentions of its concept.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from heapq import nsmallest
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from biorebench.corpus.model import Document, Mention, Task
from biorebench.instances.arrays import Passages
from biorebench.instances.candidates import (
    Candidate,
    near_pairs,
    place_of,
    sentence_numbers,
    whole_pairs_of,
)
from biorebench.instances.facts import facts_of
from biorebench.instances.ragged import Indices, Runs
from biorebench.instances.rewriting import Edit, Rewriter
from biorebench.instances.settings import InstanceSettings
from biorebench.instances.shown import Shown
from biorebench.instances.vocabulary import Vocabulary

MOST_LINKS = 8  # of a pair's mention pairs, the closest ones speak for it
_OVERLAP = 1 / 4  # of a window


def windows_of(length: int, room: int) -> tuple[Indices, NDArray[np.bool_]]:
    """[window, slot]: the place that each slot shows, and whether no window shows it better."""
    if length <= room:
        return np.arange(length)[None], np.ones((1, length), bool)
    count = 1 + int(np.ceil((length - room) / (room * (1 - _OVERLAP))))
    starts = np.linspace(0, length - room, count).round().astype(np.int64)
    places = starts[:, None] + np.arange(room)
    # Each overlap is parted in its middle.
    bounds = np.concatenate([[0], (starts[:-1] + room + starts[1:]) // 2, [length]])
    return places, (bounds[:-1, None] <= places) & (places < bounds[1:, None])


class OnePassDocument:
    def __init__(
        self, document: Document, task: Task, vocabulary: Vocabulary, settings: InstanceSettings
    ) -> None:
        self._document, self._task, self._vocabulary = document, task, vocabulary
        self._rewriter, self._sentence = Rewriter(document, vocabulary), sentence_numbers(document)
        longest = min(settings.max_length, vocabulary.longest_input or settings.max_length)
        self._room = longest - len(vocabulary.opening) - len(vocabulary.closing)

    def __iter__(self) -> Iterator[Shown]:
        candidates = whole_pairs_of(self._document, self._task)
        types = self._task.argument_types
        types |= {mention.type for each in candidates for mention in (each.head, each.tail)}
        by_sentence = defaultdict(list)
        for mention in sorted(self._document.mentions, key=place_of):
            if mention.type in types:
                by_sentence[self._sentence[mention.id]].append(mention)
        for first, last, asked in self._passages(candidates):
            mentions = [each for number in range(first, last + 1) for each in by_sentence[number]]
            yield self._instance(first, last, asked, mentions)

    def _passages(self, candidates: list[Candidate]) -> list[tuple[int, int, list[Candidate]]]:
        """At mention level, pairs that reach across sentences join those sentences."""
        if candidates and self._task.level == "document":
            return [(0, len(self._document.sentences) - 1, candidates)]
        passages: list[tuple[int, int, list[Candidate]]] = []
        for candidate in sorted(candidates, key=lambda each: each.first_sentence):
            if not passages or passages[-1][1] < candidate.first_sentence:
                passages.append((candidate.first_sentence, candidate.last_sentence, []))
            first, last, asked = passages[-1]
            asked.append(candidate)
            passages[-1] = first, max(last, candidate.last_sentence), asked
        return passages

    def _edits(self, mentions: list[Mention]) -> Iterator[Edit]:
        numbers: dict[str, dict[object, int]] = defaultdict(dict)
        for mention in mentions:
            concepts = frozenset(mention.concepts) if self._task.level == "document" else None
            known = numbers[mention.type]
            number = known.setdefault(concepts or mention.text.casefold(), len(known))
            kind = re.sub(r"[\W_]+", " ", mention.type).lower().strip()
            letter = ascii_lowercase[number % len(ascii_lowercase)]
            yield Edit(mention.start, mention.end, f"{kind} {letter}")

    def _instance(
        self, first: int, last: int, candidates: list[Candidate], mentions: list[Mention]
    ) -> Shown:
        text, spans = self._rewriter.rewrite(first, last, self._edits(mentions))
        at = {
            mention.id: (start, self._sentence[mention.id], number)
            for number, (mention, (start, _)) in enumerate(zip(mentions, spans, strict=True))
        }
        links = [_closest(candidate, at) for candidate in candidates]
        names = [self._rewriter.words(mention.text) for mention in mentions]
        name_lengths = np.zeros(len(text), np.int64)
        name_lengths[[start for start, _ in spans]] = list(map(len, names))

        places, kept = windows_of(len(text), self._room)
        opening, closing = self._vocabulary.opening, self._vocabulary.closing
        frame = (0, 0), (len(opening), len(closing))
        kept = np.pad(kept, frame).ravel()
        spelled = np.array([token for name in names for token in name], np.int32)
        spelled = spelled[Runs(name_lengths).members(places.ravel())]
        passage = Passages(
            window_counts=np.array([len(places)]),
            name_counts=np.array([len(spelled)]),
            question_counts=np.array([len(candidates)]),
            window_lengths=np.full(len(places), len(kept) // len(places)),
            kept=kept,
            name_lengths=np.pad(name_lengths[places], frame).ravel().astype(np.int32),
            names=spelled,
            facts=facts_of(candidates, self._sentence, first, last),
            link_counts=np.array(list(map(len, links))),
            links=np.concatenate(links),
        )
        windows = np.array(text)[places].tolist()
        slots = np.flatnonzero(kept).tolist()
        return Shown(
            [token for window in windows for token in (*opening, *window, *closing)],
            candidates,
            [(slots[its[0][0]], slots[its[0][1]]) for its in links],
            last - first + 1,
            passage=passage,
        )


def _closest(candidate: Candidate, at: dict[str, tuple[int, int, int]]) -> list[list[int]]:
    """`at` gives each mention's token, sentence and number."""
    heads, tails = ([at[mention.id] for mention in side] for side in candidate.mentions)
    near = near_pairs([each[0] for each in heads], [each[0] for each in tails], MOST_LINKS)
    pairs = [(heads[head], tails[tail]) for head, tail in near]
    # A concept may interact with itself, and then be mentioned just once.
    pairs = [(head, tail) for head, tail in pairs if head != tail] or pairs
    links = ([h[0], t[0], abs(h[1] - t[1]), abs(h[2] - t[2])] for h, t in pairs)
    return nsmallest(MOST_LINKS, links, key=lambda link: (link[2], abs(link[0] - link[1])))
