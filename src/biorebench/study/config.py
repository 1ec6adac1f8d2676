"""Laying a user's config over the catalogue, and saying plainly what is wrong with it."""

import os
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from biorebench.errors import UserError, first_line, suggestion
from biorebench.study.home import HOME
from biorebench.study.references import check_references
from biorebench.study.schema import Config

_CATALOGUE = ("config", "corpora", "models", "knowledge", "augmentations", "studies")
# A study's mappings that null turns off.
_SWITCHES = ("search", "training_sizes", "ablations")


def _merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key; anything else, a list too, replaces what was there."""
    result = dict(base)
    for key, value in over.items():
        if value is None and key in _SWITCHES:
            result[key] = None
        elif isinstance(result.get(key), Mapping) and isinstance(value, Mapping | None):
            # A heading with nothing under it is None in YAML.
            result[key] = _merged(result[key], value or {})
        else:
            result[key] = value
    return result


class _Loader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, and drops the first without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key '{key.value}' occurs twice; merge the two"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return node


def read_config_file(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else str(path)
        problem = getattr(error, "problem", None) or first_line(error)
        raise UserError(f"{place}: not valid YAML ({problem}).") from None
    if not isinstance(content, dict | None):
        raise UserError(f"{path}: a config holds keys, such as `study: demo`.")
    return content or {}


def load_config(given: Mapping[str, Any], files: Sequence[Path] = ()) -> Config:
    """The catalogue, under `files` in their order, under `given`."""
    raw = reduce(_merged, [*map(read_config_file, files), given], read_catalogue())
    raw["local_data"] = raw["local_data"] or os.environ.get("BIOREBENCH_DATA") or None
    try:
        if isinstance(studies := raw["studies"], Mapping):
            raw["studies"] = {name: _extended(studies, [name]) for name in studies}
        config = Config.model_validate(raw)
        check_references(config)
    except ValueError as error:
        origin = " with ".join(map(str, files)) or "The config"
        raise UserError("\n  ".join([f"{origin} is not valid.", *_problems(error)])) from None
    if config.local_data and not Path(config.local_data).expanduser().is_dir():
        raise UserError(
            f"{config.local_data} is not a folder. Correct `local_data` or BIOREBENCH_DATA."
        )
    return config


def read_catalogue() -> dict[str, Any]:
    files = (HOME / "config" / f"{name}.yaml" for name in _CATALOGUE)
    catalogue = reduce(_merged, map(read_config_file, files))
    # A user's paths count from the working directory, the catalogue's from the workflow's.
    for holder, key in (
        *(
            (each["files"], split)
            for each in catalogue["corpora"].values()
            for split in each["files"]
        ),
        *((each, "files") for each in catalogue["knowledge"].values()),
    ):
        if isinstance(holder.get(key), str):
            holder[key] = str(HOME / holder[key])
    return catalogue


def _extended(studies: Mapping[str, Any], chain: list[str]) -> Any:
    study = studies[chain[-1]]
    if not isinstance(study, Mapping) or study.get("extends") is None:
        return study
    parent, place = str(study["extends"]), f"studies.{chain[-1]}.extends"
    if parent not in studies:
        raise UserError(
            f"{place}: unknown study '{parent}'. {suggestion(parent, map(str, studies))}"
        )
    if parent in chain:
        raise UserError(f"{place}: {' extends '.join([*chain, parent])}. Break the circle.")
    base = _extended(studies, [*chain, parent])
    return _merged(base, study) if isinstance(base, Mapping) else study


def _problems(error: ValueError) -> list[str]:
    if not isinstance(error, ValidationError):
        return [str(error)]
    return list(dict.fromkeys(_problem(each["loc"], each["msg"]) for each in error.errors()))


def _problem(location: tuple[int | str, ...], message: str) -> str:
    place = ".".join(str(part) for part in location if not str(part).startswith("["))
    message = message.removeprefix("Value error, ").replace(
        "Field required", "this key is required"
    )
    return f"{place}: {message}" if place else message
