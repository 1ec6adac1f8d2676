"""The catalogue's corpora against their published counts and the authors' splits."""

import re
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from builders import load_paths

from biorebench.cli.corpora import open_corpus
from biorebench.corpus.model import SPLITS
from biorebench.instances.candidates import candidates_of
from biorebench.storage.files import read_tsv

# Documents, then mentions by type, then relations by label.
COUNTS = {
    ("bc5cdr", "train"): (500, [5203, 4182], [1038]),
    ("bc5cdr", "validation"): (500, [5347, 4244], [1012]),
    ("bc5cdr", "test"): (500, [5385, 4424], [1066]),
    ("chemprot", "train"): (1020, [13017, 12735], [768, 2254, 173, 235, 727]),
    ("chemprot", "validation"): (612, [8004, 7563], [550, 1094, 116, 199, 457]),
    ("chemprot", "test"): (800, [10810, 10018], [665, 1661, 195, 293, 644]),
    ("chemprot", "sample"): (50, [683, 606], [78, 89, 13, 14, 45]),
    ("ddi", "train validation unused"): (714, [1437, 9425, 504, 3399], [826, 1687, 189, 1319]),
    ("ddi", "test"): (191, [369, 1864, 140, 667], [221, 360, 96, 302]),
    ("ppim-gold", "train validation"): (597, [8833], [752]),
    ("ppim-gold", "test"): (635, [1465], [869]),
    ("cpi-draft", "train validation test"): (1896, [3806, 4493], [3495]),  # one is listed twice
    ("chemdisgene", "train validation test"): (523, [5739, 2931, 5578], [490, 82]),
    ("biored", "train validation test"): (
        600,
        [175, 4429, 5545, 6697, 2192, 1381],
        [3387, 89, 39, 4, 55, 13, 1150, 1766],
    ),
}


@pytest.mark.parametrize("corpus", sorted({corpus for corpus, _ in COUNTS}))
def test_counts_are_the_published_ones(real_data, command, corpus):
    found = command("inspect", corpus, "--json")["splits"]
    for names, expected in ((names, n) for (name, names), n in COUNTS.items() if name == corpus):
        splits = [found[name] for name in names.split()]
        details = [
            sum((Counter(split[key]) for split in splits), Counter())
            for key in ("mentions_by_type", "relations_by_label")
        ]
        by_name = [[count for _, count in sorted(detail.items())] for detail in details]
        assert (sum(split["documents"] for split in splits), *by_name) == expected


def test_candidates_are_the_listed_pairs_or_those_in_the_window(real_data, command):
    assert command("inspect", "ddi", "--json")["splits"]["test"]["candidates"] == 5716
    cpi = command("inspect", "cpi-draft", "--json")["splits"].values()
    assert sum(split["candidates"] for split in cpi) == 3496 + 2467 - 1
    cdr = command("inspect", "bc5cdr", "--json")["splits"].values()
    reached = sum(split["recall_ceiling"] * split["relations"] for split in cdr) / 3116
    assert reached == pytest.approx(94.2, abs=0.3)


def splits_of(name):
    splits = open_corpus(name, [])[1].splits
    return {document.id: split for split in SPLITS for document in splits[split].documents}


def test_chemdisgene_has_the_authors_splits(real_data):
    assert splits_of("chemdisgene") == dict(read_tsv(real_data / "expected/splits/chemdisgene.tsv"))


def test_ddi_has_the_authors_splits(real_data):
    with zipfile.ZipFile(real_data / "corpora/ddi/DDICorpus-2013.zip") as archive:
        ids = {
            Path(name).stem: re.search(rb'<document id="(.*?)"', archive.read(name))[1].decode()
            for name in archive.namelist()
            if name.endswith(".xml") and "DrugNER" not in name
        }
    expected = {ids[file]: split for file, split in read_tsv(real_data / "expected/splits/ddi.tsv")}
    assert {id_: split for id_, split in splits_of("ddi").items() if id_ in expected} == expected
    assert Counter(splits_of("ddi").values()) == {"train": 550, "validation": 101, "test": 191}


