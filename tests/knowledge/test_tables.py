import io
import os
import pickle
import zipfile

import numpy as np
import polars as pl
import pytest
import services
from hypothesis import given
from hypothesis import strategies as st
from knowledge_files import chemicals, ctd_text, source_of, write_gensim
from loopback import serving

from biorebench.errors import UserError
from biorebench.knowledge.tables import read_source
from biorebench.sources.source import Source
from biorebench.storage.files import write_tsv
from biorebench.storage.tables import scan_table

TEXTS = [("D1", 'A "mild" drug, old; cheap.'), ("NA", "Sodium."), ("007", "Two words")]
VECTORS = [("D1", [0.5, -1.0, 2.0]), ("007", [0.0, 1.0, 0.25])]


@pytest.fixture
def read(tmp_path):
    def rows(source, *given):
        source = source_of(tmp_path / source, *given) if given else source
        read_source(source, False, tmp_path / "table")
        rows.notes = +source.notes
        return scan_table(tmp_path / "table").drop("place", strict=False).collect().rows()

    return rows


@pytest.mark.parametrize(
    "content",
    [
        'id\ttext\nD1\tA "mild" drug, old; cheap.\nNA\tSodium.\n007\tTwo words',
        'D1\tA "mild" drug, old; cheap.\t\r\n\r\n\t\r\nNA\tSodium.\r\n007\t"Two words"\r\n',
        '\ufeffID,Description\nD1,"A ""mild"" drug, old; cheap."\n,\nNA, Sodium.\n007,Two words,\n',
        'My drugs\n\nName;Definition;MeSH ID\nx;"A ""mild"" drug, old; cheap.";D1\n'
        ";Sodium.;NA\ny;Two words;007\n",
        '"id","text"\r"D1","A ""mild"" drug, old; cheap."\r'
        '# a comment\r"NA","Sodium."\r"007","Two words"\r',
    ],
)
def test_descriptions_are_read_however_they_were_saved(read, content):
    assert read("d.txt", "descriptions", content) == TEXTS


def test_a_stray_quote_in_a_tsv_swallows_no_row(read):
    assert read("d.tsv", "descriptions", 'a\t"Open\nb\tPlain\nc\t5"\n') == [
        ("a", '"Open'),
        ("b", "Plain"),
        ("c", '5"'),
    ]


words = st.text("ab\"',;#é\u2028 ", min_size=1).map(str.strip).filter(bool)


@given(st.dictionaries(st.from_regex(r"[A-Z]\d{1,3}", fullmatch=True), words, min_size=1))
def test_any_texts_survive_a_quoting_writer(tmp_path_factory, texts):
    folder = tmp_path_factory.getbasetemp() / "texts"
    write_tsv(folder / "d.tsv", ["id", "text"], texts.items())
    read_source(source_of(folder / "d.tsv", "descriptions"), False, folder)
    assert dict(scan_table(folder).select("id", "text").collect().rows()) == texts


@pytest.mark.parametrize(
    "content",
    [
        "2 3\nD1 0.5 -1 2 \n007 0 1 2.5e-1 \n",
        "D1 0.5 -1 2\r\n\r\n007 0 1 .25",
        "D1\t0.5\t-1\t2\n007\t0\t1\t0.25\t\n",
        "\ufeff,0,1,2\nD1,0.5,-1,2\n007,0,1,0.25\n",
        "My vectors\nid;x;y;z\nD1;0,5;-1;2\n;;;\n007;0;1;0,25\n",
        "id\tvector\nD1\t[0.5, -1, 2]\n007\t0,1,0.25\n",
        'ID,Embedding\nD1,"[0.5, -1, 2]"\n007,0 1 0.25\n',
    ],
)
def test_vectors_are_read_however_they_were_saved(read, content):
    assert read("v.txt.gz", "vectors", content) == VECTORS


@pytest.mark.parametrize(
    "columns",
    [
        {"name": ["a", "b"], "id": ["D1", "007"], "vector": [vector for _, vector in VECTORS]},
        {"0": [0.5, 0], "1": [-1, 1], "2": [2, 0.25], "__index_level_0__": ["D1", "007"]},
    ],
)
def test_parquet_holds_one_list_column_or_many_number_columns(read, columns):
    content = io.BytesIO()
    pl.DataFrame(columns, strict=False).write_parquet(content)
    assert read("v.PARQUET", "vectors", content.getvalue()) == VECTORS


