import re

import pytest
from builders import DEMO

from biorebench.errors import UserError
from biorebench.sources.entry import FORMATS
from biorebench.study.config import load_config
from biorebench.study.grid import SETTING_NAMES
from biorebench.study.home import HOME
from biorebench.study.plan import Plan


def study(**keys):
    return {"study": "mine", "studies": {"mine": {"corpora": ["demo"], **keys}}}


def corpus(**keys):
    entry = {"format": "pubtator", "files": {"train": str(DEMO / "train.txt")}, **keys}
    return {**study(corpora=["mine"]), "corpora": {"mine": entry}}


def settings(job):
    return job.point.changes["settings"]


def jobs(given):
    return Plan(load_config(given)).jobs("mine")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"studys": {}}, "unknown key 'studys'. Did you mean"),
        ({"study": "Laptop"}, "unknown study 'Laptop'. Did you mean 'laptop'?"),
        (study(seed=1), "studies.mine: unknown key 'seed'. Did you mean 'seeds'?"),
        (study(corpora=["bc5crd"]), "unknown corpus 'bc5crd'. Did you mean 'bc5cdr'?"),
        (study(models="mini-lm"), "unknown model 'mini-lm'. Did you mean 'minilm'?"),
        (study(methods=["marker"]), "Did you mean 'markers'?"),
        (study(augmentations=["nothing at all"]), "Choose from: chemberta"),
        (study(extends="labtop"), "unknown study 'labtop'. Did you mean 'laptop'?"),
        (study(extends="mine"), "mine extends mine"),
        (study(settings={"learningrate": 1}), "Did you mean 'learning_rate'?"),
        (study(settings={"epochs": [2, 0]}), "studies.mine.settings: epochs cannot be 0"),
        (study(settings={"context": True}), "context cannot be True"),
        (corpus(files={"train": {"path": "a", "member": "b"}}), "member go with a url"),
        (study(settings={"epochs": 2.5}), "epochs cannot be 2.5"),
        (study(settings={"learning_rate": "nan"}), "learning_rate cannot be 'nan'"),
        (study(settings={"batch_size": []}), "batch_size is an empty list"),
        (study(overrides=[{"corpus": "dddi", "settings": {}}]), "Did you mean 'ddi'?"),
        (study(seeds=[]), "studies.mine.seeds"),
        ({"studies": {"runs": {"corpora": "demo"}}}, "Rename the study"),
        ({"models": {"../up": {"weights": "a/b"}}}, "models.../up: a name starts with"),
        ({"models": {"mine": {}}}, "models.mine: the key `weights` is required"),
        ({**study(), "models": {"minilm": {"weights": "./absent"}}}, "./absent is not a folder"),
        (corpus(format="PubTator"), "Did you mean 'pubtator'?"),
        (corpus(level="documents"), "Did you mean 'document'?"),
        (corpus(format="ddi-xml", level="document"), "has no document-level relations"),
        (corpus(files={"train": "a", "valid": "b"}), "Did you mean 'validation'?"),
        (corpus(files={"train": "absent.txt"}), "corpora.mine.files.train: absent.txt does not"),
        (corpus(hold_out={"sed": 1}), "Did you mean 'seed'?"),
        ({"local_data": "absent"}, "absent is not a folder"),
    ],
)
def test_a_mistake_is_named_before_any_job_starts(given, message):
    with pytest.raises(UserError, match=re.escape(message)):
        Plan(load_config(given))


def test_a_list_is_a_grid_and_what_is_left_out_has_a_default():
    # YAML reads 5e-5 as text.
    found = jobs(study(seeds=[1, 2, 1], settings={"learning_rate": ["5e-5", 1e-4], "prompt": True}))
    assert [(settings(job)["learning_rate"], job.seed) for job in found] == [
        (rate, seed) for rate in (5e-5, 1e-4) for seed in (1, 2)
    ]
    assert {(settings(job)["epochs"], settings(job)["prompt"]) for job in found} == {(12, True)}
    assert (
        len({job.folder for job in found}),
        len({job.point.changes["instances"] for job in found}),
    ) == (4, 1)


def test_later_layers_of_settings_win():
    given = study(
        extends="demo",
        augmentations="none",
        seeds=1,
        models=["minilm", "distilbert"],
        settings={"context": 1, "max_length": 50},
        overrides=[{"model": "distilbert", "corpus": "demo", "settings": {"context": 3}}],
    )
    given["models"] = {"minilm": {"settings": {"max_length": 60, "context": 4}}}
    given["corpora"] = {"demo": {"settings": {"context": 2}}}
    found = [settings(job) for job in jobs(given)]
    assert [(s["batch_size"], s["max_length"], s["context"]) for s in found] == [
        (16, 60, 2),
        (16, 50, 3),
    ]


def test_a_corpuss_place_follows_its_content_and_not_its_path_or_credits(tmp_path):
    copy = tmp_path / "copy.txt"
    copy.write_bytes((DEMO / "train.txt").read_bytes())
    original = jobs(corpus())[0].folder
    assert jobs(corpus(files={"train": str(copy)}, citation="Ours"))[0].folder == original
    assert jobs(corpus(sentence_distance=1))[0].folder != original
    copy.write_bytes(copy.read_bytes().replace(b"caused", b"causes"))
    assert jobs(corpus(files={"train": str(copy)}))[0].folder != original


def test_the_reference_names_every_setting_and_format():
    reference = (HOME / "config/README.md").read_text()
    assert [name for name in (*SETTING_NAMES, *FORMATS) if f"`{name}`" not in reference] == []


def test_the_catalogue_gives_every_credit():
    for entry in (*load_config({}).corpora.values(), *load_config({}).knowledge.values()):
        assert {"licence", "citation"} <= entry.model_fields_set
