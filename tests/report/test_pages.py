"""The report as a reader gets it, from a study whose every text tries to be code."""

import csv
import shutil
import subprocess
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from browser import find, offline_browser, open_item, saved
from markdown_it import MarkdownIt
from markupsafe import Markup
from selenium.webdriver.support.select import Select

from biorebench.report.items import Item
from biorebench.report.tables import write_tables

SCRIPT, FORMULA, SIGNS = "</script><script>console.error(1)</script>", "=SUM(A1)", "50%_a&b"
TITLE = (
    f"{FORMULA} <img src=x onerror=console.error(2)> {SIGNS} $x^{{y$ | *z* \\input{{a}} "
    "--\N{GREEK SMALL LETTER ALPHA}"
)
LABELS = [SCRIPT, FORMULA, SIGNS, "[1]"]


@pytest.fixture
def hostile(invented):
    study = {"corpora": "chemprot", "models": ["minilm", "bert-base"], "seeds": [1, 2, 3]}
    study |= {
        "augmentations": ["none", "mure"],
        "training_sizes": {"documents": [5, 9], "seeds": [1, 2]},
    }
    return invented(
        {**study, "settings": {"epochs": 2, "batch_size": [8, 16]}},
        words=["\N{DNA DOUBLE HELIX}", SCRIPT, FORMULA, SIGNS, "<!--", "and"],
        models={"minilm": {"title": TITLE}},
        corpora={
            "chemprot": {"relations": LABELS, "title": "{C}", "note": SCRIPT, "citation": SCRIPT}
        },
    )


def test_users_text_stays_text_in_every_format_of_every_table(hostile):
    write_tables(hostile.findings(), Path("tables"))
    cells = set()
    for path in Path("tables").rglob("*.tsv"):
        with path.open(newline="") as stream:
            cells |= {cell for row in csv.reader(stream, delimiter="\t") for cell in row}
    assert {f"'{FORMULA}", f"'{TITLE}", SIGNS} <= cells
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)

    for name, texts in (("scores", [TITLE]), ("labels", LABELS)):
        page = MarkdownIt().enable("table").render(Path(f"tables/manuscript/{name}.md").read_text())
        assert all(text in Markup(page).striptags() for text in texts)
        assert not any(tag in page for tag in ("<script", "<img", "<em>"))
    latex = Path("tables/manuscript/scores.tex").read_text()
    assert (
        r"50\%\_a\&b \$x{\textasciicircum}\{y\$ {\textbar} {*}z{*} {\textbackslash}input" in latex
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
@pytest.mark.slow
def test_every_table_compiles_with_the_packages_that_it_names(hostile):
    write_tables(hostile.findings(), Path("tables"))
    tables = "\n".join(path.read_text() for path in Path("tables/manuscript").glob("*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    Path("all.tex").write_text(f"{preamble}\n{tables}\\end{{document}}")
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "all.tex"], text=True)
    assert "Output written" in log
    assert "Missing character" not in Path("all.log").read_text()


def test_the_report_and_its_error_page_work_offline(hostile, command, tmp_path):
    Path(hostile.jobs[-1].pointer).unlink()
    assert "1 of its" in command("report", "mine")
    report, findings = tmp_path / "report.html", hostile.findings()
    plain, augmented = findings.scored[:2]
    gold = findings.answers("chemprot").gold

    def mostly_wrong(finding):
        errors = [each for said in finding.said for each in said ^ gold]
        return {each for each in errors if errors.count(each) >= 2}

    with offline_browser() as browser:
        browser.get(report.as_uri())
        summary = find(browser, "//*[@id='summary']")
        assert 0 <= summary.rect["y"] < 100
        assert all(
            text in summary.text for text in ("unfinished", "What won", TITLE, SCRIPT, "SHA-256")
        )

        open_item(browser, report, "Corpora", "Relation labels")
        assert all(label in find(browser, "//table").text for label in LABELS)
        assert r"50\%\_a\&b" in saved(browser, tmp_path / "labels.tex").decode()
        open_item(browser, report, "Figures", "Training size")
        assert find(browser, "//img").get_property("naturalWidth") > 1000
        assert saved(browser, tmp_path / "sizes.pdf").startswith(b"%PDF")

        open_item(browser, report, "Errors", "chemprot")
        find(browser, "//article")
        assert all(text in find(browser, "//main").text for text in (SCRIPT, FORMULA, SIGNS))
        # Emoji come before most of them, and count twice in a JavaScript string.
        marked = browser.execute_script(
            "return [...document.querySelectorAll('main p mark')].map(m => m.textContent)"
        )
        assert {words.split("-")[0] for words in marked} == {"chemical", "gene"}
        assert all(words.split("-")[1].isdigit() for words in marked)

        def shown(**choices):
            for name, value in choices.items():
                Select(browser.find_element("id", name)).select_by_value(value)
            return int(browser.find_element("id", "count").text.split()[-1].rstrip("."))

        invented = {each for said in plain.said for each in said - gold}
        assert shown(kind="false positives") == len(invented)
        assert shown(relation=SCRIPT) == sum(each.label == SCRIPT for each in invented) > 0
        missed = gold - set.intersection(*plain.said)
        assert shown(relation="", kind="false negatives") == len(missed)
        before, after = mostly_wrong(plain), mostly_wrong(augmented)
        assert shown(cell="1", kind="fixed") == len(before - after) > 0
        assert shown(kind="broken") == len(after - before)


def test_a_page_that_a_browser_would_leave_blank_comes_as_a_download():
    item = Item("big.html", b"a" * 2_000_000, "Errors", {}, "Errors.").fitted()
    assert (item.file, "download" in item.caption) == ("big.html.zip", True)
    assert len(zipfile.ZipFile(BytesIO(item.content)).read("big.html")) == 2_000_000


def test_report_says_what_is_wrong_with_its_arguments(invented, refusal):
    assert "No study has started" in refusal("report")
    invented({"corpora": "bc5cdr"}, whole=False)
    assert "Did you mean 'mine'?" in refusal("report", "--config", "study=mien")
    assert "ends in .html" in refusal("report", "-o", "report.pdf")
