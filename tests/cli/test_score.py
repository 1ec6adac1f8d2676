import pytest
from builders import pubtator

from biorebench.cli.main import main

CLEAN = "document\thead\ttail\trelation\nd1\tC1\tD1\tCID\nd1\tC1\tD2\tCID\n"


def counts(result):
    return result["tp"], result["fp"], result["fn"]


@pytest.mark.parametrize(
    ("corpus", "expected", "f1"),
    [
        ("bc5cdr", (747, 345, 319), 69.23),
        ("chemprot", (2532, 779, 926), 74.81),
        ("ddi", (785, 225, 194), 78.93),
    ],
)
def test_agrees_with_the_shared_tasks_own_scorer(real_data, command, corpus, expected, f1):
    result = command("score", corpus, real_data / f"expected/scores/{corpus}.tsv", "--json")
    assert (counts(result), round(result["f1"], 2)) == (expected, f1)
    if corpus == "ddi":
        assert {label: counts(each) for label, each in result["by_relation"].items()} == {
            "mechanism": (240, 49, 62),
            "effect": (284, 59, 76),
            "advise": (183, 52, 38),
            "int": (78, 65, 18),
        }


def test_scores_chemprots_worked_example_in_its_own_layout(real_data, command, refusal):
    file = real_data / "corpora/chemprot/chemprot_sample/chemprot_sample_predictions.tsv"
    assert counts(command("score", "chemprot", file, "--split", "sample", "--json")) == (
        121,
        21,
        118,
    )
    assert "`--split sample`" in refusal("score", "chemprot", file)


@pytest.fixture
def arguments(tmp_path):
    def write(predictions):
        title = "[a|Chemical|C1] [b|Disease|D1] [c|Disease|D2]"
        gold = pubtator("d1", title, "", ["CID C1 D1", "CID C1 unmentioned"])
        (tmp_path / "gold.txt").write_text(gold)
        (tmp_path / "mine.tsv").write_bytes(predictions.encode())
        return "score", tmp_path / "gold.txt", tmp_path / "mine.tsv"

    return write


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param("\ufeff" + CLEAN.replace("\n", "\r\n"), id="windows"),
        pytest.param(CLEAN.replace("\t", ","), id="commas"),
        pytest.param(CLEAN.replace("\t", "; ") + ";;;\n", id="semicolons and an empty row"),
        pytest.param(CLEAN.replace("\t", "   "), id="spaces"),
        pytest.param(CLEAN.replace("C1", '"C1"'), id="quotes"),
        pytest.param(CLEAN.replace("1\t", "1.0\t"), id="ids as a data frame's numbers"),
        pytest.param(CLEAN.upper(), id="upper case"),
        pytest.param(CLEAN.lower(), id="lower case"),
        pytest.param("My predictions\n\n" + CLEAN, id="title"),
        pytest.param(CLEAN.replace("\tD", "\tMESH:D"), id="prefix"),
        pytest.param(CLEAN.split("\n", 1)[1], id="no header"),
        pytest.param(CLEAN + CLEAN.split("\n", 1)[1], id="repeats"),
        pytest.param("d1\tCID\tC1\tD1\t0.9\nd1\tCID\tC1\tD2\t0.1\n", id="BC5CDR's layout"),
        pytest.param(
            "score,tail,relation,head,document\n1,D1,CID,C1,d1\n1,D2,CID,C1,d1", id="order"
        ),
    ],
)
def test_a_file_saved_differently_gives_the_clean_result(command, arguments, saved):
    assert counts(command(*arguments(saved), "--json")) == (1, 1, 1)


def test_no_predictions_are_all_misses(command, arguments):
    assert counts(command(*arguments(CLEAN.splitlines()[0]), "--json")) == (0, 0, 2)


def test_an_id_that_the_document_lacks_is_a_false_positive_and_noted(arguments, capsys):
    main([str(each) for each in arguments(CLEAN + "d1\tC9\tD1\tCID\n")])
    printed = capsys.readouterr()
    assert printed.out.splitlines()[-1].split()[:4] == ["overall", "1", "2", "1"]
    assert "1 rows name an id that their document lacks" in printed.err


def test_prints_a_table(command, arguments):
    last_line = command(*arguments(CLEAN)).splitlines()[-1]
    assert last_line.split() == ["overall", "1", "1", "1", "50.00", "50.00", "50.00"]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (CLEAN + "d1\tC1\tD1\n", "mine.tsv, line 4: each row needs"),
        (CLEAN + "d2\tC1\tD1\tCID\n", "mine.tsv, line 4: the document 'd2' is not in"),
        (CLEAN + "d1\tC1\tD1\tCDI\n", "line 4: unknown relation 'CDI'. Did you mean 'CID'?"),
        ("d1\tC1\tD2\tCDI\nd1\tC1\tD1\tCID\n", "line 1: unknown relation 'CDI'"),
        ("pmid\tchemical\tdisease\n", "mine.tsv, line 1: expected the header"),
    ],
    ids=range(5),
)
def test_a_broken_file_is_named_with_its_line(refusal, arguments, broken, message):
    assert message in refusal(*arguments(broken))
