"""An exported model's knowledge about new documents: linking and looking up their mentions."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import polars as pl
from accelerate import Accelerator
from safetensors.numpy import load_file

from biorebench.corpus.model import Document
from biorebench.instances.vocabulary import TOKENIZER, vocabulary_beside
from biorebench.knowledge.features import Features
from biorebench.knowledge.matching import Takers, Use, match
from biorebench.linking.job import Linker, links_of
from biorebench.linking.kinds import kind_of
from biorebench.linking.routes import PUBTATOR, ROUTES, SHARED_IDS, Asked, TableRoute, shared_ids_of
from biorebench.models.branches import Branch, MoleculeBranch, VectorBranch
from biorebench.models.descriptions import Scale, mean_states
from biorebench.models.weights import load_encoder, weights_beside
from biorebench.prediction.folder import Augmentation, Manifest, ModelFolder, Route
from biorebench.prediction.tally import Tally
from biorebench.sources.source import Source

# New documents stand where a corpus has its split without labels.
SPLIT = "test"
_REMEMBERED_DESCRIPTIONS = 50_000


class Knowledge:
    def __init__(self, folder: ModelFolder, manifest: Manifest, accelerator: Accelerator) -> None:
        self._folder, self._manifest = folder, manifest
        self._linkers = [self._linker(*each) for each in enumerate(manifest.linking)]
        self._describers = {
            number: _Describer(folder, number, accelerator)
            for number, each in enumerate(manifest.knowledge)
            if each.content == "text" and each.is_branch
        }

    def branches(self) -> list[Branch]:
        """With no entities yet, and with the weights of their encoders alone."""
        return [
            self._branch(*each) for each in enumerate(self._manifest.knowledge) if each[1].is_branch
        ]

    def _branch(self, number: int, augmentation: Augmentation) -> Branch:
        sides, nothing = augmentation.sides, np.zeros(1, np.int64)
        if augmentation.width:
            vectors = np.zeros((1, augmentation.width), np.float32)
            return VectorBranch(Features({}, sides, arrays={"vectors": vectors}), 0)
        encoder = load_encoder(str(weights_beside(self._folder.encoder_of(number))))
        return MoleculeBranch(
            Features({}, sides, arrays={"tokens": nothing, "lengths": nothing}), 0, encoder
        )

    def _linker(self, number: int, route: Route) -> Linker:
        source = Source(route.name, route.format, route.kind, url=route.url, keeps_replies=False)
        way = ROUTES[route.format]
        if isinstance(way, TableRoute):
            table = pl.scan_parquet(self._folder.route(number), glob=False)
            return Linker(route.name, route.kind, partial(way.look_up, source, table))
        if route.format == PUBTATOR:
            return Linker(route.name, route.kind, partial(self._unless_linked, source))
        return Linker(route.name, route.kind, partial(way, source))

    def _unless_linked(self, source: Source, mentions: Asked) -> Iterable[list[str]]:
        """A document with ids such as the corpus never had has met a linker already."""
        kinds = self._manifest.corpus.kinds
        taken = {each.kind for each in self._manifest.linking if each.format == SHARED_IDS}
        bare = {
            name
            for name, document in {document.id: document for document, _ in mentions}.items()
            if not any(
                (kind := kind_of(each.type, kinds)) in taken and shared_ids_of(each, kind)
                for each in document.mentions
            )
        }
        asked = [each for each in mentions if each[0].id in bare]
        found: Iterator[list[str]] = iter(ROUTES[PUBTATOR](source, asked) if asked else ())
        return [next(found) if document.id in bare else [] for document, _ in mentions]

    def _use(self, number: int, augmentation: Augmentation) -> Use:
        record = self._folder.encoder_of(number)
        encoder = str(record), str(record.with_name(TOKENIZER))
        return Use(
            augmentation.content,
            fingerprint=augmentation.fingerprint,
            encoder=encoder if augmentation.has_encoder else None,
            by_concept=augmentation.by_concept,
        )

    def about(
        self, documents: list[Document], tally: Tally
    ) -> tuple[list[Features], list[Features]]:
        """The descriptions that are appended to instances, and the tables of the branches."""
        manifest, found = self._manifest, (list[Features](), list[Features]())
        if not manifest.knowledge:
            return found
        mentions = links_of({SPLIT: documents}, manifest.task, manifest.corpus.kinds, self._linkers)
        for number, each in enumerate(manifest.knowledge):
            takers, use = Takers(each.sides, each.types), self._use(number, each)
            tables = [self._folder.table(number, place) for place in range(each.tables)]
            matches = match(mentions, takers, tables, use, dict(each.swaps) if each.swaps else None)
            for row in matches.coverage(mentions, takers):
                tally.takers[name := f"{each.name}, {row['type']}"] += row["mentions"]
                tally.covered[name] += row["covered"]
            features = matches.features(mentions, takers, use)
            describer = self._describers.get(number)
            found[each.is_branch].append(describer(features) if describer else features)
        return found


class _Describer:
    """Descriptions as vectors. The frequent entities come again and again."""

    def __init__(self, folder: ModelFolder, number: int, accelerator: Accelerator) -> None:
        record = folder.encoder_of(number)
        self._encoder = load_encoder(str(weights_beside(record))).to(accelerator.device)
        self._vocabulary, self._accelerator = vocabulary_beside(record), accelerator
        self._scale = Scale(**load_file(folder.scale(number)))
        self._states: dict[str, np.ndarray] = {}

    def __call__(self, features: Features) -> Features:
        if len(self._states) > _REMEMBERED_DESCRIPTIONS:
            self._states.clear()
        if new := [text for text in dict.fromkeys(features.texts) if text not in self._states]:
            with self._accelerator.autocast():
                states = mean_states(new, self._encoder, self._vocabulary)
            self._states.update(zip(new, states, strict=True))
        return self._scale.applied(
            features, np.stack([self._states[each] for each in features.texts])
        )
