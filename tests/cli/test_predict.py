import csv
import io
import json
from pathlib import Path

import pytest
import services
from builders import load_paths, pubtator
from loopback import Reply, serving
from lxml import etree
from stored_models import BLOCKS, DOCUMENTS, MARKERS, ONE_PASS, TEXT, changed

from biorebench.cli.main import main
from biorebench.prediction import model as model_module

AWKWARD = '=SUM(A1) <b>"β"</b> & \x0b[-drug|Chemical|c1|c2] caused [gout|Disease|g] here.'


@pytest.fixture(autouse=True)
def new_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("new.txt").write_text(TEXT + pubtator("7", AWKWARD, "[Nothing|Species|-] more."))


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


@pytest.mark.parametrize("level", ["document", "mention"])
@pytest.mark.parametrize(
    ("name", "format"), [("o.PubTator", "pubtator"), ("o.xml", "bioc"), ("o.json", "bioc")]
)
def test_each_output_is_read_back_with_the_same_text_mentions_and_relations(
    tmp_path, command, level, name, format
):
    model = changed(tmp_path, MARKERS, task={"level": level})
    table = rows(command("predict", model, "new.txt", "--threshold", 0.01))
    command("predict", model, "new.txt", "--threshold", 0.01, "-o", name)
    given = load_paths({"train": Path("new.txt")}).splits["train"].documents
    again = load_paths({"train": Path(name)}, format=format, level=level).splits["train"]
    assert {tuple(row.values())[:4] for row in table} == set(again.gold)
    assert len(table) > 100
    for one, other in zip(given, again.documents, strict=True):
        assert (one.text.split(), one.passages) == (other.text.split(), other.passages)
        assert [(m.start, m.end, m.type) for m in one.mentions] == [
            (m.start, m.end, m.type) for m in other.mentions
        ]
    written = Path(name).read_text()
    assert table[0]["score"] in written
    assert written.count(table[0]["sentences"]) > 1


def test_bioc_has_the_order_of_its_dtd(command):
    root = etree.fromstring(command("predict", MARKERS, "new.txt", "--format", "bioc").encode())
    assert [each.tag for each in root][:4] == ["source", "date", "key", "document"]
    for path, tags in {
        "document": "id passage relation",
        "document/passage": "offset text annotation",
        "document/passage/annotation": "infon location text",
        "document/relation": "infon node",
    }.items():
        assert list(dict.fromkeys(each.tag for each in root.find(path))) == tags.split()


def test_the_table_can_be_scored_and_its_text_stays_text(command):
    command("predict", ONE_PASS, "new.txt", "--threshold", 0, "-o", "out/p.tsv")
    last = rows(Path("out/p.tsv").read_text())[-1]
    assert (last["head_text"], last["sentences"][:18]) == ("'-drug", '\'=SUM(A1) <b>"β"</')
    assert command("score", "new.txt", "out/p.tsv", "--json")["recall"] == 100
    assert [each.name for each in Path("out").iterdir()] == ["p.tsv"]


def test_what_could_not_be_used_is_shown_and_listed_beside_the_output(capsys):
    Path("new.txt").write_text("9|t|a\n9\t0\t5\tb\tChemical\tc\n" + BLOCKS[0])
    main(["predict", str(MARKERS), "new.txt", "-o", "p.tsv"])
    shown = capsys.readouterr().err
    assert "1 documents or files could not be used:\n  new.txt, line 2: the offsets" in shown
    assert "Knowledge: demo-structures, Chemical: 100.0% of 5 mentions" in shown
    assert [row["document"] for row in rows(Path("p.tsv.unused.tsv").read_text())] == ["9"]
    Path("new.txt").write_text(BLOCKS[0])
    main(["predict", str(MARKERS), "new.txt", "-o", "p.tsv"])
    assert not Path("p.tsv.unused.tsv").exists()


def test_when_the_service_fails_the_predictions_so_far_are_kept_apart(
    command, refusal, quick_services, monkeypatch
):
    monkeypatch.setattr(model_module, "_CHUNK_DOCUMENTS", 10)
    Path("ids.txt").write_text(
        "\n".join([each["id"] for each in DOCUMENTS] + [*map(str, range(2000, 2100))])
    )
    service = services.after([None, Reply(b"No", 403)], services.pubtator3_of(DOCUMENTS))
    with serving(service) as (url, _):
        Path("my.yaml").write_text(json.dumps({"knowledge": {"pubtator": {"url": url}}}))
        arguments = "predict", MARKERS, "ids.txt", "-o", "p.tsv", "--configfile", "my.yaml"
        assert "so far are in p.tsv.part" in refusal(*arguments)
        so_far = Path("p.tsv.part").read_text()
        assert not Path("p.tsv").exists()
        command(*arguments)
    assert (Path("p.tsv").read_text(), len(rows(so_far)) > 100) == (so_far, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([".", "new.txt"], "no exported model"),
        ([MARKERS, "absent.txt"], "no such file"),
        ([MARKERS, "new.txt", "-o", "p.xlsx"], "end its name in one of .tsv"),
        ([MARKERS, ".", "-o", "new.txt"], "among the input"),
        ([MARKERS, "new.txt", "--threshold", 50], "from 0 to 1"),
        ([MARKERS, "new.txt", "--types", "Drug"], "THEIRS=OURS"),
        ([MARKERS, "empty.txt", "-o", "p.tsv"], "empty.txt"),
    ],
)
def test_a_mistaken_command_says_what_to_do_and_writes_nothing(refusal, arguments, message):
    Path("empty.txt").touch()
    assert message in refusal("predict", *arguments)
    assert sorted(each.name for each in Path().iterdir()) == ["empty.txt", "new.txt"]
