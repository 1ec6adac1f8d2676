"""`biorebench predict`: an exported model's relations in new documents."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from biorebench.errors import UserError
from biorebench.prediction.folder import ModelFolder
from biorebench.prediction.inputs import Inputs
from biorebench.prediction.tally import Tally
from biorebench.prediction.writers import WRITERS, writer_for
from biorebench.sources import pubtator
from biorebench.storage.logs import log
from biorebench.study.config import load_config
from biorebench.study.predictions import pubtator_url
from biorebench.training.settings import Precision


def predict(
    model: Path,
    inputs: list[str],
    output: Path | None,
    format: str | None,
    threshold: float | None,
    precision: Precision | None,
    types: list[str],
    configfile: list[Path],
) -> None:
    writer = writer_for(output) if output and not format else WRITERS[format or "tsv"]
    manifest, tally = ModelFolder(model).read(), Tally()
    url = pubtator_url(load_config({}, configfile)) if configfile else pubtator.URL
    documents = Inputs(inputs, manifest, tally, dict(map(_renaming, types)), url)
    if output and output.is_dir():
        raise UserError(f"{output} is a folder. Give the output a file's name.")
    if output and documents.reads(output):
        raise UserError(f"{output} is among the input. Give the output another name or folder.")
    # Only now, since importing torch takes seconds that a mistyped command need not wait.
    from biorebench.prediction.model import Model

    predictions = Model(model, threshold, precision).of_inputs(documents, tally)
    pieces = writer.whole(writer.render(each, manifest) for each in predictions)
    _save(pieces, output) if output else _print(pieces)
    log.info("%s", "\n".join(tally.summary(manifest.task)))
    if output:
        unused = output.with_name(f"{output.name}.unused.tsv")
        tally.write_unused(unused) if tally.unused else unused.unlink(missing_ok=True)
        log.info("Wrote %s%s.", output, f" and {unused}" * bool(tally.unused))


def _renaming(given: str) -> tuple[str, str]:
    theirs, _, ours = map(str.strip, given.partition("="))
    if not (theirs and ours):
        raise UserError(f"--types takes THEIRS=OURS, such as Drug=Chemical, and not '{given}'.")
    return theirs, ours


def _save(pieces: Iterable[str], output: Path) -> None:
    """What was predicted before a failure stays, under a name that cannot pass for the whole."""
    draft, written = output.with_name(f"{output.name}.part"), 0
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("w", encoding="utf-8", newline="") as stream:
            for piece in pieces:
                written += bool(stream.write(piece))
        draft.replace(output)
    except BaseException:
        if written > 1:
            log.warning("The predictions so far are in %s.", draft)
        else:
            draft.unlink(missing_ok=True)
        raise


def _print(pieces: Iterable[str]) -> None:
    try:
        sys.stdout.buffer.writelines(map(str.encode, pieces))
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None
