"""brat, BigBio and BioC with nodes give back the split that was written."""

import gzip
import shutil
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import formats
import pytest
from builders import load_paths, load_texts, pubtator
from hypothesis import given
from hypothesis import strategies as st

from biorebench.corpus.model import Relation, Split
from biorebench.errors import UserError

TEXT = pubtator(
    "1",
    "\N{DNA DOUBLE HELIX} [Bélaxine|Chemical|C1] & [NA|Chemical|-].",
    "No [gout|Disease|D1|D2].",
)
TEXT += pubtator("2", "[Corumide|Chemical|C2] alone.")
WRITERS = {
    "brat": ("brat", formats.write_brat),
    "a.jsonl": ("bigbio", formats.write_jsonl),
    "a.json": ("bigbio", formats.write_json),
    "a.PARQUET": ("bigbio", formats.write_parquet),
    "document.xml": ("bioc", formats.write_bioc),
    "passage.xml": ("bioc", partial(formats.write_bioc, inside="passage")),
    "sentence.xml": ("bioc", partial(formats.write_bioc, inside="sentence")),
    "bytes.xml": ("bioc", partial(formats.write_bioc, in_bytes=True)),
}


@pytest.fixture
def split(tmp_path):
    documents = load_texts(tmp_path, TEXT).splits["train"].documents
    return Split(documents, [Relation("1", "T1", "T3", "causes")])


def read(path, name, level="mention"):
    return load_paths({"train": path}, format=name, level=level).splits["train"]


@pytest.mark.parametrize("file", WRITERS)
def test_each_gives_the_same_split_at_both_levels_also_packed(tmp_path, split, file, command):
    name, write = WRITERS[file]
    (tmp_path / "data").mkdir()
    path = write(split, tmp_path / "data" / file)
    assert read(path, name) == split
    assert [gold[1:3] for gold in read(path, name, "document").gold] == [("C1", "D1"), ("C1", "D2")]
    archive = Path(shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "data"))
    for each in [path] if path.is_file() else list(path.iterdir()):
        each.with_name(f"{each.name}.GZ").write_bytes(gzip.compress(each.read_bytes()))
        each.unlink()
    for place in (archive, tmp_path / "data"):
        assert read(place, name) == split
        found = command("inspect", place, "--json")
        assert (found["format"], found["level"], found["relations"]) == (name, "mention", 1)


WORDS = st.text("abZ9.?<&é\u2009\U0001f9ea ", min_size=1, max_size=10)
PIECES = st.lists(st.tuples(WORDS, WORDS.map(str.strip).filter(bool)), min_size=1, max_size=6)


@given(PIECES, st.sampled_from(sorted(WRITERS)))
def test_any_text_keeps_its_offsets(pieces, file):
    text = "".join(f"{words}[{mention}|Gene|G]" for words, mention in pieces)
    with tempfile.TemporaryDirectory() as folder:
        split = load_texts(folder, pubtator("1", "Title", text)).splits["train"]
        name, write = WRITERS[file]
        (document,) = read(write(split, Path(folder, file)), name).documents
    assert [document.text[m.start : m.end] for m in document.mentions] == [m for _, m in pieces]


def brat(folder, text, annotations):
    (folder / "a.TXT").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(annotations.encode())
    return load_paths({"train": folder}, format="brat")


LINES = "A title\nAlpha and beta blockers\nslow NA."
ANNOTATIONS = """T1\tGroup 8 13;23 31\tAlpha blockers
R1\tslows Arg1:T1 Arg2:T2
N1\tReference T2 MESH:D1\tsodium
T2\tDrug 37 39\tNA
#1\tAnnotatorNotes T1\tunsure
A1\tNegated T2
"""


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_brat_has_fragments_links_and_lines_however_it_is_saved(tmp_path, saved):
    (tmp_path / "README.txt").write_text("Not annotated.")
    corpus = brat(tmp_path, saved(LINES), saved(ANNOTATIONS))
    (document,), gold = corpus.splits["train"].documents, corpus.splits["train"].gold
    assert [(m.start, m.end, m.concepts) for m in document.mentions] == [
        (8, 31, ()),
        (37, 39, ("MESH:D1",)),
    ]
    assert (document.sentences, gold) == (((0, 7), (8, 40)), [Relation("a", "T1", "T2", "slows")])
    assert sorted(corpus.notes.values()) == [1, 1, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("37 39", "30 32", "a.ann, line 4: the offsets 30-32"),
        ("37 39", "37", "line 4: expected tab-separated `T1, Type 0 5, text`"),
        ("Arg2:T2", "Arg2:T9", "line 2: T9 is no sound mention"),
        ("A1", "X1", "line 6: not a brat line"),
        ("T2\tDrug", "T1\tDrug", "line 4: T1 occurs twice"),
    ],
)
def test_broken_brat_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        brat(tmp_path, LINES, ANNOTATIONS.replace(old, new))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("a.jsonl", '"arg2_id": "T3"', '"arg2_id": "T9"', "line 1: a relation names T9"),
        ("a.jsonl", '"passages"', '"text"', "line 2: not BigBio's kb schema .no 'passages'"),
        ("a.jsonl", '{"id": "1"', '{id: "1"', "line 2: broken JSON"),
        ("document.xml", "<text>gout", "<text>goat", "document.xml, line 5: the offsets"),
        ("document.xml", '"T3"', '"T9"', "line 6: a relation names 'T9'"),
        ("document.xml", "</collection>", "", "broken XML"),
    ],
)
def test_broken_bigbio_and_bioc_are_named_with_their_line(tmp_path, split, file, old, new, message):
    name, write = WRITERS[file]
    path = write(split, tmp_path / file)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        read(path, name)


def test_relations_of_mentions_without_ids_cannot_be_read_as_concepts(tmp_path, split):
    path = formats.write_bioc(
        replace(split, gold=[Relation("1", "T2", "T3", "r")]), tmp_path / "a.xml"
    )
    with pytest.raises(UserError, match=r"'NA' has no concept id.*level: mention"):
        read(path, "bioc", "document")


def test_bioc_ids_may_start_anew_in_each_passage(tmp_path, split):
    text = formats.bioc_xml(split, inside="passage")
    passage = text[text.index("<passage>") : text.index("</document>")]
    later = passage.replace("<offset>0", "<offset>100").replace("offset='2'", "offset='102'")
    later = later.replace("offset='13'", "offset='113'").replace("offset='20'", "offset='120'")
    (tmp_path / "a.xml").write_text(text.replace(passage, passage + later))
    found = read(tmp_path / "a.xml", "bioc")
    starts = {mention.id: mention.start for mention in found.documents[0].mentions}
    assert [(starts[gold.head], starts[gold.tail]) for gold in found.gold] == [(2, 20), (102, 120)]


@pytest.mark.parametrize("file", ["brat", "a.jsonl"])
def test_an_id_that_is_given_alone_is_not_parted(tmp_path, split, file):
    first, second = split.documents
    variant = replace(first.mentions[0], concepts=("c|DEL|7",))
    split = replace(
        split, documents=[replace(first, mentions=(variant, *first.mentions[1:])), second]
    )
    name, write = WRITERS[file]
    assert {gold.head for gold in read(write(split, tmp_path / file), name, "document").gold} == {
        "c|DEL|7"
    }
