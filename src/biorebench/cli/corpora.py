"""From a command's CORPUS argument to a loaded corpus."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from biorebench.corpus.entry import CorpusEntry, HoldOut
from biorebench.corpus.files import SourceFile, on_disk
from biorebench.corpus.load import load_corpus
from biorebench.corpus.model import Corpus, Relation
from biorebench.corpus.survey import Survey, survey
from biorebench.errors import UserError, suggestion
from biorebench.scoring.prediction_files import read_predictions
from biorebench.storage.logs import log
from biorebench.study.config import load_config
from biorebench.study.materials import Materials

WHOLE_FILE = "all"


class Located(NamedTuple):
    entry: CorpusEntry
    load: Callable[[], Corpus]
    survey: Survey | None = None  # for a path


def locate_corpus(
    name: str, configfiles: list[Path], tagged: bool, by_split: bool = False
) -> Located:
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
        return Located(known, partial(load_corpus, known, files.paths, tag))

    if on_disk(Path(name)) is None:
        raise UserError(
            f"'{name}' is neither a corpus nor a path. {suggestion(name, config.corpora)}"
        )
    found = survey(Path(name), by_split)
    entry = CorpusEntry(**found.entry, hold_out=HoldOut(test=0, validation=0))
    paths = {split: list(map(Path, its)) for split, its in found.entry["files"].items()}
    return Located(entry, partial(load_corpus, entry, paths), found)


def as_shown(corpus: Corpus, located: Located) -> Corpus:
    """A path that tells no splits is no training split."""
    if located.survey and list(corpus.splits) == ["train"]:
        return replace(corpus, splits={WHOLE_FILE: corpus.splits["train"]})
    return corpus


def open_corpus(
    name: str, configfiles: list[Path], tagged: bool = True
) -> tuple[CorpusEntry, Corpus]:
    located = locate_corpus(name, configfiles, tagged)
    for file in located.survey.left_out if located.survey else ():
        log.info("Note: %s is not %s, and was left out.", file, located.entry.format)
    return located.entry, as_shown(located.load(), located)


def chosen_split(name: str, corpus: Corpus, split: str | None) -> str:
    split = split or (WHOLE_FILE if list(corpus.splits) == [WHOLE_FILE] else "test")
    if split not in corpus.splits:
        raise UserError(f"{name} has no split '{split}'. {suggestion(split, corpus.splits)}")
    return split


def predictions_in(path: Path, corpus: Corpus, split: str) -> list[Relation]:
    return read_predictions(SourceFile(str(path), partial(path.open, "rb")), corpus, split)
