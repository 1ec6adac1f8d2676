import io
import os
import shutil
import zipfile
from collections import Counter

import pytest
from browser import find, offline_browser, open_item
from builders import DEMO
from loopback import Reply, serving
from paper_models import write_bert
from project import Project, small_study

from biorebench.study.config import load_config
from biorebench.study.home import HOME
from biorebench.study.plan import Plan


@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_demo_is_learned_and_reported(tmp_path, command, whole):
    short = {"seeds": [907], "augmentations": ["mure"]}
    project = Project(tmp_path, {} if whole else {"studies": {"demo": short}})
    title = "</script><script>console.error(1)</script> {study}"
    project.config |= {
        "models": {"minilm": {"title": title}},
        "corpora": {"demo": {"citation": title}},
    }
    project.run()
    cells = project.table("scores")
    cell = cells[0]
    assert (
        list(cell)[:9] == "corpus model method augmentation runs precision recall f1 f1_sd".split()
    )
    assert [(each["runs"], each["status"]) for each in cells] == [
        ("3" if whole else "1", "finished")
    ] * (4 if whole else 1)
    assert min(float(each["f1"]) for each in cells) > 90  # calling every pair related scores 66
    assert "model-written" in cell["note"]
    for run in project.table("runs"):
        scored = command("score", "demo", tmp_path / run["folder"] / "predictions.tsv", "--json")
        assert f"{scored['f1']:.2f}" == run["test_f1"]
    project.run("--report", "report.html")
    with offline_browser() as browser:
        browser.get((tmp_path / "report.html").as_uri())
        summary = find(browser, "//*[@id='summary']").text
        assert all(
            text in summary
            for text in (
                f"Demo: {title}",
                "has a test F1 of",
                "model-written",
                "the whole graph demo",
                "torch",
            )
        )
        open_item(browser, tmp_path / "report.html", "Knowledge", "Leakage")
        assert "185" in find(browser, "//table").text
        browser.get((tmp_path / "results/demo/errors/demo.html").as_uri())
        assert find(browser, "//*[@id='count'][text()]").text.startswith("Showing")


def test_only_what_is_new_is_trained(tmp_path, tiny_bert):
    (tmp_path / "my project").mkdir()
    project = small_study(tmp_path / "my project", tiny_bert)
    project.run("tables")
    first = project.stored_runs()
    assert "Nothing to be done" in project.run("tables")

    project.config["studies"]["mine"]["seeds"] = [1, 2]
    assert project.run("tables").count("localrule train:") == 1
    both = project.stored_runs()
    assert (len(first), len(both), project.table("scores")[0]["runs"]) == (1, 2, "2")
    assert first.items() <= both.items()

    # Other resources, and a reinstall, which renews the dates of the scripts.
    project.config |= {"threads": 2, "cluster": {"account": "other"}}
    for script in HOME.glob("workflow/scripts/*.py"):
        script.touch()
    assert "Nothing to be done" in project.run("tables")
    project.config["threads"] = 1

    # A moved folder, and a length limit that cuts nothing either.
    project.folder = project.folder.rename(tmp_path / "moved")
    project.config["studies"]["mine"]["settings"]["max_length"] = 100
    project.run("tables")
    assert [run["max_length"] for run in project.table("runs")] == ["100", "100"]
    assert project.stored_runs() == both

    # Other test gold is scored anew and trains nothing, even under an old date and with
    # Snakemake's records lost.
    test = project.folder / "test.txt"
    test.write_text(test.read_text().replace("\tCID\t", "\tOTHER\t"))
    os.utime(test, (0, 0))
    shutil.rmtree(project.folder / ".snakemake")
    assert project.table("scores")[0]["f1"] != "0.00"
    project.run("tables")
    assert (project.table("scores")[0]["f1"], project.stored_runs()) == ("0.00", both)

    project.config["studies"]["mine"]["seeds"] = [2]
    shutil.rmtree(project.folder / ".snakemake")
    assert "f1_sd" in project.run("tables")  # the table is shown
    assert (project.table("scores")[0]["runs"], project.stored_runs()) == ("1", both)

    # A rerun that fails leaves no table that could pass for its result.
    test.write_text("broken")
    project.run(succeeds=False)
    assert not (project.folder / "results/mine/tables/scores.tsv").exists()
    assert (project.folder / "results/mine/previous/tables/scores.tsv").exists()


