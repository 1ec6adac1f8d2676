import os
import tempfile
import threading

import pytest

from biorebench.errors import UserError
from biorebench.study.config import load_config
from biorebench.study.resources import Requests
from biorebench.training.gpus import free_gpu, visible_gpus
from biorebench.training.hardware import make_accelerator

VISIBLE = "CUDA_VISIBLE_DEVICES"


@pytest.fixture
def smi(tmp_path, monkeypatch):
    """Puts a stand-in for nvidia-smi on the path, which prints the given lines."""
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if k != VISIBLE})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    os.environ["PATH"] = str(tmp_path)

    def install(printed):
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho '{printed}'\n")
        (tmp_path / "nvidia-smi").chmod(0o755)

    return install


@pytest.mark.parametrize(("named", "gpus"), [("2, 0", ["2", "0"]), ("", []), ("1,-1,0", ["1"])])
def test_the_users_list_is_read_as_cuda_reads_it(monkeypatch, named, gpus):
    monkeypatch.setenv(VISIBLE, named)
    assert visible_gpus() == gpus


def test_a_machine_without_a_working_driver_has_none(smi):
    assert visible_gpus() == []
    smi("NVIDIA-SMI has failed because it could not communicate with the NVIDIA driver.")
    assert visible_gpus() == []


def test_each_training_takes_a_free_gpu_the_emptiest_first_or_waits(smi):
    smi("GPU-a, 30000\nGPU-b, 4")
    assert Requests(load_config({"study": "paper"})).threads(16, on_cluster=False) == 6
    taken = []

    def third():
        with free_gpu():
            taken.append(os.environ.pop(VISIBLE))

    with free_gpu():
        taken.append(os.environ.pop(VISIBLE))
        with free_gpu():
            taken.append(os.environ.pop(VISIBLE))
            waiting = threading.Thread(target=third)
            waiting.start()
            waiting.join(0.3)
            assert waiting.is_alive()
        waiting.join()
    assert taken == ["GPU-b", "GPU-a", "GPU-a"]


def test_a_granted_gpu_that_torch_cannot_use_is_given_back(smi, monkeypatch):
    smi("GPU-a, 0")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    os.environ["SLURM_STEP_GPUS"] = "0"
    with pytest.raises(UserError, match="holds a GPU that torch"):
        make_accelerator("auto")
