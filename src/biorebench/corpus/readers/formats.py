"""The formats by their names in the config."""

from collections.abc import Callable
from dataclasses import dataclass

from biorebench.corpus.files import SourceFile
from biorebench.corpus.model import Level, Split
from biorebench.corpus.readers.bigbio import read_bigbio
from biorebench.corpus.readers.bioc import read_bioc, read_bioc_json
from biorebench.corpus.readers.biocreative_tsv import read_biocreative_tsv
from biorebench.corpus.readers.brat import read_brat
from biorebench.corpus.readers.pubtator import read_pubtator
from biorebench.corpus.readers.reading import Reading
from biorebench.corpus.readers.sentence_xml import CPI, DDI


@dataclass(frozen=True)
class Format:
    read: Callable[[list[SourceFile], Reading], Split]
    levels: tuple[Level, ...]  # the first is the default
    separators: str = "|"  # of a composite mention's ids, by default
    names_mentions: bool = True  # or else its relations cite the id column at either level


FORMATS = {
    "pubtator": Format(read_pubtator, ("document", "mention"), names_mentions=False),
    "bioc": Format(read_bioc, ("document", "mention"), "|,;"),
    "bioc-json": Format(read_bioc_json, ("document", "mention"), "|,;"),
    "brat": Format(read_brat, ("mention", "document"), ""),
    "bigbio": Format(read_bigbio, ("mention", "document"), ""),
    "biocreative-tsv": Format(read_biocreative_tsv, ("mention",)),
    "ddi-xml": Format(DDI.read, ("mention",)),
    "cpi-xml": Format(CPI.read, ("mention",)),
}