@pytest.mark.parametrize(
    ("name", "format", "content", "message"),
    [
        ("d.csv", "descriptions", "id,text\nD1,old, cheap\n", "d.csv, line 2: 3 columns, where 2"),
        ("d.csv", "descriptions", 'id,text\nD1,"open\nD2,x\n', "d.csv, line 2: its quotes"),
        ("d.csv", "descriptions", "D1\ta\tb\n", "Begin with a header that names id, text"),
        ("d.csv", "descriptions", "id,text\n", "no usable row"),
        ("d.csv", "descriptions", "", "d.csv: no table found"),
        ("d.csv", "smiles", "id,smiles\nD1,C\n".encode("utf-16"), "line 1: not UTF-8"),
        (
            "v.txt",
            "vectors",
            "a 1 2\nb 1 2 3\n",
            "v.txt, line 2: 3 numbers, where the rows above have 2",
        ),
        ("v.txt", "vectors", "a 1 2\nb 1 x\n", "v.txt, line 2: expected an id, then numbers"),
        ("v.txt", "vectors", "a 1 x\nb 1 2\n", "v.txt, line 1: expected an id, then numbers"),
        ("v.csv", "vectors", "id,x,y\na,n/a,1\nb,1,2\n", "v.csv, line 2: expected an id, then"),
        ("v.csv", "vectors", "id,x,y\na,(1),2\nb,1,2\n", "v.csv, line 2: expected an id, then"),
        ("v.csv", "vectors", "a,,1\nb,1,2\n", "v.csv, line 1: expected an id, then"),
        ("v.csv", "vectors", "x,id\n1,a\n", "v.csv, line 2: no vectors. Each line needs an id"),
        ("v.txt", "vectors", "a 1 2\nb 1 nan\n", "v.txt, line 2: the vector of b has a missing"),
        ("v.txt", "vectors", "3 2\na 1 2\n", "promises 3 vectors of 2 numbers, but 1"),
        ("v.parquet", "vectors", "a 1 2\n", "not a table of vectors"),
        ("v.bin", "gensim", "a 1 2\n", "not gensim's KeyedVectors"),
    ],
)
def test_a_broken_table_is_named(read, name, format, content, message):
    with pytest.raises(UserError, match=message):
        read(name, format, content)


def test_a_row_without_a_value_is_counted(read):
    assert read("s.csv", "smiles", "id,Canonical SMILES,cid\nD1,CCO,1\nD2,,2\n,C,3\n") == [
        ("D1", "CCO")
    ]
    assert read.notes == {"rows with an empty cell": 2}


def test_a_disease_is_also_found_by_its_other_ids(read):
    rows = [
        {"DiseaseID": "MESH:D1", "AltDiseaseIDs": "OMIM:1|OMIM:2", "Definition": "An illness."},
        {"DiseaseID": "OMIM:2"},
    ]
    content = ctd_text("DiseaseName DiseaseID AltDiseaseIDs Definition", rows)
    assert read("d.tsv", "ctd-vocabulary", content) == [
        ("MESH:D1", "An illness."),
        ("OMIM:1", "An illness."),
    ]
    assert read.notes == {"concepts without a definition": 1}


@pytest.mark.parametrize("layout", ["words", "documents", "gensim 4"])
def test_gensims_pickles_are_converted(read, tmp_path, layout):
    ids, vectors = zip(*VECTORS, strict=True)
    path = write_gensim(tmp_path / "v.bin", list(ids), np.array(vectors, np.float32), layout)
    assert read(source_of(path, "gensim")) == VECTORS


def test_a_pickle_runs_no_code(read, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(UserError, match="mkdir, which is not admitted"):
        read("v.bin", "gensim", pickle.dumps(Trap()))
    assert not (tmp_path / "ran").exists()


def test_smiles_come_through_ctds_pubchem_ids(read, tmp_path, quick_services):
    rows = [
        ("a", "MESH:D1", {"PubChemCID": "CID:7|CID:8"}),
        ("b", "MESH:D2", {"PubChemCID": "9"}),
        ("c", "MESH:D3", {}),
    ]
    with serving(services.pubchem({"8": "CCO"})) as (url, _):
        source = Source("p", "pubchem", url=url, vocabulary=chemicals(tmp_path / "c.tsv", rows))
        assert read(source) == [("MESH:D1", "CCO")]
        assert list(read.notes.values()) == [1, 1]
        source.vocabulary = chemicals(tmp_path / "c.tsv", rows, layout=2023)
        with pytest.raises(UserError, match="older layouts have none"):
            read(source)


@pytest.mark.parametrize("layout", [2017, 2023, 2026])
def test_a_drugbank_file_is_joined_by_whatever_keys_ctd_has(read, tmp_path, layout):
    rows = [
        ("x", "MESH:D1", {"DrugBankIDs": "DB1", "InChIKey": "KEY", "CasRN": "1-1-1"}),
        ("corumide", "MESH:D2", {}),
        ("y", "MESH:D3", {"CasRN": "3-3-3"}),
    ]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(
            "structure links.csv",
            "DrugBank ID,Name,CAS Number,InChIKey,SMILES,PubChem Compound ID\n"
            'DB1,"a, b",1-1-1,KEY,CCO,\nDB2,Corumide,,,CCN,\n'
            "DB3,c,3-3-3,,C,\nDB4,d,3-3-3,,N,\nDB5,e,,,,\n",
        )
    source = source_of(
        tmp_path / "all.csv.zip",
        "drugbank",
        content.getvalue(),
        vocabulary=chemicals(tmp_path / "c", rows, layout),
    )
    assert read(source) == [("MESH:D1", "CCO"), ("MESH:D2", "CCN")]
    assert read.notes == {"drugs without a structure": 1, "drugs that match no chemical": 2}
