import gzip
import json
import os
import random
import tracemalloc
import zipfile

import pytest
import services
from builders import load_texts, pubtator
from formats import bioc_xml, write_bioc, write_brat, write_json, write_jsonl, write_parquet
from loopback import Reply, serving
from stored_models import BLOCKS, DOCUMENTS, MARKERS, TEXT, changed

from biorebench.corpus.model import Split
from biorebench.corpus.readers import markup
from biorebench.errors import UserError
from biorebench.prediction.folder import ModelFolder
from biorebench.prediction.inputs import Inputs
from biorebench.prediction.tally import Tally
from biorebench.sources.pubtator import URL
from biorebench.study.config import load_config


def read(*given, model=MARKERS, **options):
    tally = Tally()
    return list(Inputs(given, ModelFolder(model).read(), tally, **options)), tally


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.fixture
def split(tmp_path):
    return Split(load_texts(tmp_path, TEXT).splits["train"].documents, [])


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a/1.txt", "".join(BLOCKS[:9]))
        archive.writestr("a/2.TXT.GZ", gzip.compress("".join(BLOCKS[9:]).encode()))
    return path


def mentions_last(path):
    lines = TEXT.splitlines()
    return saved(path, "\n".join(sorted(lines, key=lambda line: "\t" in line)))


WRITINGS = {
    "pubtator": lambda _, path: saved(path, TEXT),
    "windows": lambda _, path: saved(path, "\ufeffMy abstracts\r\n" + TEXT.replace("\n", "\r\n")),
    "no-blank-lines": lambda _, path: saved(path, TEXT.replace("\n\n", "\n")),
    "joined-by-cat": lambda _, path: saved(path, "".join(f"\ufeff{block}" for block in BLOCKS)),
    "a-short-relation": lambda _, path: saved(path, TEXT + "101\tCID\tD1\n"),
    "mentions-last": lambda _, path: mentions_last(path),
    "gzip": lambda _, path: saved(path.with_suffix(".gz"), gzip.compress(TEXT.encode())),
    "zip": lambda _, path: zipped(path.with_suffix(".ZIP")),
    "bioc-xml": write_bioc,
    "bioc-json": lambda _, path: saved(
        path, "\ufeff" + json.dumps({"documents": DOCUMENTS}, indent=1)
    ),
    "bioc-lines": lambda _, path: saved(path, "\n".join(map(json.dumps, DOCUMENTS))),
    "pubtator3": lambda _, path: saved(path, json.dumps({"PubTator3": DOCUMENTS})),
    "brat": write_brat,
    "bigbio-lines": write_jsonl,
    "bigbio-json": write_json,
    "parquet": write_parquet,
}


@pytest.mark.parametrize("writing", WRITINGS)
def test_every_format_gives_the_corpus_readers_documents(tmp_path, split, monkeypatch, writing):
    monkeypatch.setattr(markup, "_WHOLE_JSON_BYTES", 5000)  # so that JSON is read in pieces
    documents, tally = read(WRITINGS[writing](split, tmp_path / "new"))
    assert ({each.id: each for each in documents}, tally.unused) == (
        {each.id: each for each in split.documents},
        [],
    )


def test_tables_may_list_their_rows_in_any_order_and_their_relations_are_not_read(tmp_path, split):
    rows = [
        f"{d.id}\t{m.id}\t{m.type}\t{m.start}\t{m.end}\t{m.text}"
        for d in split.documents
        for m in d.mentions
    ]
    random.Random(1).shuffle(rows)
    (folder := tmp_path / "tables").mkdir()
    titles = (block.splitlines()[:2] for block in BLOCKS)
    saved(
        folder / "abstracts.tsv",
        "\n".join(f"{t.replace('|t|', chr(9))}\t{a.split('|', 2)[2]}" for t, a in titles),
    )
    saved(folder / "entities.tsv", "\n".join(["pmid\tid\ttype\tstart\tend\ttext", *rows]))
    saved(folder / "relations.tsv", "101\tCID\tArg1:T99\tArg2:T98")
    documents, tally = read(folder)
    assert [(each.id, each.sentences, len(each.mentions)) for each in documents] == [
        (each.id, each.sentences, len(each.mentions)) for each in split.documents
    ]
    assert tally.unused == []


