import gzip
import tempfile
import zipfile

import pytest
from builders import load_paths, load_texts, pubtator
from hypothesis import given
from hypothesis import strategies as st

from biorebench.corpus.model import Relation
from biorebench.corpus.parquet import read_documents, write_documents
from biorebench.errors import UserError

CLEAN = pubtator(
    "1",
    "[Belaxine|Chemical|C1] | a cause of [eye and ear damage|Disease|D1|D2].",
    "It was given with [NA|Chemical|-1]. No [gout|Disease|D3] followed.",
    ["CID C1 D2"],
) + pubtator("2", "[Corumide|Chemical|C2] and [gout|Disease|D3]", "", ["CID C2 D3"])


def test_reads_text_mentions_and_relations(tmp_path):
    split = load_texts(tmp_path, CLEAN).splits["train"]
    first = split.documents[0]
    assert [(m.text, m.concepts) for m in first.mentions] == [
        ("Belaxine", ("C1",)),
        ("eye and ear damage", ("D1", "D2")),
        ("NA", ()),
        ("gout", ("D3",)),
    ]
    assert [first.text[start:end] for start, end in first.sentences] == [
        "Belaxine | a cause of eye and ear damage.",
        "It was given with NA.",
        "No gout followed.",
    ]
    assert split.gold == [Relation("1", "C1", "D2", "CID"), Relation("2", "C2", "D3", "CID")]


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN.replace("\n", "\r\n"), id="crlf"),
        pytest.param(CLEAN.replace("\n", "\r"), id="cr"),
        pytest.param("\ufeff" + CLEAN, id="bom"),
        pytest.param(CLEAN.replace("\n\n", "\n").rstrip(), id="no separator lines"),
        pytest.param(CLEAN.replace("\n", "\n \n"), id="blank lines"),
        pytest.param(CLEAN.replace("\n", "\t\t\n"), id="trailing tabs"),
        pytest.param(CLEAN.replace("2|a|\n", ""), id="no abstract line"),
        pytest.param(CLEAN.replace("\t-1", ""), id="no id column"),
        pytest.param(CLEAN.replace("\t-1", "\tNone"), id="None for an id"),
        pytest.param(CLEAN.replace("CID\tC1\tD2", "CID\tC1\tD2\tNovel"), id="extra column"),
        pytest.param(CLEAN.replace("CID\tC1\tD2", "CID\tMESH:C1\tmesh:d2"), id="id prefix"),
        pytest.param(CLEAN.replace("CID\tC1\tD2", "CID\tD2\tC1"), id="turned round"),
        pytest.param(CLEAN.replace("CID\tC2", "cid\tC2").replace("Disease", "DISEASE"), id="case"),
        pytest.param("# exported\n" + CLEAN, id="comment"),
        pytest.param("My corpus\n" + CLEAN, id="title"),
        pytest.param("PMID\tstart\tend\ttext\ttype\tid\n" + CLEAN, id="header"),
        pytest.param(CLEAN.replace("D1|D2", "D1, D2"), id="comma-joined ids"),
        pytest.param(CLEAN.replace("D1|D2", "D1;D2"), id="semicolon-joined ids"),
    ],
)
def test_a_file_saved_differently_gives_the_clean_result(tmp_path, saved):
    clean, other = (
        load_texts(tmp_path, t, pairs=[["Chemical", "Disease"]]) for t in (CLEAN, saved)
    )
    assert (other.splits, other.task) == (clean.splits, clean.task)


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (
            CLEAN.replace("1\t0\t8", "1\t1\t9"),
            r"train.txt, line 3: the offsets 1-9 cover 'elaxine '",
        ),
        (CLEAN.replace("1\t0\t8", "1\t0\t800"), r"line 3: the offsets 0-800"),
        (CLEAN.replace("1\t0\t8", "1\tO\t8"), r"line 3: not a PubTator line"),
        (CLEAN.replace("1\t0\t8", "1\t0\t8.0"), r"line 3: not a PubTator line"),
        (CLEAN.replace("1\t0\t8\t", "1 0 8 "), r"line 3: not a PubTator line"),
        (CLEAN.replace("1\t0\t8", "1\t0 8"), r"line 3: not a PubTator line"),
        (CLEAN.replace("1\t0\t8", "1\t0-8"), r"line 3: not a PubTator line"),
        (CLEAN.replace("Chemical\tC1", "\tC1"), r"line 3: not a PubTator line"),
        (CLEAN.replace("CID\tC1\tD2", "CID\tC1"), r"line 7: not a PubTator line"),
        (CLEAN.replace("2\tCID", "3\tCID"), r"line 13: the document '3' has no title"),
        (CLEAN + CLEAN, r"line 15: the document 1 occurs twice"),
        ("7|t|é gout\n7\t3\t7\tgout\tDisease\tD3\n", r"line 2: .* They count bytes"),
        ("7|t|a\n7|a|é".encode("latin-1"), r"line 2: not UTF-8"),
        ("<!DOCTYPE html><html>Sign in</html>", r"train.txt: this is an HTML page"),
        ("", r"train.txt: no pubtator document"),
    ],
    ids=range(15),
)
def test_a_broken_file_is_named_with_its_line(tmp_path, broken, message):
    with pytest.raises(UserError, match=message):
        load_texts(tmp_path, broken)


