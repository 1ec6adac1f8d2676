import pytest
from synthetic_study import Shape, SyntheticStudy, usual_skill

from biorebench.report.findings import Findings
from biorebench.study.config import load_config
from biorebench.study.plan import Plan

SMALL = Shape((20, 15, 40), 4, 0.3)


@pytest.fixture
def invented(tmp_path, monkeypatch):
    """Makes a study in the working folder. Unless told not to, it trains it whole."""
    monkeypatch.chdir(tmp_path)

    def invent(study, skill=usual_skill, whole=True, words=None, **sections):
        config = load_config({"study": "mine", "studies": {"mine": study}, **sections})
        shapes = dict.fromkeys(config.studies["mine"].corpora, SMALL)
        made = SyntheticStudy(Plan(config), shapes, skill, words)
        made.train(made.jobs if whole else [])
        made.findings = lambda: Findings(made.record)
        return made

    return invent
