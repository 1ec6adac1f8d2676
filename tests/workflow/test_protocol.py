"""The paper's stages through Snakemake, with tiny models."""

import json
from collections import Counter

import pytest
from loopback import Reply, serving
from paper_models import write_bert, write_roberta_archive
from project import small_study
from providers import with_providers

from slurm import require_namespaces


def choices(project):
    files = [
        *project.folder.glob("results/jobs/*/choice-*"),
        project.folder / "results/mine/selection.json",
    ]
    newest = [json.loads(path.read_text()) for path in files]
    trials = [trial for each in newest[:-1] for trial in each]
    return {json.dumps([each["model"], each["settings"]]) for each in trials}, newest[-1]


@pytest.mark.slow
def test_a_staged_search_is_planned_halved_and_blind_to_the_test_split(tmp_path, tiny_bert):
    settings = {"epochs": 3, "batch_size": 64, "learning_rate": [1e-6, 3e-3, 1e-5]}
    project = small_study(
        tmp_path,
        tiny_bert,
        settings=settings,
        seeds=[1, 2],
        search={"halving": True},
        augmentations=["demo-descriptions"],
        augment="best",
        training_sizes={"documents": 20, "seeds": 1},
    )
    unmeasured = project.plan("--quick")
    assert (unmeasured["trainings"], unmeasured["undecided"], unmeasured["hours"]) == (7, 4, None)
    assert not (tmp_path / "results").exists()

    project.run("search")
    assert len(project.stored_runs()) == 1
    assert not list(tmp_path.glob("results/runs/*/resume"))
    planned = project.plan()
    assert (planned["trainings"], planned["stored"], planned["stages"]["search"]["hours"]) == (
        7,
        3,
        0,
    )
    assert min(planned[key] for key in ("hours", "tokens", "disk_mb")) > 0

    project.run("tables")
    runs = [
        (run["status"], run["epochs_trained"], bool(run["test_f1"]))
        for run in project.table("runs")
    ]
    assert Counter(runs) == {("eliminated", "1", False): 2, ("finished", "3", True): 5}
    assert [row["runs"] for row in project.table("scores")] == ["2", "2"]
    assert [row["documents"] for row in project.table("sizes")] == ["20"]

    stored, chosen, f1 = project.stored_runs(), choices(project), project.table("scores")[0]["f1"]
    test = tmp_path / "test.txt"
    test.write_text(test.read_text().replace("\tCID\t", "\tOTHER\t"))
    project.run("tables")
    assert (project.stored_runs(), choices(project)) == (stored, chosen)
    assert project.table("scores")[0]["f1"] == "0.00" != f1


@pytest.mark.slow
def test_a_shrunken_paper_runs_every_rule_after_fetch_with_no_network(tmp_path, tiny_bert):
    require_namespaces()
    project = small_study(tmp_path, tiny_bert)
    project.config["study"] = "paper"
    one = {"epochs": 1, "batch_size": 128, "context": 0, "prompt": False, "max_length": 64}
    one |= {"vector_size": 500, "fingerprint": ["rdk", "morgan"], "inferred": False}
    one |= {"branch_learning_rate": 1e-3, "molecule_learning_rate": 1e-3}
    project.config["studies"] = {
        "paper": {
            "corpora": ["own"],
            "seeds": [907, 908],
            "search": {"finalists": 1},
            "settings": {**one, "learning_rate": [1e-3, 3e-3]},
            "overrides": [{"augmentation": "descriptions", "settings": {"max_length": [64, 96]}}],
            "training_sizes": {"documents": [10, 20], "seeds": [907]},
        }
    }
    archive = write_roberta_archive(tmp_path / "roberta.tar.gz").read_bytes()
    with with_providers(project), serving([Reply(archive)]) as (url, _):
        for name in ("pubmedbert", "biolinkbert-large"):
            folder = write_bert(tmp_path / name, tiny_bert / "vocab.txt", name == "pubmedbert")
            project.config["models"][name] = {"weights": str(folder)}
        project.config["models"]["roberta-large-pm"] = {"archive": {"url": f"{url}/m.tar.gz"}}
        printed = project.run("fetch")
    assert not project.stored_runs()

    project.prefix = ["unshare", "--net"]
    printed += project.run()
    rules = set(project.run("--list-rules").split()) - set(
        project.run("--list-target-rules").split()
    )
    assert "train" in rules
    of_no_study = {"time_training", "divide_input", "fetch_shard", "predict_shard", "join_shards"}
    assert {rule for rule in rules if f"rule {rule}:" not in printed} == of_no_study
    best = json.loads((tmp_path / "results/paper/selection.json").read_text())["best_models"]
    cells = project.table("scores")
    assert Counter(
        cell["model"] for cell in cells if cell["augmentation"] != "none"
    ) == dict.fromkeys(["pubmedbert", best[0]["model"]], 11)
    assert {(cell["status"], cell["runs"]) for cell in cells} == {("finished", "2")}
    assert len(project.table("sizes")) == 3 * 2
    assert "Nothing to be done" in project.run()
    project.run("--report", "report.html")
