"""The manual is true to the code: its reference, its links and its how-tos."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from config_reference import PAGE, SECTIONS, defaults, meanings, rewritten
from project import Project

from biorebench.study.home import HOME

PAGES = [HOME / "README.md", PAGE, *sorted(HOME.glob("docs/*.md"))]


def test_the_config_reference_is_the_one_that_make_docs_writes():
    assert PAGE.read_text() == rewritten(PAGE.read_text())


@pytest.mark.parametrize("name", SECTIONS)
def test_the_config_reference_explains_every_key(name):
    for key in defaults(SECTIONS[name]):
        assert f"| {meanings(SECTIONS[name])[key]} |" in PAGE.read_text()


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(HOME)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.slow
def test_the_how_to_adds_a_model_knowledge_and_a_method(tmp_path, tiny_bert):
    """In a copy of the checkout, with a tiny model and one seed."""
    for folder in ("src", "workflow", "config", "profiles", "envs", "resources/demo"):
        shutil.copytree(HOME / folder, tmp_path / folder)
    shutil.copy(HOME / "Snakefile", tmp_path)
    shutil.copytree(tiny_bert, tmp_path / "my-bert")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PYTHONPATH": str(tmp_path / "src")}
    methods, cells = tmp_path / "src/biorebench/instances/methods.py", []
    project = Project(tmp_path, {"study": "mine"})

    def run(script):
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, check=True)

    page = (HOME / "docs/extending.md").read_text()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if language == "yaml":
            config = yaml.safe_load(block) | {"threads": 1}
            config.setdefault("models", {})["minilm"] = {"weights": str(tiny_bert)}
            study = config["studies"]["mine"]
            study |= {"seeds": 1, "settings": {"epochs": 1, "max_length": 64}}
            (tmp_path / "my.yaml").write_text(json.dumps(config))
        elif language == "tsv":
            (tmp_path / "texts.tsv").write_text(block)
        elif language == "python":
            methods.write_text(f"{methods.read_text()}\n{block}")
        else:
            run(block)
            cells += [
                "{model}/{method}/{augmentation}".format(**row) for row in project.table("scores")
            ]
    assert {"my-bert/one-pass/none", "minilm/one-pass/my-texts", "minilm/with-types/none"} < {
        *cells
    }

    before = project.stored_runs()
    methods.write_text(methods.read_text().replace("[:7]", "[:1]"))
    run("biorebench run --forcerun build_instances --configfile my.yaml")
    assert len(project.stored_runs().items() - before.items()) == 1
    run("biorebench export --cell with-types; biorebench predict model resources/demo/test.txt")
