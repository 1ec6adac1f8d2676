import shutil

import pytest
from builders import DEMO, pubtator, random_document, task_at
from exporting import scores_of
from hypothesis import given
from hypothesis import strategies as st
from stored_models import BLOCKS, MARKERS, ONE_PASS, STORED, TEXT, changed

from biorebench.errors import UserError
from biorebench.instances.candidates import candidates_of, whole_pairs_of
from biorebench.prediction import model as model_module
from biorebench.prediction.chunks import chunked, pairs_in_reach
from biorebench.prediction.model import Model
from biorebench.storage.files import read_tsv


def predicted(model, folder, text, **options):
    (folder / "new.txt").write_text(text)
    return list(model.predict(folder / "new.txt", **options))


@pytest.mark.parametrize("method", ["markers", "one-pass"])
@pytest.mark.parametrize("chunk", [1000, 7])
def test_a_model_of_format_1_gives_its_recorded_predictions_in_chunks_of_any_size(
    monkeypatch, method, chunk
):
    monkeypatch.setattr(model_module, "_CHUNK_DOCUMENTS", chunk)
    expected = {tuple(row[:4]): float(row[4]) for row in read_tsv(STORED / f"{method}.tsv")}
    model = Model(MARKERS.with_name(method))
    assert scores_of(model.predict(DEMO / "test.txt")) == pytest.approx(expected, abs=1e-4)
    assert model.tally.counts["documents"] == len(BLOCKS)
    assert model.tally.covered == model.tally.takers


def test_the_first_relations_come_before_the_last_documents_are_predicted(tmp_path, monkeypatch):
    monkeypatch.setattr(model_module, "_CHUNK_DOCUMENTS", 5)
    (tmp_path / "new.txt").write_text(TEXT)
    model = Model(ONE_PASS)
    assert next(model.predict(tmp_path / "new.txt")).document == "101"
    assert model.tally.counts["documents"] == 1
    assert model.tally.takers["demo-structures, Chemical"] == "".join(BLOCKS[:5]).count(
        "\tChemical"
    )


def test_the_supporting_sentences_hold_both_arguments_or_else_the_closest_two(tmp_path):
    text = pubtator(
        "1",
        "[Alpha|Chemical|a] caused [gout|Disease|g].",
        "Then [fever|Disease|f] came. Yes. Again [alpha|Chemical|a] led to [gout|Disease|g].",
    )
    found = {each.tail: each for each in predicted(Model(ONE_PASS, threshold=0), tmp_path, text)}
    assert found["g"].sentences == ("Alpha caused gout.", "Again alpha led to gout.")
    assert found["f"].sentences == ("Alpha caused gout.", "Then fever came.")
    assert (found["f"].head_mention.text, found["f"].tail_mention.text) == ("Alpha", "fever")

    # `markers` asks about each sentence, and the one with the higher score speaks.
    model = Model(MARKERS, threshold=0)
    (both,) = predicted(model, tmp_path, text)
    first = predicted(model, tmp_path, pubtator("1", "[Alpha|Chemical|a] caused [gout|Disease|g]."))
    second = predicted(
        model, tmp_path, pubtator("1", "Again [alpha|Chemical|a] led to [gout|Disease|g].")
    )
    assert both.sentences == max(*first, *second, key=lambda each: each.score).sentences


def test_types_go_by_name_then_by_kind_and_can_be_renamed(tmp_path):
    model = Model(ONE_PASS)
    clean = scores_of(predicted(model, tmp_path, TEXT))
    drugs = TEXT.replace("\tChemical", "\tDrug").replace("\tDisease", "\tDISEASE")
    assert scores_of(predicted(model, tmp_path, drugs)) == clean
    other = TEXT.replace("\tChemical", "\tPill")
    assert predicted(model, tmp_path, other) == []
    (warning,) = model.tally.warnings(model.manifest.task)
    assert "relates Chemical with Disease, but the input has the types" in warning
    assert scores_of(predicted(model, tmp_path, other, types={"pill": "chemical"})) == clean
    with pytest.raises(UserError, match="Did you mean 'Chemical'"):
        predicted(model, tmp_path, other, types={"Pill": "Chemicl"})


@pytest.mark.parametrize("folder", [MARKERS, ONE_PASS], ids=["markers", "one-pass"])
def test_unknown_entities_and_documents_without_pairs_are_counted(tmp_path, folder):
    model = Model(folder, threshold=0)
    assert predicted(model, tmp_path, pubtator("1", "No mentions.")) == []
    text = pubtator("1", "[New|Chemical|n] and [x|Chemical|-1] cause [gout|Disease|DEMO:gout].")
    assert len(predicted(model, tmp_path, text + pubtator("2", "[a|Chemical|a] alone."))) == 1
    summary = "\n".join(model.tally.summary(model.manifest.task))
    assert "1 relations in 2 documents, of which 1 have no pair" in summary
    assert "demo-structures, Chemical: 0.0% of 3 mentions" in summary
    assert "demo-descriptions, Disease: 100.0% of 1 mentions" in summary
    assert "1 mentions without an id" in summary


@pytest.mark.parametrize("folder", [MARKERS, ONE_PASS], ids=["markers", "one-pass"])
def test_a_document_with_too_many_pairs_costs_only_itself(tmp_path, folder):
    crowded = " ".join(f"[a|Chemical|c{n}] [b|Disease|d{n}]" for n in range(800))
    model = Model(folder)
    assert {
        each.document for each in predicted(model, tmp_path, pubtator("1", crowded) + BLOCKS[1])
    } == {"102"}
    ((document, problem),) = model.tally.unused
    assert (document, "more than 1,000,000 pairs" in problem) == ("1", True)


@given(st.integers(0, 10_000), st.sampled_from(["document", "mention"]), st.integers(0, 3))
def test_the_counted_pairs_are_no_fewer_than_the_candidates(seed, level, distance):
    document, task = random_document(seed), task_at(level, distance)
    assert pairs_in_reach(document, task, False) >= len(candidates_of(document, task))
    assert pairs_in_reach(document, task, level == "document") >= len(
        whole_pairs_of(document, task)
    )


@given(st.integers(0, 50), st.integers(1, 20))
def test_chunks_keep_the_order_and_are_full_but_for_the_last(count, size):
    expected = [list(range(start, min(count, start + size))) for start in range(0, count, size)]
    assert list(chunked(range(count), lambda _: 1 / size)) == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 2}, "a later biorebench"),
        ({"threshold": 7}, "damaged .threshold"),
        ({"method": "x"}, "damaged .method"),
    ],
)
def test_a_manifest_that_cannot_be_followed_is_refused(tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        Model(changed(tmp_path, MARKERS, **changes))


def test_a_folder_that_lacks_any_file_says_so(tmp_path):
    files = [path.relative_to(ONE_PASS) for path in ONE_PASS.rglob("*") if path.is_file()]
    assert len(files) > 10
    for number, name in enumerate(each for each in files if each.suffix != ".md"):
        folder = shutil.copytree(ONE_PASS, tmp_path / str(number))
        for damage in (lambda path: path.write_bytes(path.read_bytes()[:20]), type(name).unlink):
            damage(folder / name)
            with pytest.raises(UserError, match=str(folder)):
                predicted(Model(folder), tmp_path, BLOCKS[0])
