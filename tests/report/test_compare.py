import csv
from pathlib import Path

import pytest
from builders import DEMO

from biorebench.report.tables import write_tables


def predictions(path, keep):
    rows = [line for line in (DEMO / "test.txt").read_text().splitlines() if "\tCID\t" in line]
    path.write_text("\n".join(row for number, row in enumerate(rows) if keep(number)))
    return path


def test_two_files_are_compared_as_score_counts_them(tmp_path, command, refusal):
    a, b = (
        predictions(tmp_path / "a.tsv", lambda n: n % 2),
        predictions(tmp_path / "b,c", lambda n: n % 9),
    )
    found = command("compare", "demo", a, b, "--json")
    f1 = [command("score", "demo", file, "--json")["f1"] for file in (a, b)]
    assert found["difference"] == pytest.approx(f1[1] - f1[0])
    assert 0 < found["low"] < found["difference"] < found["high"]
    assert found["p"] < 0.001
    same = command("compare", "demo", a, a, "--json")
    assert [same[key] for key in ("difference", "low", "high", "p")] == [0, 0, 0, 1]
    assert "A and B: one run" in command("compare", "demo", a, b)

    unlucky = predictions(tmp_path / "d.tsv", lambda n: n % 30)
    seeds = command("compare", "demo", f"{a},{unlucky}", b, "--json")
    assert (seeds["a"]["runs"], seeds["p"] > 0.05) == (2, True)
    assert "twice" in refusal("compare", "demo", f"{a},{a}", b)
    assert "absent.tsv: No such file" in refusal("compare", "demo", a, tmp_path / "absent.tsv")


def test_two_cells_get_the_tables_test_and_a_file_can_be_set_against_a_cell(
    invented, command, refusal
):
    study = {"corpora": ["bc5cdr", "ddi"], "models": ["minilm", "bert-base"]}
    made = invented({**study, "augmentations": ["none", "mure-full-graph"]})
    write_tables(made.findings(), Path("tables"))
    row = list(
        csv.DictReader(Path("tables/comparisons.tsv").read_text().splitlines(), delimiter="\t")
    )[-1]
    found = command("compare", "ddi", "bert-base", "BERT-base/mure-full-graph", "--json")
    assert [f"{found[key]:.2f}" for key in ("difference", "low", "high")] == [
        row[key] for key in ("difference", "low", "high")
    ]
    assert (f"{found['p']:.3g}", found["b"]["leakage"]) == (row["p"], "LEAKS")

    runs = made.findings().of_corpus("ddi")[0].finished
    files = ",".join(str(run.folder.predictions("test")) for run in runs)
    assert command("compare", "ddi", "minilm", files, "--study", "mine", "--json")["p"] == 1
    assert "fits several cells" in refusal("compare", "ddi", "none", "minilm")
    assert "neither a file nor a cell" in refusal("compare", "ddi", "minlm", "minilm")
    assert "no corpus 'cpi'" in refusal("compare", "cpi", "bert-base", "minilm")
