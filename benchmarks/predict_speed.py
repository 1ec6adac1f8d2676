"""`predict` against the stock loop, and on ten times the documents.

The stock loop is Transformers' own model and tokenizer on `markers` instances, in batches of 32
padded to their longest. All sides have MiniLM, start from the same PubTator file of BC5CDR's
abstracts, and take turns. Their weights are those of one short training, which costs the same.
"""

import argparse
import json
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import torch
import transformers
import workers
from commands import time_command

from biorebench.corpus.model import Document
from biorebench.instances.candidates import Candidate, candidates_of
from biorebench.instances.vocabulary import MARKERS
from biorebench.models.weights import load_encoder, weights_beside
from biorebench.prediction.folder import ModelFolder
from biorebench.prediction.inputs import Inputs
from biorebench.prediction.model import Model
from biorebench.prediction.tally import Tally
from biorebench.storage.logs import reporting
from biorebench.study.config import load_config
from biorebench.study.materials import Materials
from biorebench.training.hardware import native_precision

METHODS = ("markers", "one-pass")
BATCH_SIZE, MAX_LENGTH, CONTEXT = 32, 256, 1
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def abstracts(split: str) -> list[str]:
    (path,) = Materials(load_config({})).corpus("bc5cdr").files.paths[split]
    if not path.is_file():
        raise SystemExit("Set BIOREBENCH_DATA to a folder with BC5CDR's files.")
    return path.read_text().strip().split("\n\n")


def write_abstracts(path: Path, blocks: list[str], count: int) -> Path:
    """Round after round of them, each time under new ids."""
    numbered = enumerate(islice(cycle(blocks), count), start=1)
    path.write_text("".join(re.sub(r"(?m)^\d+", str(n), block) + "\n\n" for n, block in numbered))
    return path


def export_models(folder: Path) -> None:
    write_abstracts(folder / "few.txt", abstracts("train"), 14)
    corpus = {
        "format": "pubtator",
        "files": {"train": "few.txt"},
        "pairs": [["Chemical", "Disease"]],
    }
    markers = {"max_length": MAX_LENGTH, "context": CONTEXT}
    study = {"corpora": "few", "methods": METHODS, "seeds": 1, "settings": {"epochs": 1}}
    study |= {"overrides": [{"method": "markers", "settings": markers}], "keep_weights": True}
    config = {"study": "few", "corpora": {"few": corpus}, "studies": {"few": study}}
    (folder / "few.yaml").write_text(json.dumps(config))
    time_command(["run", "runs", "--quiet", "all", "--configfile", "few.yaml"], folder)
    for method in METHODS:
        time_command(["export", "--cell", method, "-o", method], folder)


def marked_text(document: Document, candidate: Candidate) -> str:
    start = document.sentences[max(0, candidate.first_sentence - CONTEXT)][0]
    end = document.sentences[: candidate.last_sentence + CONTEXT + 1][-1][1]
    head, tail, text = candidate.head, candidate.tail, document.text[start:end]
    places = zip((head.start, head.end, tail.start, tail.end), MARKERS, strict=True)
    for place, marker in sorted(places, reverse=True):
        text = f"{text[: place - start]} {marker} {text[place - start :]}"
    return text


def stock_loop(folder: ModelFolder, half: bool) -> Callable[[Path], object]:
    manifest, model = folder.read(), load_encoder(str(weights_beside(folder.encoder))).to(DEVICE)
    head = torch.nn.Linear(model.config.hidden_size, 1).to(DEVICE)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder.encoder.with_name("tokenizer.json")), pad_token="[PAD]"
    )
    tokenizer.add_tokens(list(MARKERS), special_tokens=True)

    @torch.no_grad()
    def predict(path: Path) -> list[float]:
        texts = [
            marked_text(document, candidate)
            for document in Inputs([path], manifest, Tally())
            for candidate in candidates_of(document, manifest.task)
        ]
        scores = []
        with torch.autocast(DEVICE, torch.bfloat16, enabled=half):
            for start in range(0, len(texts), BATCH_SIZE):
                batch = tokenizer(
                    texts[start : start + BATCH_SIZE],
                    padding=True,
                    truncation=True,
                    max_length=MAX_LENGTH,
                    return_tensors="pt",
                ).to(DEVICE)
                scores += head(model(**batch).last_hidden_state[:, 0]).sigmoid()[:, 0].tolist()
        return scores

    return predict


def _found(model: Model, path: Path) -> object:
    return list(model.predict(path))


def side_by_side(folder: Path, rounds: int, documents: int, emulated: bool) -> None:
    """Where bf16 is only emulated, the stock loop in fp32 is the one to beat."""
    markers, sides = ModelFolder(folder / "markers"), {}
    if native_precision() != "bf16":
        sides["stock, fp32"] = stock_loop(markers, half=False)
    if native_precision() == "bf16" or emulated:
        sides["stock, bf16"] = stock_loop(markers, half=True)
    sides |= {method: partial(_found, Model(folder / method)) for method in METHODS}
    blocks, seconds = abstracts("test"), {name: [] for name in sides}
    for turn in range(-1, rounds):  # the first warms up
        path = write_abstracts(
            folder / "turn.txt", blocks[turn % (rounds + 1) :: rounds + 1], documents
        )
        for name, side in sides.items():
            started = time.perf_counter()
            side(path)
            seconds[name] += [time.perf_counter() - started] * (turn >= 0)
    stock = next(iter(seconds.values()))
    for index, (name, its) in enumerate(seconds.items()):
        ratios = [one / other for one, other in zip(stock, its, strict=True)]
        row = {"side": name, "documents/s": f"{rounds * documents / sum(its):.2f}"}
        row |= {
            "ratio": f"{sum(stock) / sum(its):.2f}",
            "by round": f"{min(ratios):.1f} to {max(ratios):.1f}",
        }
        workers.print_row(row, index == 0)


def growth(folder: Path, method: str, counts: list[int]) -> None:
    """The whole command, with its start and its output."""
    blocks = [block for split in ("test", "validation") for block in abstracts(split)]
    for index, count in enumerate(counts):
        write_abstracts(folder / "many.txt", blocks, count)
        seconds, memory = time_command(["predict", method, "many.txt", "-o", "many.tsv"], folder)
        row = {"method": method, "documents": count, "seconds": f"{seconds:.0f}", "peak MB": memory}
        workers.print_row(row, index == 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--documents", type=int, default=500 if DEVICE == "cuda" else 16, help="in each round"
    )
    parser.add_argument(
        "--emulated", action="store_true", help="time bf16 also where it is emulated"
    )
    parser.add_argument("--grow", choices=METHODS, default="one-pass")
    parser.add_argument("--counts", type=int, nargs="*", default=[1000, 10_000])
    parser.add_argument("--folder", type=Path, help="keeps the exported models for a later call")
    options = parser.parse_args()
    workers.print_device()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        if not (folder / METHODS[-1]).exists():
            folder.mkdir(parents=True, exist_ok=True)
            export_models(folder)
        if options.rounds:
            side_by_side(folder, options.rounds, options.documents, options.emulated)
        growth(folder, options.grow, options.counts)


if __name__ == "__main__":
    with reporting():
        main()
