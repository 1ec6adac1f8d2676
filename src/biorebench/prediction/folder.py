"""An exported model's folder, and the manifest that says all but its weights and tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from biorebench.corpus.model import Task
from biorebench.errors import UserError
from biorebench.instances.methods import METHODS
from biorebench.instances.settings import InstanceSettings
from biorebench.knowledge.settings import Fingerprint
from biorebench.storage.digests import visible_files
from biorebench.storage.files import read_json
from biorebench.training.settings import Precision
from biorebench.validation import Section, among

# Raise it with any change of the folder, or of how a document is shown to a model. Folders of
# earlier versions must go on giving their predictions.
FORMAT_VERSION = 1
# In a classifier, and in a molecule branch, the stock model's weights have names that begin so.
STOCK = "encoder.model."


class Corpus(Section):
    """How the training corpus was read, so that new text is read alike."""

    name: str
    format: str
    id_separator: str | None
    types: list[str]  # of all its mentions, the most frequent first
    renamed_types: dict[str, str]
    kinds: dict[str, str]


class Route(Section):
    name: str
    format: str
    kind: str | None
    url: str = ""


class Augmentation(Section):
    name: str
    content: str
    fingerprint: Fingerprint | None
    by_concept: bool
    sides: list[int]
    types: list[str]
    tables: int
    is_branch: bool  # or else its text is appended to the instances
    width: int | None  # of a branch's vectors; None for a molecule encoder
    swaps: list[tuple[tuple[str, str], tuple[str, str]]] | None  # a shuffled control's entities

    @property
    def has_encoder(self) -> bool:
        return self.content == "smiles" and self.fingerprint is None


class Manifest(Section):
    format_version: int = FORMAT_VERSION
    method: Annotated[str, among("method", METHODS)]
    task: Task
    threshold: float | None = Field(ge=0, le=1)
    precision: Precision
    instances: InstanceSettings
    corpus: Corpus
    linking: list[Route]
    knowledge: list[Augmentation]
    origin: dict[str, Any]  # for the reader alone
    sizes: dict[str, int]  # of the other files, which shows a copy that broke off


@dataclass(frozen=True)
class ModelFolder:
    """An encoder's own folder is laid out as a prepared model's, and goes by its record."""

    path: Path

    @property
    def manifest(self) -> Path:
        return self.path / "biorebench.json"

    @property
    def card(self) -> Path:
        return self.path / "README.md"

    @property
    def encoder(self) -> Path:
        return self.path / "encoder/model.json"

    @property
    def head(self) -> Path:
        """The weights of all but the encoders."""
        return self.path / "head.safetensors"

    def route(self, number: int) -> Path:
        return self.path / f"linking/{number}.parquet"

    def table(self, augmentation: int, number: int) -> Path:
        return self.path / f"knowledge/{augmentation}/table-{number}"

    def encoder_of(self, augmentation: int) -> Path:
        """Of molecules or, for `one-pass`, of descriptions."""
        return self.path / f"knowledge/{augmentation}/encoder/model.json"

    def scale(self, augmentation: int) -> Path:
        return self.path / f"knowledge/{augmentation}/scale.safetensors"

    def sizes(self) -> dict[str, int]:
        return {name: path.stat().st_size for name, path in visible_files(self.path).items()}

    def _whole(self, manifest: Manifest) -> Manifest:
        for name, size in manifest.sizes.items():
            if not (path := self.path / name).is_file() or path.stat().st_size < size:
                raise UserError(f"{path} is missing or cut short. Copy or export the model again.")
        return manifest

    def read(self) -> Manifest:
        if not self.manifest.is_file():
            raise UserError(
                f"{self.path} is no exported model: it has no {self.manifest.name}. "
                "Name the folder that `biorebench export` wrote."
            )
        try:
            content = read_json(self.manifest)
            if content["format_version"] > FORMAT_VERSION:
                raise UserError(f"{self.path}: written by a later biorebench. Upgrade to use it.")
            return self._whole(Manifest.model_validate(content))
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        except (ValueError, KeyError, TypeError) as error:
            cause = str(error)
        raise UserError(
            f"{self.manifest} is damaged ({cause}). Mend it, or export the model again."
        )


def public_name(weights: str) -> str:
    """Of a path on this machine, only its last part."""
    return Path(weights).name if Path(weights).is_absolute() else weights
