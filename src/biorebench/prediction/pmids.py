"""Lists of PubMed ids, as people type and save them, and their abstracts from PubTator3."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from biorebench.corpus.files import SourceFile
from biorebench.corpus.readers.bioc import bioc_part
from biorebench.corpus.readers.reading import Part
from biorebench.prediction.tally import Tally, Unused
from biorebench.sources import pubtator
from biorebench.sources.source import Source

_SERVICE = "PubTator3"
_LABEL = re.compile(r"(?i)\bpmids?\b *:?|https?://pubmed\.ncbi\.nlm\.nih\.gov/")
_BETWEEN = re.compile(r"""[\s,;"']+""")
_LINES_ABOVE = 3


def pmids_in(line: str) -> list[str] | None:
    """None if it holds anything else. A data frame's column of numbers may end in `.0`."""
    words = [
        word.rstrip("/").removesuffix(".0")
        for word in _BETWEEN.split(_LABEL.sub(" ", line))
        if word
    ]
    return words if all(map(pubtator.PMID.fullmatch, words)) else None


def is_list(file: SourceFile) -> bool:
    lines = file.head().decode("utf-8-sig", "replace").splitlines()
    return any(islice(map(pmids_in, filter(str.strip, lines)), _LINES_ABOVE + 1))


def listed(file: SourceFile, tally: Tally) -> Iterator[str]:
    has_begun = False
    for place, line in file.unchecked_lines():
        pmids = pmids_in(line)
        if pmids is not None:
            has_begun = has_begun or bool(pmids)
            yield from pmids
        elif not has_begun or line.startswith("#"):
            tally.notes["header and comment rows skipped"] += 1
        else:
            tally.unused.append(Unused("", f"{place}: {line[:40]!r} is no PubMed id."))


def abstracts(pmids: Iterable[str], url: str, tally: Tally) -> Iterator[Part]:
    source = Source(_SERVICE, "pubtator3", url=url, keeps_replies=False)
    for pmid, node in pubtator.abstracts_of(source, pmids):
        if node is None:
            tally.unused.append(Unused(pmid, f"{_SERVICE} has no abstract {pmid}."))
        else:
            yield bioc_part(_SERVICE, {**node, "id": pmid})
