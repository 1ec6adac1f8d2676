"""The formats of predictions, named here for those who must start quickly."""

from typing import Literal

OutputFormat = Literal["tsv", "pubtator", "bioc", "bioc-json"]
# The endings of their files. The first is the one that we choose.
SUFFIXES: dict[str, tuple[str, ...]] = {
    "tsv": (".tsv",),
    "pubtator": (".pubtator", ".txt"),
    "bioc": (".xml",),
    "bioc-json": (".json",),
}
