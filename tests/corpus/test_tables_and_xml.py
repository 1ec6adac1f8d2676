import csv
import json
import zipfile

import pytest
from builders import load_paths, load_texts

from biorebench.corpus.model import Relation
from biorebench.corpus.parquet import read_documents, write_documents
from biorebench.errors import UserError

TABLES = {
    "x_abstracts.tsv": '7\tA\u2009title\t"NA blocks NA kinase.\n',
    "x_entities.tsv": "7\tT1\tCHEMICAL\t9\t11\tNA\n7\tT2\tGENE\t19\t28\tNA kinase\n",
    "x_relations.tsv": "7\tCPR:4\tY \tINHIBITOR\tArg1:T1\tArg2:T2\n"
    "7\tCPR:4\tY \tDOWNREGULATOR\tArg1:T1\tArg2:T2\n"
    "7\tCPR:2\tN \tREGULATOR\tArg1:T1\tArg2:T2\n",
}
DDI = """<document id="d">
<sentence id="s0" text=""/>
<sentence id="s1" text="See below."/>
<sentence id="s2" text="Alpha and beta blockers&#10;slow corumide.">
<entity id="e0" charOffset="0-4;15-22" type="group" text="Alpha blockers"/>
<entity id="e1" charOffset="10-22" type="group" text="beta blockers"/>
<entity id="e2" charOffset="29-36" type="drug" text="corumide"/>
<pair id="p0" e1="e0" e2="e1" ddi="false"/>
<pair id="p1" e1="e0" e2="e2" ddi="true" type="effect"/>
<pair id="p2" e1="e1" e2="e2" ddi="true"/>
</sentence></document>"""
CPI = """<corpus><document id="d"><sentence id="s" text="Ril binds KX1.">
<entity id="e0" origId="12" charOffset="0-3" type="compound" text="Ril"/>
<entity id="e1" origId="P1,P2" charOffset="10-13" type="protein" text="KX1"/>
<pair id="i0" e1="e0" e2="e1" interaction="True"/>
<pair id="i1" e1="e0" e2="e1" interaction="True"/>
</sentence></document></corpus>"""


def load_tables(folder, old="", new=""):
    for name, text in TABLES.items():
        (folder / name).write_bytes(text.replace(old, new).encode())
    return load_paths({"train": folder}, format="biocreative-tsv")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\t\n\n"])
def test_tables_give_each_evaluated_relation_once(tmp_path, line_end):
    corpus = load_tables(tmp_path, "\n", line_end)
    assert corpus.splits["train"].gold == [Relation("7", "T1", "T2", "CPR:4")]
    assert [m.text for m in corpus.splits["train"].documents[0].mentions] == ["NA", "NA kinase"]
    assert sorted(corpus.notes.values()) == [1, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t9\t11", "\t8\t10", r"x_entities.tsv, line 1: the offsets 8-10"),
        ("\t19\t", "\tx\t", r"x_entities.tsv, line 2: the offsets 'x'"),
        ("\tGENE", "", r"x_entities.tsv, line 2: too few columns"),
        ("\tT2\t", "\tT1\t", r"x_entities.tsv, line 2: T1 occurs twice"),
        ("Arg2:T2", "Arg2:T9", r"x_relations.tsv, line 1: 7 has no mention 'T9'"),
    ],
)
def test_a_broken_table_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        load_tables(tmp_path, old, new)


def test_ddi_keeps_its_own_sentences_and_pairs(tmp_path):
    split = load_texts(tmp_path, DDI, format="ddi-xml").splits["train"]
    (document,) = split.documents
    spans = [document.text[m.start : m.end] for m in document.mentions]
    assert spans == ["Alpha and beta blockers", "beta blockers", "corumide"]
    assert len(document.sentences) == 2
    assert document.listed_pairs == (("e0", "e1"), ("e0", "e2"), ("e1", "e2"))
    assert split.gold == [Relation("d", "e0", "e2", "effect"), Relation("d", "e1", "e2", "int")]
    write_documents(tmp_path / "d.parquet", [document])
    assert read_documents(tmp_path / "d.parquet") == [document]