@pytest.mark.parametrize(
    ("pairs", "listed"), [("", None), ('<pair e1="b" e2="a"/>', (("b", "a"),))]
)
def test_sentence_xml_needs_no_verdicts_and_no_pairs(tmp_path, pairs, listed):
    entities = "".join(
        f'<entity id="{name}" type="drug" charOffset="{at}-{at}" text="{name}"/>'
        for name, at in (("a", 0), ("b", 2))
    )
    text = f'<document id="d"><sentence id="s" text="a b">{entities}{pairs}</sentence></document>'
    (document,), _ = read(
        saved(tmp_path / "d.xml", text), model=changed(tmp_path, MARKERS, task={"level": "mention"})
    )
    assert (document.listed_pairs, document.mentions[0].type) == (listed, "Chemical")


@pytest.mark.parametrize(
    ("faulty", "problem"),
    [
        (b"9|t|Alpha\n9\t0\t4\tAlpha\tChemical\ta\n", "line 2: the offsets 0-4"),
        (b"9|t|Alph\xe4\n", "line 1: not UTF-8"),
        (b"9|t|a\n9|a|b\n9|a|c\n", "line 3: the document 9 has a second abstract"),
        (b"9\t0\t1\ta\tChemical\ta\n", "line 1: the document '9' has no title"),
        (b"9|t|" + b"a" * 2_000_001 + b"\n", "line 1: more than 2,000,000 characters"),
    ],
    ids=range(5),
)
def test_a_faulty_document_is_named_with_its_line_and_costs_no_other(tmp_path, faulty, problem):
    documents, tally = read(saved(tmp_path / "new.txt", faulty + TEXT.encode()))
    ((name, said),) = tally.unused
    assert (len(documents), name) == (len(BLOCKS), "9")
    assert f"new.txt, {problem}" in said


@pytest.mark.parametrize("format", ["XML", "JSON"])
def test_a_file_that_breaks_off_gives_its_whole_documents_and_is_reported(
    tmp_path, split, monkeypatch, format
):
    monkeypatch.setattr(markup, "_WHOLE_JSON_BYTES", 5000)
    whole = bioc_xml(split) if format == "XML" else json.dumps({"documents": DOCUMENTS})
    documents, tally = read(
        saved(tmp_path / "cut", whole[:-200]), saved(tmp_path / "notes.md", "Some notes")
    )
    assert documents == split.documents[:-1]
    stray, broken = (problem for _, problem in tally.unused)
    assert ("notes.md: not bioc" in stray, f"broken {format}" in broken) == (True, True)


