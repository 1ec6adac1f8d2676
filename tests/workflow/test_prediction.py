"""Predictions in shards."""

import json
import subprocess

import pytest
import services
from loopback import serving
from project import Project
from stored_models import BLOCKS, DOCUMENTS, MARKERS, ONE_PASS, TEXT

from slurm import POLLING, cluster, submitted, wait_for


def relations(table):
    return [line.split("\t")[:4] for line in table.splitlines()]


def test_shards_give_the_commands_predictions_and_only_missing_ones_are_made_again(
    tmp_path, command
):
    (tmp_path / "new.txt").write_text("9|t|a\n9\t0\t5\tb\tChemical\tc\n" + TEXT)
    entry = {"model": str(ONE_PASS), "input": "new.txt", "shard_size": 25}
    project = Project(tmp_path, {"predictions": {"mine": entry}})
    assert "in 40 documents" in project.run("predictions")
    output = tmp_path / "results/predictions/mine.tsv"
    whole = output.read_text()
    assert relations(whole) == relations(command("predict", ONE_PASS, tmp_path / "new.txt"))
    assert "\n9\tnew.txt, line 2" in output.with_name("mine.tsv.unused.tsv").read_text()

    first, second = sorted(tmp_path.glob("results/prepared/shards/mine/*/predicted/*.part"))
    written = first.stat().st_mtime_ns
    for lost in (second, output):
        lost.unlink()
    project.run("predictions")
    assert (output.read_text(), first.stat().st_mtime_ns) == (whole, written)


@pytest.mark.slow
def test_a_changed_input_or_threshold_is_predicted_anew(tmp_path):
    entry = {"model": str(MARKERS), "input": "new.txt", "format": "pubtator"}
    project, counts = Project(tmp_path, {"predictions": {"mine": entry}}), []
    assert "new.txt is no file" in project.run("predictions", succeeds=False)
    for text, threshold in ((BLOCKS[0], 1), (TEXT, 1), (None, 0), (None, 1)):
        if text:
            (tmp_path / "new.txt").write_text(text)
        entry["threshold"] = threshold
        project.run("predictions")
        written = (tmp_path / "results/predictions/mine.pubtator").read_text()
        counts.append((written.count("|t|"), "\tCID\t" in written))
    assert counts == [(1, False), (40, False), (40, True), (40, False)]
    assert "Nothing to be done" in project.run("predictions")


@pytest.mark.slow
def test_pubmed_ids_are_fetched_a_shard_at_a_time(tmp_path):
    pmids = [each["id"] for each in DOCUMENTS]
    (tmp_path / "ids.txt").write_text("\n".join([*map(str, range(2000, 2020)), *pmids]))
    entry = {"model": str(MARKERS), "input": "ids.txt", "shard_size": 20, "format": "bioc-json"}
    with serving(services.pubtator3_of(DOCUMENTS)) as (url, asked):
        config = {"predictions": {"mine": entry}, "knowledge": {"pubtator": {"url": url}}}
        assert "20 documents or files could not" in Project(tmp_path, config).run("predictions")
    written = json.loads((tmp_path / "results/predictions/mine.json").read_text())
    assert ([each["id"] for each in written["documents"]], len(asked)) == (pmids, 3)


@pytest.mark.slow
def test_on_slurm_each_shard_takes_a_gpu_and_a_cancelled_one_is_retried(tmp_path, command):
    (tmp_path / "new.txt").write_text(TEXT)
    entry = {"model": str(MARKERS), "input": "new.txt", "shard_size": 20}
    places = {"partition": "cpus", "gpu_partition": "gpus", "gpu_type": "standin"}
    project = Project(tmp_path, {"predictions": {"mine": entry}, "cluster": places})
    with cluster(tmp_path / "node") as login, (tmp_path / "printed").open("w") as printed:
        project.prefix = login
        arguments = project.command("predictions", "--profile", "slurm", *POLLING)
        workflow = subprocess.Popen(arguments, stdout=printed, stderr=printed)
        wait_for(lambda: submitted(login, "predict_shard") or workflow.poll() is not None)
        assert workflow.poll() is None, (tmp_path / "printed").read_text()
        subprocess.run(
            [*login, "scancel", submitted(login, "predict_shard")[0]["JobId"]], check=True
        )
        assert workflow.wait(600) == 0, (tmp_path / "printed").read_text()
        shards, (dividing,) = submitted(login, "predict_shard"), submitted(login, "divide_input")
    assert sorted(job["JobState"] for job in shards) == ["CANCELLED", "COMPLETED", "COMPLETED"]
    assert {(job["Partition"], job["TresPerJob"]) for job in shards} == {
        ("gpus", "gres:gpu:standin:1")
    }
    assert dividing["Partition"] == "cpus"
    table = (tmp_path / "results/predictions/mine.tsv").read_text()
    assert relations(table) == relations(command("predict", MARKERS, tmp_path / "new.txt"))
