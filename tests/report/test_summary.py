import re
from itertools import count
from pathlib import Path

import pytest

from biorebench.errors import UserError
from biorebench.report.comparisons import compare_cells
from biorebench.report.figures.settings import effects
from biorebench.report.methods import methods_section
from biorebench.report.summary import summarize
from biorebench.storage.logs import job_log
from biorebench.study.layout import LOGS


def summary_of(study):
    findings = study.findings()
    sections = summarize(findings, compare_cells(findings))
    return {each.title: " ".join([*each.paragraphs, *each.points]) for each in sections}


def test_the_summary_names_the_winner_the_gain_and_all_that_casts_doubt(invented):
    runs = count()
    skills = {"none": 0.8, "mure": 2.0, "mure-full-graph": 3.0, "descriptions": -1.0}

    def skill(trial):
        is_lost = trial["augmentation"] == "descriptions" and next(runs) == 0
        return None if is_lost else skills[trial["augmentation"]]

    study = {"corpora": "bc5cdr", "augmentations": list(skills), "seeds": [1, 2, 3, 4]}
    said = summary_of(invented(study, skill, knowledge={"ctd-diseases": {"note": "a stand-in"}}))
    assert "BC5CDR: MiniLM + mure wins on validation" in said["What won"]
    assert re.search(r"mure scores \d+\.\d points higher than MiniLM", said["Is the gain real?"])
    assert "With 3 or 4 seeds" in said["What could be found"]
    for caution in (
        "Leak: with mure-full-graph",
        "Not checked for leaks, as only graphs can be: descriptions.",
        "ctd-diseases: a stand-in",
        "Low coverage on BC5CDR: 70% of Chemical",
        "descriptions: 1 of 4 runs diverged",
        "no better than a baseline that reads no text",
    ):
        assert caution in said["Cautions"]


def test_a_running_study_scores_no_setting_that_may_yet_lose(invented):
    study = {"corpora": "bc5cdr", "models": ["minilm", "bert-base"], "augment": "best"}
    study |= {"augmentations": "mure", "settings": {"learning_rate": [1e-5, 2e-5]}}
    made = invented(study, whole=False)
    assert "What won" not in summary_of(made)

    def scored():
        findings = made.findings()
        runs = sum(each.test is not None for each in findings.results)
        return [findings.name(each) for each in findings.scored], runs

    made.train(made.jobs[:5])
    assert scored() == ([], 0)
    made.train(made.jobs[5:8])
    assert scored() == (["MiniLM"], 3)
    log = LOGS / Path(made.jobs[8].folder).relative_to("results") / "train.log"
    with pytest.raises(SystemExit), job_log(log):
        raise UserError("No memory.")
    missing = summary_of(made)["This study is unfinished"]
    assert "7 of its 15 jobs have not ended: 4 in search and 3 in augmentation search" in missing
    assert "A job failed. Error: No memory." in missing
    assert "No score yet on BC5CDR: BERT-base (2 of 6 jobs done); best + mure (0 of 3" in missing

    made.train(made.jobs[8:-1])
    assert scored()[1] == 8  # a cell of one setting shows the seeds that it has
    assert "Short of seeds on BC5CDR" in summary_of(made)["This study is unfinished"]
    made.train(made.jobs[-1:])
    assert "This study is unfinished" not in summary_of(made)


@pytest.mark.parametrize("halving", [False, True])
def test_a_settings_effect_is_taken_at_the_same_epoch_for_all_runs(invented, halving):
    def skill(trial):
        return 1 + 0.4 * (trial["settings"]["batch_size"] == 8)

    grid = {"epochs": 6, "batch_size": [8, 16], "learning_rate": [1e-5, 2e-5, 3e-5]}
    made = invented({"corpora": "bc5cdr", "settings": grid, "search": {"halving": halving}}, skill)
    found = dict(effects(made.findings().scored[0], 907))
    # The invented curve is 50 times the skill, and 0.6 of that after one epoch.
    assert found["batch_size", 8] == pytest.approx(6 if halving else 10, abs=1)
    assert max(abs(effect) for (name, _), effect in found.items() if name != "batch_size") < 2


def test_a_model_that_mostly_diverges_wins_nothing(invented):
    runs = count()

    def skill(trial):
        return 1 if trial["model"] == "minilm" else None if next(runs) else 2

    said = summary_of(invented({"corpora": "bc5cdr", "models": ["minilm", "bert-base"]}, skill))
    assert "MiniLM wins on validation" in said["What won"]
    assert "The highest on test is BERT-base" in said["What won"]


def test_the_methods_keep_ablations_apart_and_name_leaks_and_stand_ins(invented):
    study = {"corpora": "bc5cdr", "augmentations": ["none", "mure-full-graph"], "seeds": 1}
    study |= {"ablations": {"scratch": {"settings": {"pretrained": False}}}}
    made = invented(study, knowledge={"ctd-curated-chemical-disease": {"note": "a stand-in"}})
    methods = methods_section(made.findings())
    (paragraph,) = methods.paragraphs
    assert paragraph.count("pretrained no") == paragraph.count("scratch has pretrained no") == 1
    assert "mure-full-graph (leaks)" in paragraph
    assert methods.points[-1].endswith("Note: a stand-in.")
