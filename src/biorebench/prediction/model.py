"""An exported model, ready to predict.

from biorebench.prediction.model import Model

for found in Model("my-model").predict("abstracts.txt"):
    print(found.document, found.head, found.relation, found.tail, found.score)
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from safetensors.torch import load_file

from biorebench.corpus.limits import PastLimitError
from biorebench.corpus.model import Document
from biorebench.errors import UserError
from biorebench.instances.build import build_instances
from biorebench.instances.descriptions import describer
from biorebench.instances.methods import METHODS
from biorebench.instances.vocabulary import vocabulary_beside
from biorebench.models.weights import load_encoder, weights_beside
from biorebench.prediction.chunks import chunked, pairs_in_reach, require_few_pairs
from biorebench.prediction.folder import STOCK, ModelFolder
from biorebench.prediction.inputs import Input, Inputs
from biorebench.prediction.knowledge import SPLIT, Knowledge
from biorebench.prediction.relations import Found, Prediction, relations_in
from biorebench.prediction.tally import Tally
from biorebench.sources import pubtator
from biorebench.storage.logs import log
from biorebench.training.assembly import classifier_for
from biorebench.training.hardware import accelerator_like, make_accelerator
from biorebench.training.predictor import Predictor
from biorebench.training.progress import progress
from biorebench.training.settings import Precision

# A chunk holds a usual test split, whose passes are then those of its run to the last bit.
_CHUNK_DOCUMENTS, _CHUNK_CHARACTERS, _CHUNK_PAIRS = 1000, 3_000_000, 500_000


class Model:
    def __init__(
        self,
        folder: str | os.PathLike[str],
        threshold: float | None = None,
        precision: Precision | None = None,
    ) -> None:
        """By default with its run's threshold, and in fp32 or half precision as its run was."""
        self._folder = ModelFolder(Path(folder).expanduser())
        self.manifest = manifest = self._folder.read()
        if threshold is not None and not 0 <= threshold <= 1:
            raise UserError(f"The threshold is {threshold}. Give a probability from 0 to 1.")
        self.threshold = manifest.threshold if threshold is None else threshold
        self.tally = Tally()  # of the latest call of `predict`
        self._by_concept = METHODS[manifest.method].asks_about_concepts(manifest.task.level)
        accelerator = (
            make_accelerator(precision) if precision else accelerator_like(manifest.precision)
        )
        self._knowledge = Knowledge(self._folder, manifest, accelerator)
        encoder = load_encoder(str(weights_beside(self._folder.encoder)))
        self._vocabulary = vocabulary_beside(self._folder.encoder)
        classifier = classifier_for(
            manifest.method, encoder, manifest.task, self._knowledge.branches()
        )
        stock = {name: each for name, each in classifier.state_dict().items() if STOCK in name}
        classifier.load_state_dict(stock | load_file(self._folder.head))
        self.predictor = Predictor(classifier, accelerator)

    def predict(
        self,
        *inputs: Input | Iterable[Input],
        types: Mapping[str, str] | None = None,
        pubtator_url: str = pubtator.URL,
    ) -> Iterator[Found]:
        """The relations in files, folders or the abstracts of PubMed ids, as they are found.

        `types` renames the input's mention types. What cannot be used is logged at the end, and
        listed in `tally.unused`.
        """
        self.tally = tally = Tally()
        given = chain.from_iterable(
            each if isinstance(each, Iterable) and not isinstance(each, str) else [each]
            for each in inputs
        )
        for prediction in self.of_inputs(
            Inputs(given, self.manifest, tally, types, pubtator_url), tally
        ):
            yield from prediction.relations
        for line in tally.warnings(self.manifest.task):
            log.warning("%s", line)

    def of_inputs(self, inputs: Inputs, tally: Tally) -> Iterator[Prediction]:
        """It is an error if none of them can be used."""
        documents = iter(inputs)
        first = list(islice(documents, 1))  # only now may their number be known
        yield from self.of_documents(chain(first, documents), tally, inputs.expected)
        tally.require_documents(self.manifest.task)

    def of_documents(
        self, documents: Iterable[Document], tally: Tally, expected: int | None = None
    ) -> Iterator[Prediction]:
        with progress("Predicting", expected, "documents") as advance:
            for chunk in chunked(self._sized(documents, tally), lambda each: each[1]):
                yield from self._of_chunk([document for document, _ in chunk], tally, advance)

    def _sized(
        self, documents: Iterable[Document], tally: Tally
    ) -> Iterator[tuple[Document, float]]:
        """Each with its share of a chunk."""
        for document in documents:
            pairs = pairs_in_reach(document, self.manifest.task, self._by_concept)
            try:
                require_few_pairs(document, pairs)
            except PastLimitError as error:
                tally.leave_out(document.id, str(error))
            else:
                size = len(document.text) / _CHUNK_CHARACTERS
                yield document, max(1 / _CHUNK_DOCUMENTS, size, pairs / _CHUNK_PAIRS)

    def _of_chunk(
        self, documents: list[Document], tally: Tally, advance: Callable[[int], None]
    ) -> Iterator[Prediction]:
        manifest, task = self.manifest, self.manifest.task
        descriptions, tables = self._knowledge.about(documents, tally)
        describe = describer(descriptions, SPLIT, self._vocabulary) if descriptions else None
        built = build_instances(
            documents, task, manifest.method, self._vocabulary, manifest.instances, describe
        )
        assert built.instances.arguments is not None
        rows = tuple(table.rows_of(SPLIT, built.instances.arguments) for table in tables)
        for branch, table in zip(self.predictor.model.branches, tables, strict=True):
            branch.look_up_in(table)
        with _in_documents(advance, len(documents), len(built.instances)) as by_instances:
            probabilities = self.predictor.predict(
                replace(built.instances, knowledge_rows=rows), by_instances
            )
        if not (probabilities >= 0).all():
            raise UserError("The model's scores are not numbers. Predict with the precision fp32.")

        tally.notes["instances cut to the model's length limit"] += built.cut
        pairs = defaultdict(list)
        for pair in built.pairs:
            pairs[pair.document].append(pair)
        for document in documents:
            its = pairs[document.id]
            relations = relations_in(
                document, its, probabilities, task, self.threshold, self._by_concept
            )
            tally.add(document, task, bool(its), len(relations))
            yield Prediction(document, relations)


@contextmanager
def _in_documents(
    advance: Callable[[int], None], documents: int, instances: int
) -> Iterator[Callable[[int], None]]:
    """Instances are taken by their length, so their progress only stands for that of documents."""
    done = told = 0

    def by_instances(count: int) -> None:
        nonlocal done, told
        done = min(instances, done + count)
        advance(documents * done // instances - told)
        told = documents * done // instances

    yield by_instances
    advance(documents - told)
