"""The formats by their names in the config."""

from collections.abc import Callable
from dataclasses import dataclass

from biorebench.corpus.files import SourceFile
from biorebench.corpus.model import Level, Split
from biorebench.corpus.readers.bigbio import bigbio_parts
from biorebench.corpus.readers.bioc import bioc_json_parts, bioc_parts
from biorebench.corpus.readers.biocreative_tsv import biocreative_parts, read_biocreative_tsv
from biorebench.corpus.readers.brat import brat_parts
from biorebench.corpus.readers.pubtator import pubtator_parts, read_pubtator
from biorebench.corpus.readers.reading import Parts, Reading, gathered
from biorebench.corpus.readers.sentence_xml import CPI, DDI


@dataclass(frozen=True)
class Format:
    parts: Parts
    levels: tuple[Level, ...]  # the first is the default
    separators: str = "|"  # of a composite mention's ids, by default
    names_mentions: bool = True  # or else its relations cite the id column at either level
    # Where a document's lines may stand anywhere, and need no sorting if all are held in memory.
    read_whole: Callable[[list[SourceFile], Reading], Split] | None = None

    def read(self, files: list[SourceFile], reading: Reading) -> Split:
        if self.read_whole:
            return self.read_whole(files, reading)
        return gathered(self.parts, files, reading)


FORMATS = {
    "pubtator": Format(
        pubtator_parts, ("document", "mention"), names_mentions=False, read_whole=read_pubtator
    ),
    "bioc": Format(bioc_parts, ("document", "mention"), "|,;"),
    "bioc-json": Format(bioc_json_parts, ("document", "mention"), "|,;"),
    "brat": Format(brat_parts, ("mention", "document"), ""),
    "bigbio": Format(bigbio_parts, ("mention", "document"), ""),
    "biocreative-tsv": Format(biocreative_parts, ("mention",), read_whole=read_biocreative_tsv),
    "ddi-xml": Format(DDI.parts, ("mention",)),
    "cpi-xml": Format(CPI.parts, ("mention",)),
}