def test_a_relation_between_numbers_may_have_further_columns(tmp_path):
    text = pubtator("1", "[a|Gene|1] binds [b|Gene|2]", "", ["binds 1 2 Novel 0.9"])
    assert load_texts(tmp_path, text).splits["train"].gold == [Relation("1", "1", "2", "binds")]


def test_the_training_relations_tell_what_joins_ids_and_the_test_gold_does_not(tmp_path):
    def text(name, relation):
        return pubtator(name, f"[a|Variant|c|DEL|7] [b|Disease|D1,D2] {name}", "", [relation])

    def concepts(train, test, **entry):
        corpus = load_texts(tmp_path, {"train": text("1", train), "test": text("2", test)}, **entry)
        return [each.concepts for each in corpus.splits["test"].documents[0].mentions]

    by_comma, by_bar = "R c|DEL|7 D2", "R c D1,D2"
    assert concepts(by_comma, by_bar) == [("c|DEL|7",), ("D1", "D2")]
    assert concepts(by_bar, by_comma) == [("c", "DEL", "7"), ("D1,D2",)]
    assert concepts(by_bar, by_comma, id_separator=",") == concepts(by_comma, by_bar)


def test_the_offsets_tell_whether_spaces_after_a_title_count(tmp_path):
    counted = pubtator("1", "[A|Gene|1] title  ", "Then [gout|Disease|2].")
    stray = pubtator("1", "[A|Gene|1] title", "Then [gout|Disease|2].").replace("\n", "  \n")
    for text in (counted, stray):
        (document,) = load_texts(tmp_path, text).splits["train"].documents
        assert [document.text[m.start : m.end] for m in document.mentions] == ["A", "gout"]


def test_reads_through_gzip_and_nested_zips(tmp_path):
    with zipfile.ZipFile(tmp_path / "inner.zip", "w") as inner:
        inner.writestr("my data/a.TXT.GZ", gzip.compress(CLEAN.encode()))
        inner.writestr("my data/.DS_Store", b"\0")
    with zipfile.ZipFile(tmp_path / "outer.zip", "w") as outer:
        outer.write(tmp_path / "inner.zip", "corpus/inner.zip")
    read = load_paths({"train": tmp_path / "outer.zip/corpus/inner.zip/my data"})
    assert read.splits == load_texts(tmp_path, CLEAN).splits
    with pytest.raises(UserError, match="no files there"):
        load_paths({"train": tmp_path / "outer.zip/corpus/other"})


@pytest.mark.parametrize("name", ["a.zip", "a.txt.gz"])
@pytest.mark.parametrize(
    ("content", "message"), [(b"<html>404</html>", "an HTML page"), (b"\x1f\x8b\x08", "damaged")]
)
def test_what_is_no_archive_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}: .*{message}"):
        load_paths({"train": tmp_path / name})


WORDS = st.text('abZ9.?!("é\u2009\u2028\x85\U0001f9ea ', min_size=1, max_size=12)
MENTION = WORDS.map(str.strip).filter(bool)


@given(WORDS, st.lists(st.tuples(WORDS, MENTION), min_size=1, max_size=8))
def test_any_text_keeps_its_offsets_and_no_sentence_cuts_a_mention(title, pieces):
    abstract = "".join(f"{words}[{mention}|Gene|G]" for words, mention in pieces)
    with tempfile.TemporaryDirectory() as folder:
        (document,) = load_texts(folder, pubtator("1", title, abstract)).splits["train"].documents
    assert [document.text[m.start : m.end] for m in document.mentions] == [m for _, m in pieces]
    for mention in document.mentions:
        assert any(start <= mention.start < mention.end <= end for start, end in document.sentences)
    kept = "".join(document.text[start:end] for start, end in document.sentences)
    assert "".join(kept.split()) == "".join(document.text.split())


def test_documents_survive_parquet(tmp_path):
    documents = load_texts(tmp_path, CLEAN + pubtator("3", "Nothing.")).splits["train"].documents
    write_documents(tmp_path / "a[1].parquet", documents)
    assert read_documents(tmp_path / "a[1].parquet") == documents


def test_unicode_forms_of_a_mentions_text_and_type_are_one(tmp_path):
    text = "1|t|Caf\u00e9 tea\n1\t0\t4\tCafe\u0301\tTh\u00e9\ta\n1\t5\t8\ttea\tThe\u0301\tb\n"
    (document,) = load_texts(tmp_path, text).splits["train"].documents
    assert [(each.start, each.end, each.type) for each in document.mentions] == [
        (0, 4, "Th\u00e9"),
        (5, 8, "Th\u00e9"),
    ]