def test_chemprots_relation_table_gives_its_gold_standard(real_data, tmp_path):
    folder = real_data / "corpora/chemprot/chemprot_training"
    for file in folder.iterdir():
        if "gold_standard" not in file.name:
            shutil.copy(file, tmp_path)
    ours, official = (
        load_paths({"train": p}, format="biocreative-tsv") for p in (tmp_path, folder)
    )
    assert ours.splits == official.splits


def test_upstream_archives_give_what_their_unpacked_files_do(real_data, tmp_path, monkeypatch):
    expected = {name: open_corpus(name, [])[1] for name in ("bc5cdr", "chemprot")}
    for name in expected:
        (tmp_path / "corpora" / name).mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "corpora/bc5cdr/CDR_Data.zip", "w") as archive:
        for file in (real_data / "corpora/bc5cdr").iterdir():
            archive.write(file, f"CDR_Data/CDR.Corpus.v010516/{file.name}")
    with zipfile.ZipFile(tmp_path / "corpora/chemprot/ChemProt_Corpus.zip", "w") as archive:
        for folder in (real_data / "corpora/chemprot").iterdir():
            inner = shutil.make_archive(tmp_path / folder.name, "zip", folder.parent, folder.name)
            archive.write(inner, f"ChemProt_Corpus/{folder.name}.zip")
    monkeypatch.setenv("BIOREBENCH_DATA", str(tmp_path))
    assert {name: open_corpus(name, [])[1] for name in expected} == expected


def test_ppims_gold_mentions_give_the_answer_away(real_data, command, tmp_path):
    (tmp_path / "said.tsv").write_text("9119005\t414283\t100155402\tPPIm\n")
    scored = command("score", "ppim-gold", tmp_path / "said.tsv", "--json")
    baseline = scored["call-everything"]
    assert (scored["tp"], baseline["tp"], baseline["tp"] + baseline["fp"]) == (1, 817, 1147)


def test_quans_filter_keeps_the_whole_gold(real_data, command):
    found = command("inspect", "ddi-filtered", "--json")["splits"]["test"]
    assert found["relations"] == 979
    assert found["candidates"] < 0.7 * 5716
    assert 98 < found["recall_ceiling"] < 100


def test_bioreds_relations_join_mentions_of_its_pairs(real_data):
    corpus = open_corpus("biored", [])[1]
    assert [len(corpus.splits[split].gold) for split in SPLITS] == [4178, 1162, 1163]
    # One training relation joins a gene and a variant, which is none of BioRED's eight pairs.
    assert [count for note, count in corpus.notes.items() if "misses" in note] == [1]


def test_bc5cdr_is_the_same_from_bioc_as_from_pubtator(real_data):
    folder = real_data / "corpora/bc5cdr"
    bioc = load_paths({"train": folder / "CDR_TrainingSet.BioC.xml"}, format="bioc")
    plain = load_paths({"train": folder / "CDR_TrainingSet.PubTator.txt"})

    def candidates(corpus):
        return [candidates_of(each, corpus.task) for each in corpus.splits["train"].documents]

    assert (bioc.task, bioc.splits["train"].gold) == (plain.task, plain.splits["train"].gold)
    assert candidates(bioc) == candidates(plain)


@pytest.mark.parametrize(
    ("brat", "xml"), [("Train", "Train"), ("Test", "Test/Test for DDI Extraction task")]
)
def test_ddi_has_the_same_relations_from_brat_as_from_xml(real_data, brat, xml):
    def relations(path, name):
        split = load_paths({"train": real_data / "corpora/ddi" / path}, format=name).splits["train"]
        # The editions share no ids, so a mention is known by its type and the text up to its end.
        known = {
            (document.id, m.id): (m.type.lower(), "".join(document.text[: m.end].split()))
            for document in split.documents
            for m in document.mentions
        }
        return Counter(
            (label.lower(), frozenset([known[document, head], known[document, tail]]))
            for document, head, tail, label in split.gold
        )

    from_brat = relations(f"DDICorpus-2013(BRAT).zip/DDICorpusBrat/{brat}", "brat")
    assert from_brat == relations(f"DDICorpus-2013.zip/DDICorpus/{xml}", "ddi-xml")