def test_a_second_copy_of_a_document_and_a_broken_line_are_reported(tmp_path):
    lines = [*map(json.dumps, DOCUMENTS[:2]), "{oops}", *map(json.dumps, DOCUMENTS[1:3])]
    documents, tally = read(saved(tmp_path / "new.jsonl", "\n".join(lines)))
    assert [each.id for each in documents] == ["101", "102", "103"]
    assert [("line 3: broken JSON" in each, "twice" in each) for _, each in tally.unused] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"Aspirin causes ulcers.", "does not find them"),
        ("a.txt", TEXT.encode("utf-16"), "UTF-8"),
        ("a.txt.gz", gzip.compress(TEXT.encode() * 20)[:-50], "a damaged archive"),
        (
            "a.txt",
            "".join(f"{n}|t|a\n{n}\t0\t1\tb\tGene\n" for n in range(2000)).encode(),
            "1,000 faulty",
        ),
    ],
    ids=range(4),
)
def test_what_is_no_input_at_all_is_refused(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(saved(tmp_path / name, content))[1].require_documents(ModelFolder(MARKERS).read().task)


@pytest.mark.parametrize("start", ["1|t|", "<collection><document><passage>"])
def test_a_stream_may_be_larger_than_a_corpus_but_no_record_is_endless(
    tmp_path, monkeypatch, start
):
    monkeypatch.setattr("biorebench.corpus.survey.MOST_BYTES", len(TEXT) // 2)
    assert len(read(saved(tmp_path / "a.txt", TEXT))[0]) == len(BLOCKS)
    for module in ("files", "limits"):
        monkeypatch.setattr(f"biorebench.corpus.{module}.MOST_RECORD_BYTES", 500_000)
    try:
        ((_, problem),) = read(
            saved(tmp_path / "b.gz", gzip.compress((start + "<a/>" * 300_000).encode()))
        )[1].unused
    except UserError as error:
        problem = str(error)
    assert "more than 500,000 bytes in one line or document" in problem


@pytest.mark.parametrize("format", ["pubtator", "bioc"])
def test_reading_ten_times_the_documents_holds_little_more_than_their_ids(tmp_path, format):
    def peak(count):
        names, title = (
            map(str, range(1, count + 1)),
            "Some [drug|Chemical|a] words. " * 5 + "x" * 3000,
        )
        text = "".join(pubtator(name, title) for name in names)
        path = saved(
            tmp_path / "new",
            text if format == "pubtator" else bioc_xml(load_texts(tmp_path, text).splits["train"]),
        )
        tracemalloc.start()
        assert sum(1 for _ in Inputs([path], ModelFolder(MARKERS).read(), Tally())) == count
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(1000) < peak(100) + 900 * 300


@pytest.mark.parametrize(
    "text",
    [
        "101\n102\n103",
        "\ufeffPMID\r\n101\r\n\r\n102\r\n103\r\n101",
        'Title,Year,PMID\n"A, b",2020,101\n,,\nC,2021,102\nD,2022,103',
        '"","x"\n"1",101\n"2",102\n"3",103',
        ",0\n0,101\n1,102\n2,103",
        ",pmid\n0,101\n1,102\n2,103",
        "My list\npmid\n101, 102;103",
        '"101.0",\n"102.0",\n103',
        "PMID: 101\npmid:102\nhttps://pubmed.ncbi.nlm.nih.gov/103/",
    ],
)
def test_a_list_of_pubmed_ids_gives_pubtator3s_documents(tmp_path, split, quick_services, text):
    with serving(services.pubtator3_of(DOCUMENTS)) as (url, _):
        documents, tally = read(saved(tmp_path / "ids.csv", text), pubtator_url=url)
    assert (documents, tally.unused) == (split.documents[:3], [])
    assert not (tmp_path / "resources").exists()


def test_ids_are_asked_about_in_batches_at_the_rate_and_unknown_ones_are_reported(
    tmp_path, quick_services
):
    service = services.after([Reply(b"", 503)], services.pubtator3_of(DOCUMENTS))
    listed = saved(tmp_path / "ids.txt", "\n".join([*map(str, range(2000, 2200)), "PMC7", "103"]))
    with serving(service) as (url, asked):
        documents, tally = read(101, "102", listed, pubtator_url=url)
    assert [each.id for each in documents] == ["101", "102", "103"]
    assert (len(asked), quick_services.count(1 / 3), len(tally.unused)) == (4, 3, 201)
    assert ("2199", "PubTator3 has no abstract 2199.") in tally.unused
    assert ("", f"{listed}, line 201: 'PMC7' is no PubMed id.") in tally.unused
    assert load_config({}).knowledge["pubtator"].url == URL


def test_pubtator3s_recorded_replies_are_read_whole(real_data, quick_services):
    replies = sorted((real_data / "knowledge/pubtator3").glob("*.json"))
    nodes = [node for path in replies for node in json.loads(path.read_text())["PubTator3"]]
    with serving(services.pubtator3_of(nodes)) as (url, _):
        documents, tally = read(*(node["id"] for node in nodes), pubtator_url=url)
    counts = [sum(len(each["annotations"]) for each in node["passages"]) for node in nodes]
    assert ([len(each.mentions) for each in documents], tally.unused) == (counts, [])
    assert documents == read(*replies)[0]


def test_wherever_xml_is_cut_or_broken_no_part_of_a_document_passes_for_the_whole(tmp_path, split):
    whole = bioc_xml(Split(split.documents[:3], []))
    for place in range(400, len(whole) - 1, 97):
        for text in (whole[:place], f"{whole[:place]}<&{whole[place:]}"):
            documents, tally = read(saved(tmp_path / "cut", text))
            assert (documents, len(tally.unused)) == (split.documents[: len(documents)], 1)


def test_a_mistyped_first_id_does_not_pass_for_a_header(tmp_path):
    tally = Tally()
    inputs = Inputs(
        [saved(tmp_path / "a.csv", "PMID\nn/a\n102")], ModelFolder(MARKERS).read(), tally
    )
    assert (list(inputs.pmids()), len(tally.unused)) == (["102"], 1)


def test_a_table_of_numbers_without_a_pmid_column_is_refused(tmp_path):
    inputs = Inputs(
        [saved(tmp_path / "a.csv", "id,year\n101,2019")], ModelFolder(MARKERS).read(), Tally()
    )
    with pytest.raises(UserError, match="line 2: a table with several columns"):
        list(inputs.pmids())


def test_of_a_mixed_folder_the_first_copies_are_read_and_all_else_is_reported(tmp_path, split):
    for name in ("in", "elsewhere"):
        (tmp_path / name).mkdir()
    saved(tmp_path / "in/a.txt", BLOCKS[0].encode() + b"Caf\xe9 notes\n")
    saved(tmp_path / "in/meta.tsv", "101\t2019\tA journal\tA title\n102\tsome\tmore\twords")
    saved(tmp_path / "elsewhere/b.txt", BLOCKS[0] + BLOCKS[1])
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "in")
    documents, tally = read(tmp_path / "in")
    assert documents == split.documents[:2]
    assert [name for name, _ in tally.unused] == ["", "101", "Caf? notes"]
    tally.write(tmp_path / "tally.json")


def test_files_are_read_whatever_their_names_and_a_document_without_an_id_costs_no_other(tmp_path):
    one = saved(tmp_path / "a.json", json.dumps([{**DOCUMENTS[0], "id": None}, DOCUMENTS[1]]))
    documents, tally = read(one, saved(tmp_path / "b.bioc", json.dumps(DOCUMENTS[2])))
    assert ([each.id for each in documents], len(tally.unused)) == (["102", "103"], 1)


def test_an_id_in_a_file_and_as_a_pubmed_id_is_one_document(tmp_path, quick_services):
    with serving(services.pubtator3_of(DOCUMENTS)) as (url, _):
        documents, tally = read(saved(tmp_path / "a.txt", BLOCKS[0]), 101, 102, pubtator_url=url)
    assert ([each.id for each in documents], tally.unused[0].document) == (["101", "102"], "101")


def test_a_pipe_and_a_text_are_no_files(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for given, message in (
        (tmp_path / "pipe", "Save it as a file"),
        (TEXT, "Write any text"),
        ("", "is a path"),
    ):
        with pytest.raises(UserError, match=message):
            read(given)


def test_any_number_of_second_copies_is_only_reported(tmp_path):
    documents, tally = read(
        saved(tmp_path / "a.jsonl", "\n".join([json.dumps(DOCUMENTS[0])] * 1200))
    )
    assert (len(documents), len(tally.unused)) == (1, 1199)
