"""The second paper and `one-pass` through Snakemake, with tiny models."""

import re
from collections import Counter
from itertools import cycle

import pytest
from builders import DEMO, bioc_json
from exporting import assert_predicts_as, exported
from loopback import serving
from paper_models import write_bert
from project import small_study
from services import annotations_in, pubtator3

from biorebench.corpus.model import SPLITS


def asked_pair(project, run):
    document, head, tail, *_ = (
        (project.folder / run["folder"] / "test-candidates.tsv").read_text().splitlines()[1].split()
    )
    return run["folder"], document, head, tail


def test_one_pass_takes_descriptions_is_retrained_and_explains_a_pair(
    tmp_path, tiny_bert, command, refusal, monkeypatch
):
    study = {"methods": "one-pass", "augmentations": "demo-descriptions", "retrain": True}
    project = small_study(tmp_path, tiny_bert, **study, keep_weights=True)
    project.config["corpora"]["own"]["show_baseline"] = True
    project.run("tables")
    chosen, final = project.table("runs")
    assert (final["threshold"], final["validation_f1"]) == (chosen["threshold"], "")
    assert (chosen["test_f1"], final["with_validation"]) == ("", "true")
    scores, baseline = project.table("scores")
    assert (scores["f1"], baseline["method"]) == (final["test_f1"], "call-everything")
    assert all(baseline["f1"] in row["note"] for row in (scores, final))
    gold = (DEMO / "test.txt").read_text().count("\tCID\t")
    assert sum(int(row["positive"]) for row in project.table("lengths")) == gold
    sizes = project.table("instances")
    assert [row["instances"] for row in sizes] == [row["documents"] for row in sizes]

    monkeypatch.chdir(tmp_path)
    assert_predicts_as(final, exported(final, tmp_path / "model"), "test.txt")
    run, document, head, tail = asked_pair(project, final)
    printed = command("explain", run, document, head.lower(), tail, "-o", "look.pdf")
    assert (tmp_path / "look.pdf").read_bytes().startswith(b"%PDF")
    stored = float(project.candidate_scores()[1].splitlines()[1].split()[-1])
    assert float(re.search(r"probability (\S+)", printed)[1]) == pytest.approx(stored, abs=0.02)
    assert "It has DEMO:" in refusal("explain", run, document, head, "nothing")
    assert "no document" in refusal("explain", run, "nothing", head, tail)
    assert "no finished run" in refusal("explain", "nothing", document, head, tail)

    command("explain", *asked_pair(project, chosen))
    assert (tmp_path / "attention.png").exists()
    assert len(list(tmp_path.glob("results/runs/*/repeated/*/weights.safetensors"))) == 1


def as_genes(folder):
    """The demo in PPIm's layout, and what a tagger would find in it."""
    tagged = {}
    for number, split in enumerate(SPLITS, start=1):
        text = re.sub(r"\t(Chemical|Disease)\t", "\tGene\t", (DEMO / f"{split}.txt").read_text())
        text = text.replace(f"{split}-", f"{number}0")
        (folder / f"{split}.json").write_text(bioc_json(text.replace("\tCID\t", "\tPPIm\t")))
        tagged |= annotations_in(text, "Gene")
    return tagged


def as_drugs(folder):
    """The demo at mention level, with DDI's labels."""
    labels = cycle(["advise", "effect", "int", "mechanism"])
    for split in SPLITS:
        lines, first = [], {}
        for row in (line.split("\t") for line in (DEMO / f"{split}.txt").read_text().splitlines()):
            if row[1:2] == ["CID"]:
                row[1:] = next(labels), first[row[0], row[2]], first[row[0], row[3]]
            elif len(row) > 1:
                first.setdefault((row[0], row[5]), f"T{row[1]}")
                row[4:] = "drug", f"T{row[1]}"
            lines.append("\t".join(row))
        (folder / f"{split}.drugs").write_text("\n".join(lines))


@pytest.mark.slow
def test_a_shrunken_replacement_study_runs_all_its_rules(tmp_path, tiny_bert, command, monkeypatch):
    project = small_study(tmp_path, tiny_bert)
    short = {"max_length": 64, "batch_size": 64}
    project.config["study"] = "replacement"
    project.config["studies"] = {
        "replacement": {
            "corpora": ["bc5cdr", "ppim", "ddi-filtered"],
            "seeds": [907],
            "settings": {"epochs": 1, "learning_rate": [1e-3, 3e-3]},
            "overrides": [{"settings": {**short, "mask_others": True}}],
        }
    }
    project.config["corpora"] = {
        name: {"files": {split: f"{split}.{ending}" for split in SPLITS}}
        for name, ending in (("bc5cdr", "txt"), ("ppim", "json"), ("ddi-filtered", "drugs"))
    }
    project.config["corpora"]["ddi-filtered"] |= {"format": "pubtator", "level": "mention"}
    as_drugs(tmp_path)
    for name in ("scibert", "bert-base"):
        folder = write_bert(tmp_path / name, tiny_bert / "vocab.txt", name == "scibert")
        project.config["models"][name] = {"weights": str(folder)}
    with serving(pubtator3(as_genes(tmp_path))) as (url, asked):
        project.config["knowledge"] = {"pubtator": {"url": url}}
        project.run("fetch")
    assert asked
    project.run()

    cells = project.table("scores")
    assert Counter(cell["augmentation"] for cell in cells) == {
        "none": 12,
        "without-preprocessing": 1,
        "without-pretraining": 1,
    }
    assert {(cell["status"], cell["runs"]) for cell in cells} == {("finished", "1")}
    runs = project.table("runs")
    assert {(run["with_validation"], bool(run["test_f1"])) for run in runs} == {
        ("", False),
        ("true", True),
    }
    assert len(project.table("instances")) == 3 * len(cells)
    assert {row["tokens"] for row in project.table("lengths")} >= {"1 to 50", "51 to 100"}
    assert "Nothing to be done" in project.run()
    project.run("--report", "report.html")
    monkeypatch.chdir(tmp_path)
    assert "From tail:" in command("explain", *asked_pair(project, runs[-1]))
    tagged = next(run for run in runs if run["corpus"] == "ppim" and run["test_f1"])
    assert_predicts_as(tagged, exported(tagged, tmp_path / "model"), "test.json")


@pytest.mark.slow
def test_biored_trains_and_scores_by_its_entry_alone(tmp_path, tiny_bert, real_data):
    methods = ["markers", "replacement", "one-pass"]
    settings = {"max_length": 32, "batch_size": 256}
    project = small_study(tmp_path, tiny_bert, corpora="biored", methods=methods, settings=settings)
    project.config["studies"]["mine"]["overrides"] = [
        {"method": "one-pass", "settings": {"max_length": 128, "batch_size": 8}}
    ]
    project.run()
    assert [cell["status"] for cell in project.table("scores")] == ["finished"] * 3
    assert sum(int(row["gold"]) for row in project.table("relations")) == 3 * 1163
