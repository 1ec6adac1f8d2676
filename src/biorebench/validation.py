"""The base of every config section: frozen, and strict about its keys.

The string below each key is its entry in config/README.md, which `make docs` writes.
"""

from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from biorebench.errors import suggestion


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _keys_are_known(cls, given: Any) -> Any:
        if isinstance(given, dict):
            for key in given:
                require_known("key", key, cls.model_fields)
        return given


def require_known(kind: str, name: object, known: Any) -> None:
    if name not in known:
        raise ValueError(f"unknown {kind} '{name}'. {suggestion(str(name), known)}")


def among(kind: str, known: Any) -> BeforeValidator:
    """Unlike a Literal's own message, it suggests the nearest name."""

    def checked(name: object) -> object:
        require_known(kind, str(name), known)
        return name

    return BeforeValidator(checked)


def as_list(value: object) -> object:
    """Lets one value stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


Item = TypeVar("Item")
Choices = Annotated[
    list[Item],
    BeforeValidator(as_list),
    Field(min_length=1),
    AfterValidator(lambda items: list(dict.fromkeys(items))),
]