@pytest.mark.slow
def test_each_change_trains_exactly_what_depends_on_it(tmp_path, tiny_bert):
    project = small_study(
        tmp_path, tiny_bert, seeds=[1, 2], search={}, training_sizes={"documents": 9}
    )
    study, stored = project.config["studies"]["mine"], {}

    def trained():
        project.run()
        assert stored.items() <= project.stored_runs().items()
        new = project.stored_runs().keys() - stored.keys()
        stored.update(project.stored_runs())
        runs = [run for run in project.table("runs") if run["folder"].split("/")[-1] in new]
        assert len(runs) == len(new)
        return Counter((run["corpus"], run["model"]) for run in runs)

    assert trained() == {("own", "tiny"): 4}
    study["settings"]["learning_rate"] = [3e-3, 1e6]  # the new value diverges, and so loses
    assert trained() == {("own", "tiny"): 1}
    study |= {"settings": {**study["settings"], "learning_rate": 3e-3}, "seeds": [1]}
    study |= {"models": ["tiny", "other"], "training_sizes": None}
    other = write_bert(tmp_path / "other", tiny_bert / "vocab.txt", with_head=False)
    project.config["models"]["other"] = {"weights": str(other)}
    assert trained() == {("own", "other"): 1}
    study["corpora"] = ["own", "demo"]
    project.config["corpora"]["demo"] = {"sentence_distance": 1}
    assert trained() == {("demo", "tiny"): 1, ("demo", "other"): 1}
    study["overrides"] = [{"corpus": "demo", "model": "tiny", "settings": {"batch_size": 64}}]
    assert trained() == {("demo", "tiny"): 1}
    (tmp_path / "train.txt").write_text((DEMO / "train.txt").read_text().split("\n\n", 1)[1])
    assert trained() == {("own", "tiny"): 1, ("own", "other"): 1}

    project.config["corpora"]["own"]["note"] = "a caption"
    shutil.rmtree(tmp_path / "results/mine/tables")
    assert "rule train:" not in project.run()
    assert project.table("scores")[0]["note"] == "a caption"
    # A copy has new dates throughout.
    project.folder = shutil.copytree(tmp_path, tmp_path / "copy", copy_function=shutil.copy)
    assert "Epoch 1" not in project.run()


def test_a_diverged_run_shows_in_the_tables_and_the_study_goes_on(tmp_path, tiny_bert):
    project = small_study(tmp_path, tiny_bert, models=["tiny", "wild"])
    project.config["models"]["wild"] = {
        "weights": str(tiny_bert),
        "settings": {"learning_rate": 1e6},
    }
    project.config["studies"]["mine"]["settings"]["learning_rate"] = [1e6, 3e-3]
    project.run()
    runs = [(run["model"], run["status"], run["selected"]) for run in project.table("runs")]
    assert runs == [
        ("tiny", "diverged", "false"),
        ("tiny", "finished", "true"),
        ("wild", "diverged", "true"),
    ]
    cells = [(cell["status"], cell["runs"], bool(cell["f1"])) for cell in project.table("scores")]
    assert cells == [("finished", "1", True), ("diverged", "0", False)]
    assert len(project.stored_runs()) == 2  # one training serves both names of the same weights


def test_a_single_file_builds_alone_and_no_training_gets_the_test_gold(
    tmp_path, tiny_bert, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    project = small_study(tmp_path, tiny_bert)
    project.config["study"] = "demo"
    (job,) = Plan(load_config(project.config)).jobs("mine")
    printed = project.run(job.pointer)
    assert len(project.stored_runs()) == 1
    inputs = [line for line in printed.splitlines() if line.lstrip().startswith("input:")]
    assert any("validation.gold" in line for line in inputs)
    assert not any("test.gold" in line for line in inputs)
    assert not (tmp_path / "results/mine/tables").exists()


def test_a_corpus_is_downloaded_once_and_a_web_page_is_refused(tmp_path, tiny_bert):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(DEMO / "train.txt", "data/all.txt")
    project = small_study(tmp_path, tiny_bert)
    with serving([Reply(b"<html>Sign in"), Reply(content.getvalue())]) as (url, requests):
        project.config["corpora"]["own"]["files"] = {
            "train": {"url": f"{url}/c.zip", "member": "data"}
        }
        assert "c.zip: this is an HTML page" in project.run("corpora", succeeds=False)
        project.run("corpora")
        project.config["corpora"]["own"]["licence"] = "CC0"
        project.run("results/mine/tables/corpora.tsv")
    (row,) = project.table("corpora")
    assert (len(requests), row["documents"], row["licence"]) == (2, "90", "CC0")


def test_bad_input_gets_a_short_message_and_the_sound_jobs_still_run(tmp_path, tiny_bert):
    project = small_study(tmp_path, tiny_bert, corpora=["own", "demo"], models=["tiny", "empty"])
    (tmp_path / "empty").mkdir()
    project.config["models"]["empty"] = {"weights": "empty"}
    (tmp_path / "train.txt").write_text("1|t|A title\n1\t0\t4\tgout\tDisease\tD1\n")
    printed = project.run(succeeds=False)
    ending = "\n".join(printed.splitlines()[-8:])
    assert "Error: train.txt, line 2: the offsets 0-4 cover 'A ti'" in ending
    assert "Error: The model 'empty' cannot be loaded" in ending
    assert len(project.stored_runs()) == 1


def test_a_wrong_config_starts_no_job(tmp_path, refusal):
    assert "absent.yaml: No such file" in refusal("run", "--configfile", tmp_path / "absent.yaml")
    printed = Project(tmp_path, {"study": "dmeo"}).run(succeeds=False)
    assert "Did you mean 'demo'?" in printed
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_every_real_corpus_runs_from_files_to_tables(tmp_path, tiny_bert, real_data):
    gold = {"bc5cdr": 1066, "chemprot": 3458, "ddi": 979, "cpi-draft": 540, "chemdisgene": 143}
    settings = {"max_length": 32, "batch_size": 128, "context": 1, "prompt": True}
    project = small_study(tmp_path, tiny_bert, corpora=list(gold), settings=settings)
    project.run()
    assert [cell["status"] for cell in project.table("scores")] == ["finished"] * 5
    rows = project.table("relations")
    assert {c: sum(int(row["gold"]) for row in rows if row["corpus"] == c) for c in gold} == gold