def test_cpi_has_exclusive_ends_and_lists_of_ids(tmp_path):
    split = load_texts(tmp_path, CPI, format="cpi-xml").splits["train"]
    assert split.documents[0].mentions[1].concepts == ("P1", "P2")
    assert split.documents[0].listed_pairs == (("e0", "e1"),)
    assert split.gold == [Relation("d", "e0", "e1", "interaction")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("29-36", "28-35", "train.txt, line 7, entity e2: the offsets"),
        ("0-4;15-22", "0-4;15-99", "entity e0: the offsets"),
        ("29-36", "29", "entity e2: write charOffset"),
        ('e2="e1"', 'e2="e7"', "pair p0: its document has no entity e7"),
        ('"false"', '"maybe"', "pair p0: `ddi` must be true or false"),
        (' type="drug"', "", "entity e2: add the attribute `type`"),
        ("See below", "See & below", "train.txt, line 3: broken XML"),
    ],
)
def test_broken_xml_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        load_texts(tmp_path, DDI.replace(old, new), format="ddi-xml")


def test_drugprots_layout_with_headers_and_a_further_column(tmp_path):
    clean = load_tables(tmp_path).splits
    (folder := tmp_path / "drugprot").mkdir()
    (folder / "D_ABSTRACS.TSV").write_text("PMID\tTitle\tAbstract\n" + TABLES["x_abstracts.tsv"])
    header = "My entities\n\ndoc_id\tid\ttype\tstart\tend\ttext\n"
    (folder / "d_entities.tsv").write_text(header + TABLES["x_entities.tsv"])
    for row in ("Arg1:T1\tArg2:T2", "Arg1:T1\tArg2:T2\t0.9", "Arg2:T2\tArg1:T1", "T1\tT2\tsure"):
        (folder / "d_relations.tsv").write_text(f"7\tCPR:4\t{row}\n")
        corpus = load_paths({"train": folder}, format="biocreative-tsv")
        assert (corpus.splits, corpus.notes["header and title rows skipped"]) == (clean, 3)


@pytest.mark.parametrize(
    ("delimiter", "quoting"),
    [(",", csv.QUOTE_MINIMAL), (";", csv.QUOTE_MINIMAL), ("\t", csv.QUOTE_ALL)],
)
def test_a_spreadsheets_copy_of_the_tables_gives_the_same(tmp_path, delimiter, quoting):
    clean = load_tables(tmp_path)
    for name, text in TABLES.items():
        with (tmp_path / name).open("w", encoding="utf-8-sig", newline="") as stream:
            rows = [*(line.split("\t") for line in text.splitlines()), ["", "", ""]]
            csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert load_paths({"train": tmp_path}, format="biocreative-tsv") == clean


def test_drugprots_entry_reads_its_archives_layout(tmp_path, command):
    (folder := tmp_path / "corpora/drugprot").mkdir(parents=True)
    with zipfile.ZipFile(
        folder / "drugprot-training-development-test-background.zip", "w"
    ) as archive:
        for split, ids, genes in (
            ("training", "123", ["GENE-Y", "GENE-N", "GENE-N"]),
            ("development", "4", ["GENE"]),
        ):
            tables = {
                "abstracs": "{}\tNA blocks KX.\tYes.\n",
                "entities": "{0}\tT1\tCHEMICAL\t0\t2\tNA\n{0}\tT2\t{1}\t10\t12\tKX\n",
                "relations": "{}\tINHIBITOR\tArg1:T1\tArg2:T2\n",
            }
            for name, row in tables.items():
                place = f"drugprot-gs-training-development/{split}/drugprot_{split}_{name}.tsv"
                archive.writestr(place, "".join(map(row.format, ids, genes)))
    config = {"local_data": str(tmp_path), "corpora": {"drugprot": {"hold_out": {"validation": 1}}}}
    (tmp_path / "my.yaml").write_text(json.dumps(config))
    found = command("inspect", "drugprot", "--configfile", tmp_path / "my.yaml", "--json")
    assert [(each["documents"], each["recall_ceiling"]) for each in found["splits"].values()] == [
        (2, 100),
        (1, 100),
        (1, 100),
    ]
