"""A user's files at any size, from random words. At scale 1 they are shaped like BC5CDR and CTD."""

import random
import string
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
import transformers
from knowledge_files import write_chemberta, write_gensim, write_molbert

from biorebench.corpus.model import SPLITS

_DOCUMENTS, _CONCEPTS, _TRIPLES = 500, 10_000, 100_000  # a split, of each type, and in the graph
_SENTENCES, _WORDS_A_SENTENCE, _WORDS = 9, 26, 5000
_TYPES = {"Chemical": "C", "Disease": "D"}


class Inputs:
    def __init__(self, scale: float) -> None:
        self._rng, self._scale = random.Random(2027), scale
        letters = (self._rng.choices(string.ascii_lowercase, k=6) for _ in range(_WORDS))
        self._words = sorted(set(map("".join, letters)))
        count = round(scale * _CONCEPTS)
        self._ids = {
            kind: [f"{letter}{number:06}" for number in range(count)]
            for kind, letter in _TYPES.items()
        }

    def _text(self, words: int) -> str:
        return " ".join(self._rng.choices(self._words, k=words))

    def _concepts(self, kind: str, count: int) -> list[str]:
        """A few are frequent, and most are rare."""
        ids = self._ids[kind]
        return [ids[int(len(ids) * self._rng.random() ** 3)] for _ in range(count)]

    def _document(self, name: int) -> str:
        own = [(kind, each) for kind in _TYPES for each in self._concepts(kind, 3)]
        text, mentions, ends = "", [], []
        for _ in range(_SENTENCES):
            text += "The "
            for kind, concept in self._rng.sample(own, 2):
                text += self._text(_WORDS_A_SENTENCE // 2) + " "
                words = self._words[int(concept[1:]) % len(self._words)]
                mentions.append((name, len(text), len(text) + len(words), words, kind, concept))
                text += f"{words} "
            text += "ended. "
            ends.append(len(text))
        first = {kind: concept for *_, kind, concept in reversed(mentions)}
        related = [(name, "CID", *map(first.get, _TYPES))] if len(first) == len(_TYPES) else []
        title, abstract = text[: ends[0]].strip(), text[ends[0] :].strip()
        return f"{name}|t|{title}\n{name}|a|{abstract}\n{_lines([*mentions, *related])}\n"

    def write(self, folder: Path) -> None:
        count = round(self._scale * _DOCUMENTS)
        for number, split in enumerate(SPLITS):
            names = range(1 + number * count, 1 + (number + 1) * count)
            (folder / f"{split}.txt").write_text("".join(map(self._document, names)))
        (folder / "pmids.txt").write_text(_lines([name] for name in names))
        self._write_knowledge(folder)
        self._write_encoder(folder / "encoder")
        write_chemberta(folder / "chemberta")
        write_molbert(folder / "molbert.zip", width=64)

    def _write_knowledge(self, folder: Path) -> None:
        ids = [each for its in self._ids.values() for each in its]
        chains = ("".join(self._rng.choices("CCCNO", k=20)) for _ in ids)
        heads, tails = (self._concepts(kind, round(self._scale * _TRIPLES)) for kind in _TYPES)
        for name, rows in {
            "descriptions": ((each, self._text(40)) for each in ids),
            "smiles": ((each, f"C{next(chains)}c1ccccc1") for each in self._ids["Chemical"]),
            "triples": (
                (head, self._rng.choice(["causes", "treats"]), tail)
                for head, tail in zip(heads, tails, strict=True)
            ),
        }.items():
            (folder / f"{name}.tsv").write_text(_lines(rows))
        vectors = np.random.default_rng(2027).standard_normal((len(ids), 500), np.float32)
        write_gensim(folder / "vectors.bin", ids, vectors)

    def _write_encoder(self, folder: Path) -> None:
        """So small that a training's time is that of all but the encoder."""
        tokens = "[PAD] [UNK] [CLS] [SEP] [MASK] the ended chemical disease".split()
        tokens += [*string.punctuation, *string.ascii_lowercase, *self._words]
        sizes = {"hidden_size": 32, "intermediate_size": 32}
        sizes |= {"num_hidden_layers": 1, "num_attention_heads": 1}
        torch.manual_seed(2027)
        model = transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes))
        model.save_pretrained(folder)
        (folder / "vocab.txt").write_text(_lines([token] for token in tokens))


def _lines(rows: Iterable[Iterable[object]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
