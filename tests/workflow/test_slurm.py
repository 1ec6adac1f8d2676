import json
import subprocess

from project import small_study

from slurm import POLLING, cluster, submitted, wait_for


def test_a_cancelled_training_resumes_and_equals_a_local_one(tmp_path, tiny_bert):
    # The two limits cut nothing, so they are one run.
    settings = {"epochs": 30, "max_length": [100, 128], "batch_size": 64}
    project = small_study(tmp_path, tiny_bert, settings=settings)
    project.config["cluster"] = {
        "partition": "cpus",
        "gpu_partition": "gpus",
        "gpu_type": "standin",
    }
    with cluster(tmp_path / "node") as login, (tmp_path / "printed").open("w") as printed:
        project.prefix = login
        command = project.command("tables", "--profile", "slurm", *POLLING)
        workflow = subprocess.Popen(command, stdout=printed, stderr=printed)
        wait_for(
            lambda: (
                list(tmp_path.glob("results/runs/*/resume/state.*")) or workflow.poll() is not None
            )
        )
        assert workflow.poll() is None, (tmp_path / "printed").read_text()
        subprocess.run([*login, "scancel", "--partition", "gpus"], check=True)
        assert workflow.wait(600) == 0, (tmp_path / "printed").read_text()
        (cancelled, retried, twin), others = submitted(login, "train"), submitted(login, "build")
        assert submitted(login, "prepare_model") == []

    assert [job["JobState"] for job in (cancelled, retried)] == ["CANCELLED", "COMPLETED"]
    for job in (cancelled, retried):
        assert (job["Partition"], job["TresPerJob"]) == ("gpus", "gres:gpu:standin:1")
    assert retried["TimeLimit"] > cancelled["TimeLimit"]
    assert int(retried["MinMemoryNode"][:-1]) > int(cancelled["MinMemoryNode"][:-1])
    assert {(job["Partition"], "TresPerJob" in job) for job in [twin, *others]} == {("cpus", False)}

    (run,) = tmp_path.glob("results/runs/*")
    assert len(json.loads((run / "run.json").read_text())["resumed_after"]) == 1
    assert not (run / "resume").exists()
    (tmp_path / "local").mkdir()
    local = small_study(tmp_path / "local", tiny_bert, settings=settings)
    local.run("tables")
    assert project.candidate_scores() == local.candidate_scores()
    assert project.table("scores") == local.table("scores")
