"""Exported models of a released format, and new text for them."""

import json
import shutil
import tempfile
import zlib
from pathlib import Path

import numpy as np
import polars as pl
from builders import DEMO, bioc_json
from safetensors.numpy import save_file

STORED = Path(__file__).with_name("prediction") / "version-1"
_BUILT = tempfile.TemporaryDirectory()


def _seeded(file, name, shape):
    """NumPy's legacy generator gives the same numbers in every release."""
    noise = np.random.RandomState(zlib.crc32(f"{file} {name}".encode())).normal(size=shape)
    is_scale = name.endswith(("LayerNorm.weight", "deviation"))
    return (1 + noise / 10 if is_scale else noise / np.sqrt(shape[-1])).astype(np.float32)


def _built(method):
    """Without the product's own code, which could change along with the format."""
    folder = shutil.copytree(STORED / method, Path(_BUILT.name, method))
    for file, shapes in json.loads((STORED / f"{method}.tensors.json").read_text()).items():
        sizes = {name: [int(each) for each in its.split("x")] for name, its in shapes.items()}
        tensors = {name: _seeded(file, name, shape) for name, shape in sizes.items()}
        save_file(tensors, folder / file, {"format": "pt"})
    for number, (name, content) in enumerate([("descriptions", "text"), ("structures", "smiles")]):
        table = pl.read_csv(DEMO / f"{name}.tsv", separator="\t", new_columns=["id", content])
        table.write_parquet(folder / f"knowledge/{number}/table-0/table.parquet")
    manifest = folder / "biorebench.json"
    files = (each for each in folder.rglob("*") if each.is_file() and each != manifest)
    sizes = {each.relative_to(folder).as_posix(): each.stat().st_size for each in files}
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"sizes": sizes}))
    return folder


MARKERS, ONE_PASS = _built("markers"), _built("one-pass")
# The demo's test split, with ids that could be PubMed's.
TEXT = (DEMO / "test.txt").read_text().replace("test-", "10")
BLOCKS = [f"{block}\n\n" for block in TEXT.strip().split("\n\n")]
DOCUMENTS = json.loads(bioc_json(TEXT))["documents"]


def changed(folder, model, **changes):
    """The same weights with another task, which is enough to try reading and writing."""
    (folder := folder / "changed").mkdir()
    for each in model.iterdir():
        if each.name != "biorebench.json":
            (folder / each.name).symlink_to(each)
    manifest = json.loads((model / "biorebench.json").read_text())
    for key, value in changes.items():
        manifest[key] = manifest[key] | value if isinstance(value, dict) else value
    (folder / "biorebench.json").write_text(json.dumps(manifest))
    return folder
