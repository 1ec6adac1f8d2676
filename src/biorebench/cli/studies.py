"""From a command's arguments to a study that has started here."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from biorebench.study.config import read_config_file
from biorebench.study.record import find_record


def config_values(pairs: Sequence[str]) -> dict[str, Any]:
    """Of Snakemake's `--config KEY=VALUE`."""
    return {key: yaml.safe_load(value) for key, _, value in (each.partition("=") for each in pairs)}


def named_record(
    study: str | None, configfiles: Sequence[Path], config: Sequence[str] = ()
) -> Path:
    """The record holds the config that the study runs with, so a given one only names it."""
    layers = [config_values(config), *map(read_config_file, reversed(configfiles))]
    named = (str(layer["study"]) for layer in layers if layer.get("study"))
    return find_record(study or next(named, None))
