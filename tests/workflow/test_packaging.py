"""The workflow as users install it: from a wheel or a git URL, away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import yaml
from project import Project, small_study

from biorebench.study.home import HOME


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_runs_outside_the_checkout(tmp_path, tiny_bert, origin):
    source = f"git+{HOME.as_uri()}"
    if origin == "wheel":
        # By way of the source archive, as `build` does for a release.
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, HOME], check=True)
        (source,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "venv", with_pip=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--no-deps", source], check=True)
    # The dependencies are borrowed, to save gigabytes. The editable checkout does not come along.
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    config = {
        "models": {"minilm": {"weights": str(tiny_bert)}},
        "studies": {"demo": {"seeds": [1], "settings": {"epochs": 1, "max_length": 64}}},
    }
    (tmp_path / "work").mkdir()
    project = Project(tmp_path / "work", config, launcher=tmp_path / "venv/bin/biorebench")
    assert str(packages / "biorebench/bundle/Snakefile") in project.run()
    assert project.table("scores")[0]["status"] == "finished"
    project.run("--report", "report.html")
    assert "What won" in (tmp_path / "work/report.html").read_text()


@pytest.mark.slow
def test_runs_as_the_module_that_the_workflow_catalog_deploys(tmp_path, tiny_bert):
    for folder in ("config", "profiles"):
        shutil.copytree(HOME / folder, tmp_path / folder)
    project = small_study(tmp_path, tiny_bert)
    with (tmp_path / "config/config.yaml").open("w") as stream:
        yaml.safe_dump(project.config, stream)
    (tmp_path / "workflow").mkdir()
    (tmp_path / "workflow/Snakefile").write_text(
        'configfile: "config/config.yaml"\n'
        f'module deployed:\n    snakefile: "{HOME}/workflow/Snakefile"\n    config: config\n'
        "use rule * from deployed\n"
    )
    for arguments in ([], ["--report", "report.html"]):
        subprocess.run([sys.executable, "-m", "snakemake", *arguments], cwd=tmp_path, check=True)
    assert project.table("scores")[0]["status"] == "finished"
    assert "What won" in (tmp_path / "report.html").read_text()
