import json

import pytest
from builders import bioc_json, load_texts, pubtator
from loopback import serving
from services import pubtator3

from biorebench.cli.corpora import open_corpus
from biorebench.errors import UserError

TEXT = pubtator(
    "11", "[Aa|Gene|1] binds [β-b|Gene|2].", "So does [Aa|Gene|1]. Cc too.", ["PPI 2 1"]
)
TEXT += pubtator("12", "[Dd|Gene|4] binds itself.", "", ["PPI 4 4"])


def load(folder, text):
    return load_texts(folder, text, format="bioc-json")


def changed(change):
    collection = json.loads(bioc_json(TEXT))
    change(collection["documents"][0])
    return json.dumps(collection)


def first_mention(document):
    return document["passages"][1]["annotations"][0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_gives_what_pubtator_gives(tmp_path, encoding):
    content = bioc_json(TEXT).replace("\n", "\r\n").replace("Gene1", "GENE1").encode(encoding)
    assert load(tmp_path, content) == load_texts(tmp_path, TEXT)


def test_a_mention_with_wrong_offsets_moves_to_its_nearest_place_and_is_counted(tmp_path):
    corpus = load(
        tmp_path, changed(lambda doc: first_mention(doc)["locations"][0].update(offset=3))
    )
    assert corpus.splits == load_texts(tmp_path, TEXT).splits
    assert list(corpus.notes.values()) == [1]


def test_a_mention_may_have_several_locations_and_ids(tmp_path):
    def spread(document):
        first_mention(document)["locations"].append({"offset": 9, "length": 3})
        first_mention(document)["infons"] = {"type": "Gene", "NCBI GENE": "1,7"}

    mention = load(tmp_path, changed(spread)).splits["train"].documents[0].mentions[0]
    assert (mention.start, mention.end, mention.concepts) == (0, 12, ("1", "7"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"documents": [,]}', "line 2: broken JSON"),
        ("[]", "not BioC"),
        (changed(lambda doc: doc.pop("passages")), "document 11: not BioC .no 'passages'"),
        (changed(lambda doc: doc.update(id="12")), "the document 12 occurs twice"),
        (changed(lambda doc: first_mention(doc).update(text="Zz")), "document 11: the offsets 0-2"),
        (changed(lambda doc: doc["passages"][1].update(offset=10**12)), "a passage starts at"),
        (changed(lambda doc: doc["relations"][0]["infons"].pop("Gene2")), "names no concepts"),
    ],
    ids=range(7),
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, content)


@pytest.mark.usefixtures("quick_services")
def test_a_tagger_replaces_the_mentions_and_leaves_the_gold(tmp_path, command):
    (tmp_path / "genes.json").write_text(bioc_json(TEXT))
    tagged = [(0, "Aa", "Gene", "1"), (9, "beta-b", "Gene", "2"), (3, "binds", "Disease", "D")]
    tagged += [(25, "Aa", "Gene", "1;5"), (29, "Cc", "Gene", "-")]
    entry = {"format": "bioc-json", "files": {"train": "genes.json"}, "tagger": "pubtator"}
    entry |= {"pairs": [["Gene", "Gene"]], "hold_out": {"test": 0, "validation": 0}}
    config = tmp_path / "my.yaml"
    with serving(pubtator3({"11": tagged})) as (url, asked):
        knowledge = {"pubtator": {"url": url}}
        config.write_text(json.dumps({"corpora": {"own": entry}, "knowledge": knowledge}))
        (tmp_path / "said.tsv").write_text("11\t1\t2\tPPI\n")
        scored = command(
            "score", "own", "said.tsv", "--split=train", "--configfile", config, "--json"
        )
        assert (scored["tp"], scored["fn"], asked) == (1, 1, [])
        _, corpus = open_corpus("own", [config])
    first, second = corpus.splits["train"].documents
    assert [(each.start, each.text, each.concepts) for each in first.mentions] == [
        (0, "Aa", ("1",)),
        (22, "Aa", ("1", "5")),
        (26, "Cc", ()),
    ]
    assert (second.mentions, len(corpus.splits["train"].gold)) == ((), 2)
    assert corpus.notes["abstracts that the service lacks"] == 1
    assert sum(count for note, count in corpus.notes.items() if "lacks their words" in note) == 1


def test_pubtators_own_exports_give_the_same(tmp_path):
    documents = json.loads(bioc_json(TEXT))["documents"]
    for infons in (each["infons"] for document in documents for each in document["relations"]):
        infons |= {f"role{n}": {"identifier": infons.pop(f"Gene{n}"), "type": "Gene"} for n in "12"}
    for text in (json.dumps({"PubTator3": documents}), "\n".join(map(json.dumps, documents))):
        assert load(tmp_path, text).splits == load_texts(tmp_path, TEXT).splits


def test_xml_text_goes_on_past_inline_elements(tmp_path):
    passage = "<passage><offset>0</offset><text>A <i>b</i> c.</text></passage>"
    text = f"<collection><document><id>1</id>{passage}</document></collection>"
    assert load_texts(tmp_path, text, format="bioc").splits["train"].documents[0].text == "A b c."
