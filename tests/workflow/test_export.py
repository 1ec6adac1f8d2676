"""From a study to a model that stands alone."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from builders import DEMO, load_paths, pubtator
from exporting import assert_predicts_as, exported, scores_of
from formats import write_brat
from knowledge_files import CHEMICAL_LAYOUTS, ctd_text
from loopback import serving
from project import Project, small_study
from providers import demo_rows, with_providers
from services import annotations_in, pubtator3

from biorebench.corpus.model import Split
from biorebench.instances.methods import METHODS
from biorebench.prediction.model import Model
from biorebench.study.home import HOME

KINDS = ["descriptions", "mure", "literature", "fingerprints", "chemberta", "molbert"]


def assert_all_runs_export(project, monkeypatch, *test_files):
    monkeypatch.chdir(project.folder)
    runs = project.table("runs")
    folders = [exported(run, project.folder / f"model-{number}") for number, run in enumerate(runs)]
    for made in ("results/prepared", "results/jobs", "resources/downloads"):
        shutil.rmtree(made, ignore_errors=True)
    for run, folder in zip(runs, folders, strict=True):
        assert_predicts_as(run, folder, *test_files)
    return folders


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_each_method_and_kind_of_knowledge_predicts_as_its_run(
    tmp_path, tiny_bert, monkeypatch, method
):
    names = ["none", "head-description", "+".join(KINDS), "descriptions-shuffled+mure-shuffled"]
    project = small_study(
        tmp_path, tiny_bert, methods=method, augmentations=names, keep_weights=True
    )
    with with_providers(project):
        project.run("tables")
    assert len(assert_all_runs_export(project, monkeypatch, "test.txt")) == len(names)


def test_the_best_model_is_trained_again_and_knows_entities_that_its_corpus_lacks(
    tmp_path, tiny_bert, monkeypatch, command, refusal
):
    """Its mentions are linked by name, and its ids are of no vocabulary."""
    project = small_study(
        tmp_path, tiny_bert, augmentations="mine", methods="one-pass", seeds=[1, 2]
    )
    drugs = [drug for drug, _ in demo_rows("structures")]
    chemicals = [
        {"ChemicalName": drug.partition(":")[2], "ChemicalID": f"MESH:D{number:06}"}
        for number, drug in enumerate([*drugs, "DEMO:novelex", "DEMO:twofold"])
    ]
    (tmp_path / "chemicals.tsv").write_text(ctd_text(CHEMICAL_LAYOUTS[2026], chemicals))
    vectors = [f"{each['ChemicalID']} {number} 1" for number, each in enumerate(chemicals)]
    (tmp_path / "mine.txt").write_text("\n".join([*vectors, f"{chemicals[-1]['ChemicalID']} 0 0"]))
    project.config["corpora"]["own"] |= {
        "pairs": [["Chemical", "Disease"]],
        "linking": {"chemical": "ctd-chemicals"},
    }
    project.config["knowledge"] = {
        "ctd-chemicals": {"files": "chemicals.tsv"},
        "mine": {
            "format": "vectors",
            "files": "mine.txt",
            "kind": "chemical",
            "licence": "<b>mine</b>",
        },
    }
    project.run("tables")
    monkeypatch.chdir(tmp_path)
    best = max(project.table("runs"), key=lambda run: float(run["validation_f1"]))
    assert f"test F1 of {float(best['test_f1']):.1f}" in command("export")
    assert "add --force" in refusal("export")
    assert "is no exported model" in refusal("export", "-o", "results", "--force")
    Path("model/notes.txt").touch()
    assert "also holds notes.txt" in refusal("export", "--force")
    Path("model/notes.txt").unlink()
    command("export", "--force")
    assert "It has [1, 2]" in refusal("export", "--seed", 3, "--force")
    card = Path("model/README.md").read_text()
    assert f"2 seeds: {float(project.table('scores')[0]['f1']):.1f}**" in card
    assert (r"\<b\>mine" in card, "trained once more" in card) == (True, True)
    files = [path for path in Path("model").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".md", ".parquet", ".safetensors"}
    assert len({path.stat().st_mode for path in files}) == 1
    assert not [path for path in files if str(tmp_path.parent).encode() in path.read_bytes()]

    for made in ("results/prepared", "results/jobs"):
        shutil.rmtree(made)
    for source in ("chemicals.tsv", "mine.txt", "train.txt"):
        Path(source).unlink()
    assert_predicts_as(best, "model", "test.txt")
    drugs = [
        "novelex|Chemical|x",
        f"other|Chemical|{chemicals[0]['ChemicalID']}",
        "twofold|Chemical|x",
        "other|Chemical|x",
    ]
    model, covered = Model("model"), []
    for drug in drugs:
        Path("new.txt").write_text(pubtator("1", f"[{drug}] caused [gout|Disease|g]."))
        list(model.predict("new.txt"))
        covered.append(model.tally.covered["mine, Chemical"])
    # By its name, by the id that it brings, and neither with two vectors nor unknown.
    assert covered == [1, 1, 0, 0]
    Path("new.txt").write_text(pubtator("1", "[a and b|Chemical|a,b] caused [gout|Disease|g]."))
    assert [each.head for each in Model("model", threshold=0).predict("new.txt")] == ["a", "b"]


@pytest.mark.slow
def test_a_model_that_links_by_pubtator_asks_only_about_documents_without_ids(
    tmp_path, tiny_bert, monkeypatch
):
    project = small_study(tmp_path, tiny_bert, augmentations="demo-structures", keep_weights=True)
    tagged = {}
    for number, split in enumerate(("train", "validation", "test"), start=1):
        text = (DEMO / f"{split}.txt").read_text().replace(f"{split}-", f"{number}0")
        (tmp_path / f"{split}.txt").write_text(text)
        tagged |= annotations_in(text, "Chemical")
    project.config["corpora"]["own"] |= {"pairs": [["Chemical", "Disease"]], "linking": "pubtator"}
    with serving(pubtator3(tagged)) as (url, asked):
        project.config["knowledge"] = {"pubtator": {"url": url}}
        project.run("tables")
        (folder,) = assert_all_runs_export(project, monkeypatch, "test.txt")
        before = len(asked)
        Path("new.txt").write_text(
            pubtator("7", "[a|Chemical|MESH:D000001] and [b|Chemical|-] cause [c|Disease|d]")
        )
        list(Model(folder).predict("new.txt"))
        assert len(asked) == before
    assert url in (folder / "README.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("corpus", "augmentation", "files"),
    [
        ("bc5cdr", "descriptions", "bc5cdr/CDR_TestSet.PubTator.txt"),
        ("chemprot", "descriptions", "chemprot/chemprot_test_gs"),
        (
            "ddi",
            "fingerprints",
            "ddi/DDICorpus-2013.zip/DDICorpus/Test/Test for DDI Extraction task",
        ),
        ("biored", "none", "biored/Test.PubTator"),
    ],
)
def test_on_a_real_test_split_an_exported_model_predicts_as_its_run(
    tmp_path, tiny_bert, real_data, monkeypatch, corpus, augmentation, files
):
    settings = {"epochs": 1, "max_length": 64, "batch_size": 64}
    study = {"corpora": corpus, "models": "tiny", "seeds": 1, "methods": ["markers", "one-pass"]}
    study |= {"augmentations": augmentation, "settings": settings, "keep_weights": True}
    config = {
        "study": "mine",
        "studies": {"mine": study},
        "models": {"tiny": {"weights": str(tiny_bert)}},
    }
    project = Project(tmp_path, config)
    project.run("tables", configs=["config/stand-ins.yaml"])
    assert len(assert_all_runs_export(project, monkeypatch, real_data / "corpora" / files)) == 2


def as_brat(text_file, folder):
    """At mention level: a relation joins the mentions of its concepts within a sentence."""
    (split,) = load_paths({"train": text_file}).splits.values()
    related = {gold[:3]: gold for gold in split.gold}
    gold = [
        relation._replace(head=head.id, tail=tail.id)
        for document in split.documents
        for start, end in document.sentences
        for head in document.mentions
        for tail in document.mentions
        if all(start <= each.start < end for each in (head, tail))
        and (relation := related.get((document.id, *head.concepts, *tail.concepts)))
    ]
    write_brat(Split(split.documents, gold), folder)


@pytest.mark.parametrize("format", ["pubtator", pytest.param("brat", marks=pytest.mark.slow)])
def test_the_how_to_leads_from_files_to_predictions(tmp_path, tiny_bert, format):
    """With brat it runs as it stands. With PubTator a tiny model takes MiniLM's place."""
    page = (HOME / "docs/your-data.md").read_text()
    blocks = re.findall(r"```(\w+)\n(.*?)```", page, re.S)
    for source, name in ((DEMO / "train.txt", "my-files"), (DEMO / "test.txt", "new-abstracts")):
        (folder := tmp_path / name).mkdir()
        as_brat(source, folder) if format == "brat" else shutil.copy(source, folder / "all.txt")
    programs, printed = Project(tmp_path).launcher.parent, []

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        printed.append(done.stdout)

    for language, block in blocks:
        if language == "sh":
            run("bash", "-ec", f'PATH="{programs}:$PATH"\n{block}')
        elif language == "python":
            run(programs / "python", "-c", block)
        elif language == "yaml":
            config = yaml.safe_load(block)
            pasted = yaml.safe_load(printed[0][printed[0].index("# For your config") :])
            assert format == "brat" or pasted["corpora"] == config["corpora"]
            config |= pasted
            if format == "pubtator":
                config |= {"models": {"minilm": {"weights": str(tiny_bert)}}, "threads": 1}
                config["studies"]["mine"]["seeds"] = 1
            (tmp_path / "my.yaml").write_text(json.dumps(config))

    rows = (tmp_path / "predictions.tsv").read_text().splitlines()[1:]
    assert len(rows) == len(printed[-1].splitlines()) > 20
    assert len(scores_of(Model(tmp_path / "my-model").predict(tmp_path / "new-abstracts"))) == len(
        rows
    )
    run(programs / "biorebench", "score", "new-abstracts", "predictions.tsv", "--json")
    assert json.loads(printed[-1])["f1"] > (80 if format == "brat" else 30)
