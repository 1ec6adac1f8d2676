"""Exported models of a released format, and new text for them."""

import json
from pathlib import Path

from builders import DEMO, bioc_json

STORED = Path(__file__).with_name("prediction") / "version-1"
MARKERS, ONE_PASS = STORED / "markers", STORED / "one-pass"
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
