"""The workflow as users install it: from a wheel or a git URL, away from the checkout."""

import subprocess
import sys
import sysconfig
import venv

import pytest
from project import Project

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
