"""Holding an exported model to the run that it came from."""

from pathlib import Path

import pytest

from biorebench.cli.main import main
from biorebench.corpus.folder import read_relations
from biorebench.prediction.model import Model
from biorebench.storage.files import read_tsv


def scores_of(found):
    return {(each.document, each.head, each.tail, each.relation): each.score for each in found}


def exported(run, folder):
    """`run` is a row of runs.tsv, in whose project we work."""
    cell = "/".join(run[key] for key in ("model", "method", "augmentation"))
    main(
        [
            "export",
            "--corpus",
            run["corpus"],
            "--cell",
            cell,
            "--seed",
            run["seed"],
            "-o",
            str(folder),
        ]
    )
    return folder


def assert_predicts_as(run, model, *test_files):
    """Its relations, and the highest score of every pair, since a tiny model may predict none."""
    folder, model = Path(run["folder"]), Model(model)
    assert set(scores_of(model.predict(test_files))) == set(
        read_relations(folder / "predictions.tsv")
    )
    assert model.tally.unused == []
    task, expected = model.manifest.task, {}
    for document, head, tail, _, _, *scores in read_tsv(folder / "test-candidates.tsv"):
        for label, score in zip(task.labels, map(float, scores), strict=True):
            key = (document, *(sorted([head, tail]) if task.symmetric else [head, tail]), label)
            expected[key] = max(score, expected.get(key, 0))
    model.threshold = 0
    found = {
        (document, *(sorted(ends) if task.symmetric else ends), label): score
        for (document, *ends, label), score in scores_of(model.predict(test_files)).items()
    }
    assert found == pytest.approx(expected, abs=1e-5)
    assert len(set(found.values())) > 10
