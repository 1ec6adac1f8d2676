import json
import shutil

import pytest
from exporting import assert_predicts_as, exported
from knowledge_files import (
    RELEASE,
)
from project import Project, small_study
from providers import with_providers

from biorebench.study.config import load_config


def run_with_providers(folder, model, augmentations):
    project = small_study(folder, model, augmentations=augmentations, keep_weights=True)
    with with_providers(project):
        project.run()
    return project


def test_knowledge_goes_from_downloads_to_marked_tables_and_exports(
    tmp_path, tiny_bert, monkeypatch
):
    names = ["descriptions+literature+molbert+chemberta", "fingerprints+rotate-full-graph-shuffled"]
    project = run_with_providers(tmp_path, tiny_bert, names)
    for table in ("scores", "runs", "relations"):
        marks = [(row["leakage"], row["note"]) for row in project.table(table)]
        assert marks == [(each, "ctd-chemicals: a stand-in") for each in ("not checked", "LEAKS")]
    coverage = {
        (row["type"], row["source"], row["use"]): row["percent"]
        for row in project.table("coverage")
    }
    assert (len(coverage), set(coverage.values())) == (11, {"100.00"})
    assert ("Chemical", "pubchem", "molbert") in coverage
    (leak,) = project.table("leakage")
    assert (leak["edges_removed"], float(leak["held_before"]) > 0, leak["held_after"]) == (
        "185",
        True,
        "0.00",
    )
    (graph,) = project.table("graphs")
    assert (graph["triples"], graph["chemicals"], graph["diseases"]) == ("600", "120", "40")
    sources = {row["source"]: row for row in project.table("sources")}
    assert (len(sources), sources["ctd-diseases"]["release"]) == (6, RELEASE)
    record = json.loads((tmp_path / project.table("runs")[0]["folder"] / "run.json").read_text())
    assert sources["pubchem"]["sha256"] in {stamp["sha256"] for stamp in record["knowledge"]}

    monkeypatch.chdir(tmp_path)
    for run in project.table("runs"):
        assert_predicts_as(run, exported(run, tmp_path / run["augmentation"]), "test.txt")
    assert "overstate" in (tmp_path / names[1] / "README.md").read_text()

    # With the servers gone, all that was prepared is made again from the downloads and replies.
    stored = project.stored_runs()
    shutil.rmtree(tmp_path / "results/prepared")
    project.config["knowledge"]["ctd-chemicals"]["note"] = ""
    project.run("--forcerun", "train")
    assert (project.stored_runs(), project.table("scores")[0]["note"]) == (stored, "")


@pytest.mark.slow
def test_own_knowledge_needs_only_config_and_what_does_not_apply_is_a_dash(tmp_path, tiny_bert):
    project = small_study(tmp_path, tiny_bert, augmentations=["mine", "fingerprints"])
    project.config["corpora"]["own"] |= {
        "pairs": [["Chemical", "Disease"]],
        "kinds": {"Chemical": "gene"},
    }
    project.config["knowledge"] = {"mine": {"format": "vectors", "files": "mine.txt"}}
    (tmp_path / "mine.txt").write_text("DB01 1 2\nDB02 2 1\n")
    assert "ids look like DB01, DB02, and the corpus's like DEMO:" in project.run(succeeds=False)
    (tmp_path / "mine.txt").write_text("demo:gout 1 2\n")
    project.run()
    cells = [(row["status"], row["f1"] == "-", row["leakage"]) for row in project.table("scores")]
    assert cells == [("finished", False, "not checked"), ("does not apply", True, "")]
    assert [int(row["covered"]) > 0 for row in project.table("coverage")] == [
        True,
        True,
        False,
        True,
    ]


@pytest.mark.slow
def test_every_built_in_augmentation_and_its_control_changes_the_scores(tmp_path, tiny_bert):
    names = list(load_config({}).augmentations)
    controls = [
        f"{name}-shuffled"
        for name in ("descriptions", "mure", "literature", "fingerprints", "molbert")
    ]
    project = run_with_providers(tmp_path, tiny_bert, [*names, *controls])
    assert {row["status"] for row in project.table("scores")} == {"finished"}
    assert len(set(project.candidate_scores())) == len(names) + len(controls) == 17


@pytest.mark.slow
def test_the_stand_ins_serve_every_real_corpus_with_no_network(tmp_path, real_data):
    corpora = ["bc5cdr", "chemprot", "ddi", "cpi-draft", "chemdisgene"]
    study = {"corpora": corpora, "augmentations": ["descriptions", "fingerprints"]}
    project = Project(tmp_path, {"study": "mine", "studies": {"mine": study}})
    project.run("knowledge", configs=["config/stand-ins.yaml"])
    rows = [row for row in project.table("coverage") if row["source"] != "links"]
    assert {row["corpus"] for row in rows} == set(corpora)
    assert all("stand-in" in row["note"] and int(row["covered"]) > 0 for row in rows)
    # The share of linked mentions that the files' notes give.
    bc5cdr = {row["source"]: int(row["covered"]) for row in rows if row["corpus"] == "bc5cdr"}
    assert (round(bc5cdr["ctd-chemicals"] / 158.36), round(bc5cdr["open-smiles"] / 158.36)) == (
        86,
        73,
    )
