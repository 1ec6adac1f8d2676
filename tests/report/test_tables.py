import csv
from pathlib import Path
from statistics import mean, stdev

import pytest
from synthetic_study import usual_skill

from biorebench.corpus.folder import read_relations
from biorebench.report.tables import write_sizes, write_tables
from biorebench.scoring.counts import score

ONE_POINT = {
    "learning_rate": 3e-5,
    "max_length": 256,
    "batch_size": 32,
    "context": 0,
    "prompt": False,
}
PAPER = {
    "extends": "paper",
    "corpora": ["bc5cdr", "ddi"],
    "augmentations": ["none", "descriptions", "mure", "mure-full-graph", "fingerprints"],
    "settings": {
        **ONE_POINT,
        "learning_rate": [3e-5, 5e-5],
        "fingerprint": "rdk",
        "branch_learning_rate": 1e-3,
    },
    "training_sizes": {"documents": [5, 10], "seeds": [1, 2]},
}


def tables_of(study):
    write_tables(study.findings(), Path("tables"))

    def read(name):
        with Path(f"tables/{name}.tsv").open() as stream:
            return list(csv.DictReader(stream, delimiter="\t"))

    return read


def biolinkbert_wins(trial):
    return usual_skill(trial) + (trial["model"] == "biolinkbert-large")


def test_a_cell_is_the_mean_of_its_seeds_and_stands_beside_the_baselines(invented):
    study = invented({"corpora": "bc5cdr", "training_sizes": {"documents": 5}})
    table, findings = tables_of(study), study.findings()
    gold = findings.answers("bc5cdr").test.gold
    runs = [Path(run["folder"], "predictions.tsv") for run in table("runs") if not run["documents"]]
    f1 = [score(read_relations(run), gold, False).overall.f1 for run in runs]
    (row,) = table("scores")
    assert (row["runs"], row["f1"], row["f1_sd"]) == ("3", f"{mean(f1):.2f}", f"{stdev(f1):.2f}")
    assert (
        float(row["f1_call_everything"]) < float(row["f1_low"]) < mean(f1) < float(row["f1_high"])
    )
    assert [each["System"] for each in table("manuscript/scores")] == [
        "MiniLM",
        "every co-occurring pair",
        "pairs seen in training",
    ]
    (recall,) = table("distances")
    within, across = (int(recall[f"gold_{part}"]) for part in ("within", "across"))
    found = within * float(recall["recall_within"]) + across * float(recall["recall_across"])
    assert (within + across, min(within, across) > 0) == (len(gold), True)
    assert found / len(gold) == pytest.approx(float(row["recall"]), abs=0.01)

    write_sizes(findings, Path("tables/sizes.tsv"))
    (size,) = table("sizes")
    share = 100 * float(size["f1"]) / mean(f1)
    assert float(size["percent_of_full_f1"]) == pytest.approx(share, abs=0.02)


def test_each_cell_is_tested_against_the_baseline_that_the_config_implies(invented):
    study = {"corpora": "bc5cdr", "models": ["minilm", "bert-base"], "seeds": [1, 2]}
    study |= {
        "methods": ["markers", "addition"],
        "augmentations": ["mure-shuffled", "mure", "none"],
    }
    rows = tables_of(invented(study))("comparisons")
    keys = ("model", "method", "augmentation", "baseline")
    pairs = [" ".join(row[key] for key in keys) for row in rows]
    assert [pair for pair in pairs if pair.startswith("bert-base addition")] == [
        "bert-base addition mure-shuffled none",
        "bert-base addition mure none",
        "bert-base addition mure mure-shuffled",
        "bert-base addition none minilm",
        "bert-base addition none markers",
    ]
    least = min(rows, key=lambda row: float(row["p"]))
    assert len(rows) == 16
    assert float(least["p_holm"]) == pytest.approx(min(1, 16 * float(least["p"])), rel=0.01)
    for row in rows:
        difference = float(row["f1"]) - float(row["baseline_f1"])
        assert float(row["difference"]) == pytest.approx(difference, abs=0.016)


@pytest.mark.parametrize(("seeds", "verdict"), [([1, 2, 3, 4], "higher"), ([1], "one seed")])
def test_a_large_gain_holds_unless_there_is_one_seed(invented, seeds, verdict):
    study = {"corpora": "bc5cdr", "models": ["minilm", "biolinkbert-large"], "seeds": seeds}
    (row,) = tables_of(invented(study, biolinkbert_wins))("comparisons")
    assert (row["verdict"], float(row["p"]) < 0.05) == (verdict, True)


