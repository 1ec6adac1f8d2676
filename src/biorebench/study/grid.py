"""Settings as the config gives them: each value is one choice or a list of choices."""

from collections.abc import Collection
from dataclasses import fields
from itertools import product
from typing import Annotated, Any

from pydantic import AfterValidator, TypeAdapter, ValidationError

from biorebench.instances.methods import Method
from biorebench.instances.settings import InstanceSettings
from biorebench.knowledge.settings import KnowledgeSettings
from biorebench.training.settings import TrainingSettings
from biorebench.validation import require_known

Grid = dict[str, list[Any]]

SETTING_OWNERS = (TrainingSettings, InstanceSettings, KnowledgeSettings)
_OWNERS: dict[str, TypeAdapter[Any]] = {
    field.name: adapter
    for owner in SETTING_OWNERS
    for adapter in [TypeAdapter(owner)]
    for field in fields(owner)
}
SETTING_NAMES = tuple(_OWNERS)
_DEFAULTS = {field.name: field.default for owner in SETTING_OWNERS for field in fields(owner)}
INSTANCE_NAMES = tuple(field.name for field in fields(InstanceSettings))
# Departures from a method. A trial lists them only where the config does.
_OPTIONAL = ("pretrained", "whole_document", "mask_others")


def base_names(method: Method, grid: Grid) -> set[str]:
    """The settings that count for a method's every training, with knowledge or without."""
    names = (*(field.name for field in fields(TrainingSettings)), "max_length", *method.options)
    return {name for name in names if name in grid or name not in _OPTIONAL}


def checked_grid(given: dict[str, Any]) -> Grid:
    grid = {}
    for name, value in given.items():
        require_known("setting", name, _OWNERS)
        choices = value if isinstance(value, list) else [value]
        if not choices:
            raise ValueError(f"{name} is an empty list. Give it a value, or leave it out")
        grid[name] = list(dict.fromkeys(_checked(name, choice) for choice in choices))
    return grid


Settings = Annotated[dict[str, Any], AfterValidator(checked_grid)]


def _checked(name: str, choice: object) -> Any:
    try:
        value = getattr(_OWNERS[name].validate_python({name: choice}), name)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise ValueError(f"{name} cannot be {choice!r}: {reason[0].lower()}{reason[1:]}") from None
    if isinstance(choice, bool) and not isinstance(value, bool):
        raise ValueError(f"{name} cannot be {choice!r}: give a number")
    return value


def points(grid: Grid, used: Collection[str]) -> list[dict[str, Any]]:
    """Every combination of the settings in use. The others make no further points."""
    choices = {name: grid.get(name, [_DEFAULTS[name]]) for name in SETTING_NAMES if name in used}
    return [dict(zip(choices, point, strict=True)) for point in product(*choices.values())]
