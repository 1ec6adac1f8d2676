"""One spelling for each type, label and id, however the files write them."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from biorebench.corpus.entry import CorpusEntry
from biorebench.corpus.model import Document, Mention, Relation, Split, id_key
from biorebench.errors import UserError


def name_key(name: str) -> str:
    """Equal for the letter cases and Unicode forms of a type or label."""
    return unicodedata.normalize("NFKC", name).casefold()


class Spellings:
    """The first spelling met stands for all that have its key."""

    def __init__(self, first: Iterable[str] = (), key: Callable[[str], str] = name_key) -> None:
        self._key = key
        self._by_key: dict[str, str] = {}
        for spelling in first:
            self(spelling)

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_key.values())

    def __call__(self, spelling: str) -> str:
        return self._by_key.setdefault(self._key(spelling), spelling)


def _respelled(mention: Mention, kind: str, ids: Spellings) -> Mention:
    concepts = mention.concepts and tuple(dict.fromkeys(map(ids, mention.concepts)))
    if (kind, concepts) == (mention.type, mention.concepts):
        return mention
    return Mention(mention.id, kind, mention.start, mention.end, mention.text, concepts)


def respelled(document: Document, type_of: Callable[[str], str], ids: Spellings) -> Document:
    mentions = (_respelled(each, type_of(each.type), ids) for each in document.mentions)
    return replace(document, mentions=tuple(mentions))


def respell(splits: dict[str, Split], entry: CorpusEntry) -> dict[str, Split]:
    """The config's spelling wins, then that of the training split, which comes first."""
    renamed = {name_key(old): new for old, new in entry.types.items()}
    types = Spellings([*(kind for pair in entry.pairs for kind in pair), *entry.types.values()])
    merged = {name_key(old): new for old, new in entry.labels.items()}
    labels = Spellings([*entry.relations, *entry.labels.values()])

    @cache
    def type_of(given: str) -> str:
        return types(renamed.get(name_key(given), given))

    result = {}
    for name, split in splits.items():
        ids = {document.id: Spellings(key=id_key) for document in split.documents}
        documents = [respelled(each, type_of, ids[each.id]) for each in split.documents]
        gold = [
            Relation(
                document,
                ids[document](head),
                ids[document](tail),
                labels(merged.get(name_key(label), label)),
            )
            for document, head, tail, label in split.gold
        ]
        result[name] = Split(documents, gold)
    return result


def concepts_as_mention_ids(split: Split, source: str) -> Split:
    """For mention-level relations in a format whose relations cite the id column."""
    counts = Counter(
        (document.id, concept)
        for document in split.documents
        for mention in document.mentions
        for concept in mention.concepts
    )
    for relation in split.gold:
        for argument in (relation.head, relation.tail):
            if counts[relation.document, argument] > 1:
                raise UserError(
                    f"{source}, document {relation.document}: a relation names {argument}, which "
                    "several mentions have. Set `level: document`, or give each mention its own id."
                )

    def renamed(document: Document) -> Document:
        mentions = tuple(
            replace(mention, id=mention.concepts[0])
            if len(mention.concepts) == 1 and counts[document.id, mention.concepts[0]] == 1
            else replace(mention, id=f"{mention.start}-{mention.end}:{mention.id}")
            for mention in document.mentions
        )
        return replace(document, mentions=mentions)

    return Split([renamed(document) for document in split.documents], split.gold)
