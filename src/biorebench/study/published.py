"""The papers' own figures, for the cells whose corpus, model and method are theirs."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pydantic import BaseModel

from biorebench.corpus.entry import DESCRIPTIVE_KEYS, CorpusEntry
from biorebench.sources.entry import FORMATS
from biorebench.study.augmentations import AugmentationEntry
from biorebench.study.config import read_catalogue, read_config_file
from biorebench.study.home import HOME
from biorebench.study.jobs import Cell
from biorebench.study.schema import ModelEntry, StudiedCorpus
from biorebench.training.orders import WITH_VALIDATION

# For each section, the keys in which an entry must agree with the catalogue's.
_DECISIVE: dict[str, tuple[type[BaseModel], set[str]]] = {
    "corpora": (StudiedCorpus, set(CorpusEntry.model_fields) - DESCRIPTIVE_KEYS),
    "models": (ModelEntry, {"weights", "revision", "archive", "molbert"}),
}


class Figures(NamedTuple):
    paper: dict[str, Any]
    cell: Cell  # by the catalogue's names
    f1: float
    f1_sd: float | None = None

    def of(self, table: str) -> dict[str, Any]:
        """The cell's part of a further table of that paper."""
        by_model = self.paper.get(table, {}).get(self.cell.model, {})
        return dict(by_model.get(self.cell.corpus, {}))


class Published:
    def __init__(self, config: dict[str, Any]) -> None:
        """`config` is a study's part of it."""
        self._facts = read_config_file(HOME / "config/published.yaml")
        self.papers: list[dict[str, Any]] = self._facts["papers"]
        catalogue = read_catalogue()
        self._names = {
            section: _catalogue_names(section, config[section], catalogue[section])
            for section in _DECISIVE
        }
        listed = {
            _recipe(entry, catalogue["knowledge"], str): name
            for name, entry in catalogue["augmentations"].items()
        }
        sources = catalogue["knowledge"] | config["knowledge"]
        self._augmentations = {"none": "none"} | {
            name: listed[recipe]
            for name, entry in config["augmentations"].items()
            if (recipe := _recipe(entry, sources, self._names["models"].get)) in listed
        }

    def about(self, section: str, name: str) -> dict[str, Any]:
        """What the papers say of a corpus or a model."""
        return dict(self._facts[section].get(self._names[section].get(name), {}))

    def figures(self, cell: Cell) -> Figures | None:
        corpus, model = (
            self._names["corpora"].get(cell.corpus),
            self._names["models"].get(cell.model),
        )
        augmentation = self._augmentations.get(cell.augmentation)
        for paper in self.papers:
            scores = paper["f1"].get(model, {}).get(corpus, {}).get(augmentation)
            if scores and corpus and model and augmentation and cell.method == paper["method"]:
                return Figures(paper, Cell(corpus, model, cell.method, augmentation), *scores)
        return None


def _recipe(
    given: dict[str, Any], sources: dict[str, Any], model: Callable[[str], str | None]
) -> tuple[object, ...]:
    """What makes an augmentation the one that it is. A molecule is the same from any source."""
    entry = AugmentationEntry.model_validate(given)
    known = [
        "smiles"
        if name in sources and FORMATS[sources[name]["format"]].gives[0] == "smiles"
        else name
        for name in entry.knowledge or ()
    ]
    encoder = entry.encoder and (model(entry.encoder) or "another")
    return frozenset(known), entry.arguments, encoder, entry.embedding, entry.hold_out


def _catalogue_names(section: str, own: dict[str, Any], listed: dict[str, Any]) -> dict[str, str]:
    """By what an entry is, not by what it is called: a name can be given to anything."""
    schema, keys = _DECISIVE[section]
    known = {
        name: schema.model_validate(entry).model_dump(mode="json", include=keys)
        for name, entry in listed.items()
    }
    return {
        name: listed_name
        for name, entry in own.items()
        for listed_name, decisive in known.items()
        if all(entry[key] == value for key, value in decisive.items())
    }


def departures(figures: Figures, settings: dict[str, Any], runs: int) -> Iterable[str]:
    """How a cell's protocol differs from the one behind its published figures."""
    paper = figures.paper
    for name in ("all", figures.cell.corpus, figures.cell.augmentation):
        yield from paper["differences"].get(name, ())
    if runs != paper["runs"]:
        yield f"the number of seeds is {runs}, not {paper['runs']}"
    if settings.get(WITH_VALIDATION, False) != paper[WITH_VALIDATION]:
        yield f"the validation split is {'not ' * paper[WITH_VALIDATION]}trained on"
    for name, tried in paper["settings"].items():
        if name in settings and settings[name] not in tried:
            yield f"{name} is {settings[name]}, not {' or '.join(map(str, tried))}".lower()
