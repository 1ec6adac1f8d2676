import json
import re
import shutil
import zipfile

import pytest
from builders import DEMO, bioc_json, pubtator

from biorebench.cli.main import main


def test_shows_totals_licence_and_origin(command):
    printed = command("inspect", "demo")
    assert "demo: 155 documents" in printed
    assert "Licence: MIT" in printed
    assert "model-written" in printed


def test_a_users_corpus_needs_only_a_config(command, tmp_path):
    entry = f"{{format: pubtator, files: {{train: {DEMO}/train.txt, test: {DEMO}/test.txt}}}}"
    (tmp_path / "my.yaml").write_text(f"\ufeffcorpora:\r\n  mine: {entry}\r\n")
    found = command("inspect", "mine", "--configfile", tmp_path / "my.yaml", "--json")
    assert (found["documents"], list(found["splits"])) == (130, ["train", "validation", "test"])


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("bc5cdr/CDR_TestSet.PubTator.txt", ("pubtator", 500, 9809, 1066)),
        ("chemprot/chemprot_sample", ("biocreative-tsv", 50, 1289, 239)),
        ("ddi/DDICorpus-2013.zip/DDICorpus/Train", ("ddi-xml", 714, 14765, 4021)),
        ("biored", ("pubtator", 600, 20419, 6503)),
        ("ppim", ("bioc", 1232, 10298, 752 + 869)),
        ("cpi", ("cpi-xml", 1896, 8299, 3495)),
    ],
)
def test_tells_the_format_of_a_file_or_folder(real_data, command, path, expected):
    found = command("inspect", real_data / "corpora" / path, "--json")
    assert tuple(found[key] for key in ("format", "documents", "mentions", "relations")) == expected


def test_wrong_names_and_paths_get_a_short_message(refusal, tmp_path):
    assert "Did you mean 'chemprot'?" in refusal("inspect", "ChemPort")
    assert "none.yaml: No such file" in refusal("inspect", "demo", "--configfile", "none.yaml")
    (tmp_path / "my.yaml").write_text("study: demo\nmodels:\n\tmine: x\n")
    message = refusal("inspect", "demo", "--configfile", tmp_path / "my.yaml")
    assert "my.yaml, line 3: not valid YAML" in message
    (tmp_path / "my.yaml").write_text("study: demo\nthreads: 1\nstudy: laptop\n")
    message = refusal("inspect", "demo", "--configfile", tmp_path / "my.yaml")
    assert "line 3: not valid YAML (the key 'study' occurs twice" in message


def test_a_folder_gives_its_splits_and_an_entry_that_reads_them_again(command, tmp_path):
    for split, name in (
        ("train", "MyTrainingSet.txt"),
        ("validation", "dev/a.txt"),
        ("test", "x_test.txt"),
    ):
        (tmp_path / "data" / name).parent.mkdir(exist_ok=True)
        shutil.copy(DEMO / f"{split}.txt", tmp_path / "data" / name)
    (tmp_path / "data/dev/statistics.txt").write_text("25 documents")
    printed = command("inspect", tmp_path / "data")
    assert "of no split: statistics.txt" in printed
    (tmp_path / "my.yaml").write_text(printed[printed.index("# For your config") :])
    pasted = command("inspect", "my-data", "--configfile", tmp_path / "my.yaml", "--json")
    assert pasted["splits"] == command("inspect", tmp_path / "data", "--json")["splits"]
    assert [split["documents"] for split in pasted["splits"].values()] == [90, 25, 40]


def test_it_shows_balance_and_links_and_every_problem_with_its_line(tmp_path, capsys):
    text = pubtator(
        "1", "[a|Gene|1] binds [b|Gene|2], not [c|Gene|3] or [d|Gene|-].", "", ["binds 2 1"]
    )
    (tmp_path / "a.txt").write_text(
        text + "".join(f"1\t0\t{end}\tzz\tGene\t9\n" for end in range(1, 13))
    )
    with pytest.raises(SystemExit):
        main(["inspect", str(tmp_path / "a.txt"), "--json"])
    printed = capsys.readouterr()
    found = json.loads(printed.out)
    split = found["splits"]["all"]
    assert (split["candidates"], split["positive_candidates"], split["linked_by_type"]) == (
        3,
        1,
        {"Gene": 3},
    )
    assert re.findall(r"a.txt, line (\d+)", printed.err) == list(map(str, range(9, 21)))
    assert len(found["problems"]) == 12


def test_a_document_in_two_splits_is_named(refusal, tmp_path):
    for name in ("train", "test"):
        shutil.copy(DEMO / "test.txt", tmp_path / f"{name}.txt")
    assert "share the documents test-1, " in refusal("inspect", tmp_path)


def test_of_nested_archives_with_each_split_in_two_formats_one_is_read(command, tmp_path):
    (tmp_path / "all").mkdir()
    for split in ("train", "test"):
        with zipfile.ZipFile(tmp_path / f"all/{split}.zip", "w") as archive:
            archive.write(DEMO / f"{split}.txt", "a.PubTator")
            archive.writestr("a.json", bioc_json((DEMO / f"{split}.txt").read_text()))
    found = command(
        "inspect", shutil.make_archive(tmp_path / "outer", "zip", tmp_path / "all"), "--json"
    )
    assert ([each["documents"] for each in found["splits"].values()], len(found["left_out"])) == (
        [90, 40],
        2,
    )
