"""From a command's CORPUS argument to a loaded corpus."""

from dataclasses import replace
from pathlib import Path

from biorebench.corpus.entry import CorpusEntry, FileEntry, HoldOut
from biorebench.corpus.files import SourceFile, files_at, on_disk
from biorebench.corpus.load import load_corpus
from biorebench.corpus.model import Corpus, Relation
from biorebench.corpus.readers.formats import tell_format
from biorebench.errors import UserError, suggestion
from biorebench.scoring.prediction_files import read_predictions
from biorebench.study.config import load_config
from biorebench.study.materials import Materials

WHOLE_FILE = "all"


def open_corpus(
    name: str, configfiles: list[Path], tagged: bool = True
) -> tuple[CorpusEntry, Corpus]:
    """Without `tagged`, the mentions are the files' own, and no service is asked."""
    config = load_config({}, configfiles)
    if name in config.corpora:
        known, materials = config.corpora[name], Materials(config)
        files = materials.locate("corpora", name, {**known.files, **known.extra_splits})
        for download in files.downloads:
            if not download.path.exists():
                from biorebench.sources.download import fetch

                fetch(download, download.path)
        tag = None
        if tagged and known.tagger:
            from biorebench.linking.tagging import tagging

            tag = tagging(known, materials.tagger_url(name))
        return known, load_corpus(known, files.paths, tag)

    if on_disk(Path(name)) is None:
        raise UserError(
            f"'{name}' is neither a corpus nor a path. {suggestion(name, config.corpora)}"
        )
    entry = CorpusEntry(
        format=tell_format(files_at(Path(name))),
        files={"train": [FileEntry(path=name)]},
        hold_out=HoldOut(test=0, validation=0),
    )
    corpus = load_corpus(entry, {"train": [Path(name)]})
    return entry, replace(corpus, splits={WHOLE_FILE: corpus.splits["train"]})


def chosen_split(name: str, corpus: Corpus, split: str | None) -> str:
    split = split or (WHOLE_FILE if list(corpus.splits) == [WHOLE_FILE] else "test")
    if split not in corpus.splits:
        raise UserError(f"{name} has no split '{split}'. {suggestion(split, corpus.splits)}")
    return split


def predictions_in(path: Path, corpus: Corpus, split: str) -> list[Relation]:
    return read_predictions(SourceFile(str(path), path.read_bytes), corpus, split)