def test_the_paper_gets_all_its_tables_with_its_own_figures_beside_ours(invented):
    def skill(trial):
        return biolinkbert_wins(trial) + (trial["augmentation"] == "mure-full-graph")

    table = tables_of(invented(PAPER, skill))
    names = "overview other-models scores comparisons by-model relations distances lengths sizes "
    names += "corpora labels instances linking descriptions graphs models settings"
    assert {path.name for path in Path("tables/manuscript").iterdir()} == {
        f"{name}.{suffix}" for name in names.split() for suffix in ("tsv", "md", "tex")
    }
    overview = {row["System"]: row for row in table("manuscript/overview")}
    published = {name: row["DDI F1"] for name, row in overview.items() if "published" in name}
    assert published == {
        "PubMedBERT, published": "82.10",
        "RoBERTa-large-PM, published": "83.11",
        "BioLinkBERT-large, published": "83.24",
        "descriptions, published": "82.10",
        "mure-full-graph (leaks), published": "82.69",
        "fingerprints, published": "83.94",
    }
    ours = {tuple(row.values())[:4]: row["f1"] for row in table("scores")}
    assert overview["mure"]["DDI F1"] == ours["ddi", "biolinkbert-large", "markers", "mure"]
    assert "1,066 test relations" in overview["PubMedBERT"]["Notes"]
    other = {row["System"]: row["DDI F1"] for row in table("manuscript/other-models")}
    assert other["mure"] == ours["ddi", "pubmedbert", "markers", "mure"]
    assert other["fingerprints, published"] == "81.78"

    advise = table("manuscript/relations")[0]
    assert "descriptions, mure, fingerprints." in advise["Notes"]  # the leaking one never wins
    assert [advise[key] for key in advise if "publ." in key] == ["90.44", "88.95", "89.96"]
    settings = {
        row["System"]: row for row in table("manuscript/settings") if row["Corpus"] == "DDI"
    }
    assert settings["BioLinkBERT-large, published"]["Max length"] == "384"


def test_published_figures_go_by_what_an_entry_is_and_name_each_departure(invented):
    study = {
        "corpora": ["bc5cdr", "chemprot"],
        "models": ["pubmedbert", "renamed"],
        "seeds": [1, 2],
    }
    study |= {"methods": ["markers", "one-pass"], "settings": {"epochs": 2}}
    models = {
        "pubmedbert": {"weights": "org/other"},
        "renamed": {"weights": "michiyasunaga/BioLinkBERT-large"},
    }
    made = invented(study, models=models, corpora={"chemprot": {"relations": ["CPR:3"]}})
    rows = tables_of(made)("manuscript/scores")
    assert [
        (row["Corpus"], row["System"], row["Published F1"]) for row in rows if row["Published F1"]
    ] == [("BC5CDR", "renamed, markers", "68.10")]
    assert "the number of seeds is 2, not 3; epochs is 2, not 12" in rows[0]["Notes"]


def test_the_second_paper_gets_its_tables(invented):
    study = {"extends": "replacement", "corpora": "bc5cdr", "seeds": [1, 2]}
    table = tables_of(invented(study))
    ablations = table("manuscript/ablations")
    assert [(row["System"], bool(row["Difference"])) for row in ablations[:3]] == [
        ("SciBERT, replacement", False),
        ("SciBERT, replacement, without-preprocessing", True),
        ("SciBERT, replacement, without-pretraining", True),
    ]
    assert [row["Published F1"] for row in table("manuscript/by-method")[:4]] == [
        "64.00",
        "60.50",
        "",
        "",
    ]
    assert sum(bool(row["Difference"]) for row in table("manuscript/by-model")) == 2
    assert all(row["Validation F1"] != "0.00" for row in table("manuscript/settings"))


def test_an_augmentation_too_goes_by_what_it_is(invented):
    study = {"corpora": "ddi", "models": "biolinkbert-large", "seeds": 1}
    augmentations = {
        "literature": {"knowledge": ["ctd-chemicals"]},
        "mine": {"knowledge": "pubchem"},
    }
    table = tables_of(
        invented({**study, "augmentations": list(augmentations)}, augmentations=augmentations)
    )
    assert [(row["System"], row["Published F1"]) for row in table("manuscript/scores")[:2]] == [
        ("BioLinkBERT-large + literature", ""),
        ("BioLinkBERT-large + mine", "83.94"),
    ]
    assert not any("published" in row["System"] for row in table("manuscript/settings"))


def test_a_diverged_cell_and_corpora_of_one_title_keep_their_places(invented):
    def skill(trial):
        return None if (trial["model"], trial["corpus"]) == ("bert-base", "ddi") else 1

    study = {"corpora": ["bc5cdr", "ddi"], "models": ["minilm", "bert-base"], "seeds": 1}
    table = tables_of(invented(study, skill, corpora={"ddi": {"title": "BC5CDR"}}))
    minilm, bert, *_ = table("manuscript/overview")
    assert [bool(row[f"{name} F1"]) for row in (minilm, bert) for name in study["corpora"]] == [
        1,
        1,
        1,
        0,
    ]
    assert "ddi, BERT-base: diverged" in minilm["Notes"] + table("manuscript/scores")[0]["Notes"]
    assert [row["Seeds"] for row in table("manuscript/scores") if row["System"] == "BERT-base"] == [
        "1",
        "0",
    ]


@pytest.mark.parametrize(
    ("skills", "status"),
    [([1, 1], "finished"), ([1, None], "1 of 2 diverged"), ([None, None], "diverged")],
)
def test_a_diverged_seed_is_counted_and_stays_out_of_the_mean(invented, skills, status):
    in_turn = iter(skills)
    study = invented({"corpora": "bc5cdr", "seeds": [1, 2]}, lambda trial: next(in_turn))
    table, gold = tables_of(study), study.findings().answers("bc5cdr").test.gold
    kept = [
        Path(run["folder"], "predictions.tsv")
        for run in table("runs")
        if run["status"] == "finished"
    ]
    f1 = [score(read_relations(run), gold, False).overall.f1 for run in kept]
    (row,) = table("scores")
    assert (int(row["runs"]), len(f1), row["status"]) == (skills.count(1), skills.count(1), status)
    assert row["f1"] == (f"{mean(f1):.2f}" if f1 else "")
    assert row["f1_sd"] == ("" if None in skills else f"{stdev(f1):.2f}")
