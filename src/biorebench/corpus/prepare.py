"""The job that parses a corpus and stores it."""

from pathlib import Path

from biorebench.corpus.entry import CorpusEntry
from biorebench.corpus.files import on_disk
from biorebench.corpus.folder import CorpusFolder, write_relations, write_task
from biorebench.corpus.load import Tag, load_corpus
from biorebench.corpus.model import SPLITS
from biorebench.corpus.parquet import write_documents
from biorebench.corpus.summary import summarize
from biorebench.errors import UserError
from biorebench.storage.digests import content_digest
from biorebench.storage.files import write_json
from biorebench.storage.logs import log


def prepare_corpus(
    name: str,
    entry: CorpusEntry,
    paths: dict[str, list[Path]],
    folder: CorpusFolder,
    tag: Tag | None = None,
) -> None:
    corpus = load_corpus(entry, paths, tag)
    if not corpus.splits["train"].gold:
        raise UserError(f"{paths['train'][0]}: no relation to train on. Add the relation lines.")
    for split in SPLITS:
        if split not in corpus.splits:
            raise UserError(
                f"{name} has no {split} split. Give it files or raise `hold_out.{split}`."
            )
        write_documents(folder.documents(split), corpus.splits[split].documents)
        write_relations(folder.gold(split), corpus.splits[split].gold)
    write_task(folder.task, corpus.task)
    summary = summarize(corpus, entry)
    holders = {on_disk(path) or path for split_paths in paths.values() for path in split_paths}
    sources = {str(holder): content_digest(holder) for holder in sorted(holders)}
    write_json(folder.summary, {**summary, "id_separator": corpus.id_separator, "sha256": sources})

    log.info("%s: %d documents, %d relations", name, summary["documents"], summary["relations"])
    log.info("Licence: %s\nCite: %s", entry.licence, entry.citation)
    for note, count in corpus.notes.items():
        log.info("Note: %d %s", count, note)
