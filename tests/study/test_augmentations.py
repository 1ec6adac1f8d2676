import re

import pytest
from builders import DEMO

from biorebench.errors import UserError
from biorebench.study.config import load_config
from biorebench.study.plan import Plan


@pytest.fixture(autouse=True)
def _nothing_on_disk(monkeypatch):
    monkeypatch.delenv("BIOREBENCH_DATA", raising=False)


def plan(augmentations, corpora=("bc5cdr",), settings=None, overrides=(), **sections):
    study = {
        "corpora": corpora,
        "augmentations": augmentations,
        "seeds": 1,
        "settings": settings or {},
        "overrides": overrides,
    }
    return Plan(load_config({"study": "mine", "studies": {"mine": study}, **sections}))


def own(**keys):
    return {"own": {"format": "pubtator", "files": {"train": str(DEMO / "train.txt")}, **keys}}


@pytest.mark.parametrize(
    ("augmentation", "more", "message"),
    [
        ("descriptions+muer", {}, "unknown augmentation 'muer'. Did you mean 'mure'?"),
        ("none-shuffled", {}, "nothing to combine, shuffle or encode"),
        ("demo-edges", {}, "Name it in the setting `graph`"),
        (
            "mure",
            {"settings": {"graph": "compete"}},
            "unknown graph 'compete'. Did you mean 'complete'?",
        ),
        ("fingerprints", {"settings": {"fingerprint": "ecfp"}}, "fingerprint cannot be 'ecfp'"),
        ("literature", {"settings": {"vector_size": 300}}, "has [500, 1000, 1500, 2000]"),
        ("drugbank", {}, "knowledge/drugbank/structure links.csv is not below `local_data`"),
        (
            "v",
            {"knowledge": {"v": {"format": "vectors", "files": "absent"}}},
            "knowledge.v.files: absent does not",
        ),
        ("v", {"knowledge": {"v": {"format": "vector", "files": "a"}}}, "Did you mean 'vectors'?"),
        ("v", {"knowledge": {"v": {"format": "vectors"}}}, "knowledge.v: name its `files`"),
    ],
)
def test_a_mistake_is_named_before_any_job_starts(augmentation, more, message):
    with pytest.raises(UserError, match=re.escape(message)):
        plan([augmentation], **more)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"corpora": {"ddi": {"linking": "name"}}},
            "corpora.ddi: unknown linking route 'name'. Did you mean 'names'?",
        ),
        ({"corpora": {"ddi": {"linking": {"genes": "names"}}}}, "Did you mean 'gene'?"),
        ({"augmentations": {"a": {"knowledge": ["pubchem", "ctd-diseases"]}}}, "must all give"),
        (
            {"augmentations": {"a": {"knowledge": "ctd-diseases", "encoder": "molbert"}}},
            "must give SMILES",
        ),
        (
            {"augmentations": {"descriptions": {"hold_out": False}}},
            "`hold_out` goes with an `embedding`",
        ),
        ({"graphs": {"g": {"knowledge": "pubchem"}}}, "unknown source of edges 'pubchem'"),
        ({"studies": {"demo": {"models": "molbert"}}}, "reads molecules, not text"),
    ],
)
def test_a_wrong_entry_is_named(given, message):
    with pytest.raises(UserError, match=re.escape(message)):
        load_config(given)


def test_a_grid_counts_only_for_the_augmentations_that_use_it():
    grid = {
        "branch_learning_rate": [1e-3, 1e-4],
        "vector_size": [500, 1000, 2000],
        "fingerprint": ["rdk", "all"],
    }
    names = ["none", "descriptions", "mure", "literature", "fingerprints", "chemberta"]
    jobs = plan(names, settings=grid).jobs("mine")
    assert [sum(job.point.cell.augmentation == name for job in jobs) for name in names] == [
        1,
        1,
        2,
        6,
        4,
        1,
    ]
    assert (
        len({job.folder for job in jobs}),
        len({job.point.changes["instances"] for job in jobs}),
    ) == (15, 2)


def test_an_override_reaches_the_control_and_combinations():
    overrides = [{"augmentation": "mure", "settings": {"epochs": 2}}]
    jobs = plan(["none", "mure", "mure-shuffled", "descriptions+mure"], overrides=overrides).jobs(
        "mine"
    )
    assert [job.point.changes["settings"]["epochs"] for job in jobs] == [12, 2, 2, 2]


def test_each_corpus_has_the_graph_of_its_types():
    given = {"study": "mine", "corpora": own(pairs=[["Disease", "Drug"]])}
    names = ["bc5cdr", "chemprot", "cpi", "chemdisgene", "ddi", "own"]
    given["studies"] = {"mine": {"corpora": names, "augmentations": "mure", "seeds": 1}}
    graphs = [
        job.point.changes["settings"]["graph"] for job in Plan(load_config(given)).jobs("mine")
    ]
    assert graphs == [
        "chemical-disease",
        *["chemical-gene"] * 2,
        *["complete"] * 2,
        "chemical-disease",
    ]


def test_only_the_sources_of_a_corpuss_kinds_are_used():
    def sources(augmentation, corpus, **more):
        (job,) = plan([augmentation], [corpus], **more).jobs("mine")
        return job.point.knowledge[0].matched.sources

    assert sources("descriptions", "ddi") == ["ctd-chemicals"]
    assert sources("tail-description", "chemprot") == ["pubtator", "gene-summaries"]
    assert sources("mure", "bc5cdr") == ["ctd-curated-chemical-disease"]
    assert sources("mure", "bc5cdr", settings={"inferred": True}) == ["ctd-chemical-disease"]


def test_molecules_do_not_apply_to_genes_and_diseases_and_every_cell_says_what_can_leak():
    found = plan(
        ["none", "molbert", "mure", "descriptions+mure", "descriptions+rotate-full-graph"],
        ["chemdisgene"],
    )
    assert "molbert" not in {job.point.cell.augmentation for job in found.jobs("mine")}
    assert [mark["leakage"] for mark in found.record("mine")["cells"]] == [
        "",
        "",
        "held out",
        "not checked",
        "LEAKS",
    ]


def test_a_note_or_a_new_route_moves_only_what_depends_on_it():
    def folders(**sections):
        study = {"corpora": "bc5cdr", "augmentations": ["none", "mure"], "seeds": 1}
        found = Plan(load_config({"study": "mine", "studies": {"mine": study}, **sections}))
        return [job.folder for job in found.jobs("mine")]

    original = folders()
    assert folders(knowledge={"ctd-curated-chemical-disease": {"note": "ours"}}) == original
    relinked = folders(corpora={"bc5cdr": {"linking": "names"}})
    assert (relinked[0] == original[0], relinked[1] == original[1]) == (True, False)
