"""Writes the tables of keys in config/README.md from the config's models."""

import ast
import inspect
import json
import re
from dataclasses import fields, is_dataclass
from itertools import pairwise
from typing import Any, get_args

from pydantic import BaseModel

from biorebench.study.config import read_catalogue
from biorebench.study.grid import SETTING_OWNERS
from biorebench.study.home import HOME
from biorebench.study.schema import Config

PAGE = HOME / "config/README.md"
_TABLE = re.compile(r"(<!-- keys of (\w+) -->\n).*?(<!-- end of keys -->)", re.DOTALL)


def _sections_in(annotation: Any) -> list[type]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        parts = [field.annotation for field in annotation.model_fields.values()]
        return [annotation, *(each for part in parts for each in _sections_in(part))]
    return [each for part in get_args(annotation) for each in _sections_in(part)]


SECTIONS = {section.__name__: section for section in (*_sections_in(Config), *SETTING_OWNERS)}


def meanings(section: type) -> dict[str, str]:
    """The string below each key. Pydantic could read them too, but at every start of a job."""
    owners = (each for each in section.__mro__ if each.__module__.startswith("biorebench"))
    return {
        key.target.id: " ".join(below.value.value.split())
        for owner in reversed(list(owners))
        for key, below in pairwise(ast.parse(inspect.getsource(owner)).body[0].body)
        if isinstance(key, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def defaults(section: Any) -> dict[str, Any]:
    if is_dataclass(section):
        return {field.name: field.default for field in fields(section)}
    given = read_catalogue() if section is Config else {}
    return {
        name: given.get(name, ... if field.is_required() else field.default)
        for name, field in section.model_fields.items()
    }


def _shown(default: Any) -> str:
    if default is ...:
        return "required"
    if default in (None, "", [], {}) or isinstance(default, BaseModel):
        return ""
    if isinstance(default, dict):
        return "the catalogue"
    return "`{}`".format(json.dumps(default).replace('"', ""))


def _table(section: type) -> str:
    told = meanings(section)
    rows = (f"| `{key}` | {_shown(its)} | {told[key]} |" for key, its in defaults(section).items())
    return "\n".join(["", "| Key | Default | Meaning |", "|---|---|---|", *rows, "", ""])


def rewritten(page: str) -> str:
    return _TABLE.sub(lambda found: found[1] + _table(SECTIONS[found[2]]) + found[3], page)


if __name__ == "__main__":
    PAGE.write_text(rewritten(PAGE.read_text("utf-8")), "utf-8")
