"""`biorebench export`: a study's best model, as one folder."""

import shutil
import tempfile
from pathlib import Path

from biorebench.cli.cells import named_cell
from biorebench.cli.studies import named_record
from biorebench.errors import UserError
from biorebench.prediction.folder import ModelFolder
from biorebench.report.card import model_card, origin_of
from biorebench.report.findings import Finding, Findings
from biorebench.report.results import Result
from biorebench.storage.files import read_json, write_bytes
from biorebench.storage.logs import log
from biorebench.study.stored import stored_run, with_weights


def export(
    study: str | None,
    output: Path,
    corpus: str | None,
    cell: str | None,
    seed: int | None,
    force: bool,
    configfile: list[Path],
) -> None:
    _require_free(ModelFolder(output), force)
    findings = Findings(named_record(study, configfile), only=corpus)
    finding = _chosen_cell(findings, corpus or _only_corpus(findings), cell)
    result = _chosen_seed(finding, seed)
    log.info(
        "Exporting %s on %s, seed %d.", findings.name(finding), finding.cell.corpus, result.seed
    )
    stored = stored_run(result.folder, result.trial, result.seed)
    run = with_weights(stored)
    # Only now, since importing torch takes seconds that a mistyped command need not wait.
    from biorebench.prediction.export import Export, write_model

    origin = origin_of(findings, finding, result, run, is_best=cell is None and seed is None)
    entry = findings.config["corpora"][finding.cell.corpus]
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=output.parent) as scratch:
        draft = ModelFolder(Path(scratch, "model"))
        manifest = write_model(
            Export(stored.request, run, entry, findings.record["steps"], origin), draft
        )
        write_bytes(draft.card, model_card(manifest).encode())
        # The library makes its files readable by their owner alone.
        for file in draft.path.rglob("*.safetensors"):
            shutil.copymode(draft.card, file)
        if output.exists():
            output.rename(Path(scratch, "earlier"))
        draft.path.rename(output)
    print(
        f"Wrote {output}, with a test F1 of {origin['test']['f1']:.1f}. "
        f"Use it with: biorebench predict {output} FILE"
    )


def _require_free(folder: ModelFolder, force: bool) -> None:
    if Path.cwd().is_relative_to(folder.path.resolve()):
        raise UserError(f"{folder.path} holds the working folder. Name a new folder with -o.")
    if folder.manifest.exists() and not force:
        raise UserError(
            f"{folder.path} holds a model already. Name another with -o, or add --force."
        )
    if folder.manifest.exists():
        own = {*read_json(folder.manifest)["sizes"], folder.manifest.name, folder.card.name}
        if others := sorted(folder.sizes().keys() - own):
            raise UserError(
                f"{folder.path} also holds {others[0]}, which would be lost. Move it out."
            )
    is_empty = folder.path.is_dir() and not any(folder.path.iterdir())
    if folder.path.exists() and not is_empty and not folder.manifest.exists():
        raise UserError(
            f"{folder.path} exists, and is no exported model. Name a new folder with -o."
        )


def _only_corpus(findings: Findings) -> str:
    corpora: list[str] = findings.study["corpora"]
    if len(corpora) > 1:
        raise UserError(f"A model is of one corpus. Add --corpus with one of {', '.join(corpora)}.")
    return corpora[0]


def _chosen_cell(findings: Findings, corpus: str, name: str | None) -> Finding:
    if name:
        return named_cell(findings, corpus, name)
    if not (rivals := findings.rivals(corpus)):
        raise UserError(
            f"No cell of {corpus} has finished, but for any that leak or are controls. Let the "
            "study run on, or name one with --cell."
        )
    if any(each.pending for each in findings.cells.values()):
        log.warning("The study has not finished, so this is the best so far.")
    return rivals[0]


def _chosen_seed(finding: Finding, seed: int | None) -> Result:
    """By validation. A run that trained on that split goes by the one before it."""
    runs = {each.seed: each for each in finding.finished}
    f1 = {each.seed: each.record["validation_f1"] for each in finding.validated}
    if seed is None:
        seed = max(runs, key=lambda each: f1.get(each) or 0)
    if seed not in runs:
        raise UserError(
            f"The cell has no finished run with the seed {seed}. It has {sorted(runs)}."
        )
    return runs[seed]
