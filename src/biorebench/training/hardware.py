"""The device, the precision that suits it, and what a run records about both."""

import os
import platform
import resource
import sys
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState

from biorebench.errors import UserError
from biorebench.models.flash import AMPERE
from biorebench.training.gpus import granted_gpu, has_driver
from biorebench.training.settings import Precision


def native_precision() -> Precision:
    """Emulated bfloat16 is slower than float32, on old GPUs and most CPUs alike."""
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.get_device_capability()[0] >= AMPERE else "fp16"
    features = torch.cpu.get_capabilities()
    return "bf16" if features.get("avx512_bf16") or features.get("amx_bf16") else "fp32"


def make_accelerator(precision: Precision) -> Accelerator:
    on_gpu = torch.cuda.is_available()
    if not on_gpu and granted_gpu() and has_driver():
        raise UserError(
            f"This job holds a GPU that torch {torch.__version__} cannot use. Install a CUDA build "
            "that suits the node's driver, or set `cluster.gpu` to false."
        )
    if precision == "auto":
        precision = native_precision()
    if precision == "fp16" and not on_gpu:
        raise UserError("`precision: fp16` needs a GPU. Use auto, fp32 or bf16.")
    if on_gpu:
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True)
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    else:
        # A CPU keeps a kernel for each shape, in two caches. Their default of 1,024 entries is 3%
        # faster, for a third of a gigabyte more.
        for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(cache, "256")
    # accelerate keeps the first precision of a process and refuses a second.
    AcceleratorState._reset_state(reset_partial_state=True)
    threads = torch.get_num_threads()
    accelerator = Accelerator(cpu=not on_gpu, mixed_precision=precision.replace("fp32", "no"))
    torch.set_num_threads(threads)  # it may have chosen its own
    return accelerator


def accelerator_like(precision: Precision) -> Accelerator:
    """For a model that was trained in `precision`, perhaps on another device."""
    return make_accelerator("fp32" if precision == "fp32" else "auto")


def describe(accelerator: Accelerator) -> dict[str, Any]:
    device = accelerator.device
    if device.type == "cuda":
        name = torch.cuda.get_device_name(device)
    else:
        name = str(torch.cpu.get_capabilities().get("cpu_name") or platform.machine())
    return {
        "type": device.type,
        "name": name,
        "threads": torch.get_num_threads(),
        "precision": accelerator.mixed_precision.replace("no", "fp32"),
    }


def peak_memory_mb(device: torch.device) -> int:
    """Of the GPU if there is one, and else of the whole process."""
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device) >> 20
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> (20 if sys.platform == "darwin" else 10)
