"""A model's tokenizer, as preparing instances needs it: without torch or transformers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path

from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer, ByteLevel

from biorebench.storage.files import read_json

TOKENIZER = "tokenizer.json"
MARKERS = ("[HEAD-S]", "[HEAD-E]", "[TAIL-S]", "[TAIL-E]")
# A lone space between ASCII signs, on which Python and every tokenizer agree.
_BEFORE_A_WORD = re.compile(r"(?<=[!-~])(?= [!-~])")
_REMEMBERED_WORDS = 1 << 16


@dataclass(frozen=True)
class Vocabulary:
    tokenizer: Tokenizer
    opening: list[int]  # [CLS] or its like
    closing: list[int]
    markers: list[int]  # the ids of MARKERS, which follow the model's own
    longest_input: int | None

    def encode(self, text: str) -> list[int]:
        if self._encode_word is None:
            return self._encode(text)
        return list(chain.from_iterable(map(self._encode_word, _BEFORE_A_WORD.split(text))))

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    @cached_property
    def _encode_word(self) -> Callable[[str], list[int]] | None:
        """Instances repeat their words, which are remembered if no token can reach over a space."""
        tokenizer, splitter = self.tokenizer, self.tokenizer.pre_tokenizer
        splits_words = isinstance(splitter, BertPreTokenizer) or (
            isinstance(splitter, ByteLevel) and splitter.use_regex
        )
        if (
            splits_words
            and isinstance(tokenizer.normalizer, BertNormalizer | None)
            and all(each.special for each in tokenizer.get_added_tokens_decoder().values())
        ):
            return lru_cache(_REMEMBERED_WORDS)(self._encode)
        return None

    def spelling(self, token: int) -> str:
        if token in self.markers:
            return MARKERS[self.markers.index(token)]
        # Part of a character decodes to nothing that can be read.
        word: str = self.tokenizer.decode([token], skip_special_tokens=False).strip()
        return word if word and "\ufffd" not in word else str(self.tokenizer.id_to_token(token))


def read_vocabulary(tokenizer_file: Path, model_record: Path) -> Vocabulary:
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    # Some tokenizers are saved with a length limit and padding switched on.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # A "[SEP]" in an abstract is text.
    tokenizer.encode_special_tokens = True
    record = read_json(model_record)
    return Vocabulary(
        tokenizer,
        record["opening"],
        record["closing"],
        [record["vocabulary_size"] + index for index in range(len(MARKERS))],
        record["longest_input"],
    )


def vocabulary_beside(model_record: Path) -> Vocabulary:
    return read_vocabulary(model_record.with_name(TOKENIZER), model_record)
