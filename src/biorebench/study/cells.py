"""From a cell of a study to the points of its grid."""

from pathlib import Path
from typing import Any

from biorebench.errors import UserError
from biorebench.instances.folder import InstanceFolder
from biorebench.instances.methods import METHODS
from biorebench.knowledge.settings import KnowledgeSettings
from biorebench.storage.files import ACCOUNT
from biorebench.study.augmentations import Part
from biorebench.study.grid import INSTANCE_NAMES, Grid, base_names, points
from biorebench.study.jobs import Cell, Choice, InstanceJob, Point
from biorebench.study.knowledge_plan import KnowledgePlan, PlannedPart
from biorebench.study.layout import INSTANCES, INSTANCES_VERSION, MODEL_RECORD, RESULTS, edition_of
from biorebench.study.materials import Materials
from biorebench.study.schema import Study
from biorebench.training.orders import Trial, settings_of


class Cells:
    def __init__(self, materials: Materials) -> None:
        self._materials, self._config = materials, materials.config
        self._knowledge = KnowledgePlan(materials)
        self._planned: dict[tuple[object, ...], tuple[PlannedPart, ...]] = {}
        self.instances: dict[Path, InstanceJob] = {}

    def points(self, study: Study, cell: Cell, base: Choice | None = None) -> list[Point]:
        """Empty where the augmentation does not apply.

        On a `base`, the grid is the augmentation's own, and the rest comes from the base's winner.
        """
        is_ablation, method = cell.augmentation in study.ablations, METHODS[cell.method]
        parts = [] if is_ablation else self._config.parts_of(cell.augmentation)
        if not all(self._knowledge.applies(cell.corpus, part) for part in parts):
            return []
        grid, own = self._grid(study, cell, parts)
        used = {name for name in base_names(method, grid) if base is None or name in own}
        used |= {name for part in parts for name in part.setting_names}
        if method.is_one_pass and any(part.content == "text" for part in parts):
            used.add("branch_learning_rate")
        if is_ablation and (unread := study.ablations[cell.augmentation].settings.keys() - used):
            raise UserError(
                f"The ablation '{cell.augmentation}' sets `{min(unread)}`, which `{cell.method}` "
                "does not use. Name a `method` in it, or leave the setting out."
            )
        if "graph" in used:
            graphs = grid.get("graph", [None])
            grid["graph"] = list(
                dict.fromkeys(each or self._knowledge.default_graph(cell.corpus) for each in graphs)
            )
        return [self._point(cell, parts, settings, base) for settings in points(grid, used)]

    def _grid(self, study: Study, cell: Cell, parts: list[Part]) -> tuple[Grid, set[str]]:
        """Also the names of the settings that are given for the augmentation itself."""
        model = self._config.models[cell.model].settings if cell.model in study.models else {}
        own = {name: values for part in parts for name, values in part.entry.settings.items()}
        corpus = self._config.corpora[cell.corpus]
        defaults = METHODS[cell.method].defaults.get(corpus.relation_level, {})
        grid = {name: [value] for name, value in defaults.items()}
        grid |= {**study.settings, **model, **corpus.settings, **own}
        # An override for `mure` holds for its control and its combinations too.
        augmentations = (None, cell.augmentation, *(part.plain_name for part in parts))
        for each in study.overrides:
            if each.covers(*cell[:3]) and each.augmentation in augmentations:
                grid.update(each.settings)
                own.update(each.settings if each.augmentation else {})
        if ablation := study.ablations.get(cell.augmentation):
            grid.update(ablation.settings)
        return grid, set(own)

    def _point(
        self, cell: Cell, parts: list[Part], settings: dict[str, Any], base: Choice | None
    ) -> Point:
        level = self._config.corpora[cell.corpus].relation_level
        by_concept = METHODS[cell.method].asks_about_concepts(level)
        chosen = settings_of(KnowledgeSettings, settings)
        if (key := (cell.corpus, cell.augmentation, chosen, by_concept)) not in self._planned:
            self._planned[key] = tuple(
                self._knowledge.part(cell.corpus, part, chosen, by_concept) for part in parts
            )
        knowledge = self._planned[key]
        # Descriptions are part of the instances, unless these hold many pairs.
        as_text = not METHODS[cell.method].is_one_pass
        appended = [each for each in knowledge if as_text and each.part.content == "text"]
        branches = [each.branch for each in knowledge if each not in appended]
        trial: Trial = {
            "augmentation": cell.augmentation,
            "settings": settings,
            "branches": branches,
            "accounts": [str(part.matched.folder / ACCOUNT) for part in knowledge],
        }
        prepared = [each[key] for each in branches for key in ("features", "encoder_record")]
        prepared += trial["accounts"]
        if base is None:
            corpus = self._materials.corpus(cell.corpus).folder
            record = str(self._materials.model(cell.model).folder / MODEL_RECORD)
            trial |= {**cell._asdict(), "corpus_folder": str(corpus.path), "model_record": record}
            prepared += [str(corpus.task), str(corpus.gold("validation")), record]
        descriptions = [each.features for each in appended]
        if descriptions or settings.keys() & INSTANCE_NAMES:
            folder = self._instances(cell, trial, descriptions, base)
            trial["instances"] = str(folder.path)
            prepared.append(str(folder.summary))
        return Point(cell, trial, base, 0, knowledge, tuple(filter(None, prepared)))

    def _instances(
        self, cell: Cell, trial: Trial, descriptions: list[Path], base: Choice | None
    ) -> InstanceFolder:
        corpus = self._materials.corpus(cell.corpus)
        changes: Trial = {
            "settings": {
                name: value for name, value in trial["settings"].items() if name in INSTANCE_NAMES
            }
        }
        if base is None:
            changes["model_record"] = trial["model_record"]
        edition = edition_of(
            corpus.folder.path.name,
            INSTANCES_VERSION,
            changes,
            base and base.path,
            [path.parent.name for path in descriptions],
        )
        folder = RESULTS / INSTANCES.format(**cell._asdict(), edition=edition)
        self.instances[folder] = InstanceJob(corpus, descriptions, changes, base)
        return InstanceFolder(folder)
