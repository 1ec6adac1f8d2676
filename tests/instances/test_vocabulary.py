import pytest
from builders import DEMO
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, SentencePieceBPETokenizer

from biorebench.instances.vocabulary import Vocabulary

KINDS = {
    "bert": BertWordPieceTokenizer,
    "roberta": ByteLevelBPETokenizer,
    "roberta with a first space": lambda: ByteLevelBPETokenizer(add_prefix_space=True),
    "sentencepiece": SentencePieceBPETokenizer,
    "bert with a phrase": BertWordPieceTokenizer,
}
PIECES = ["heart", "failure", "caused", "'s", "12", "-", ".", " ", " ", " ", "\n", "\t", "\x1c"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join)


@pytest.fixture(scope="module", params=KINDS)
def trained(request):
    wrapper = KINDS[request.param]()
    wrapper.train([str(DEMO / "train.txt")], vocab_size=600, show_progress=False)
    if "phrase" in request.param:
        wrapper.add_tokens(["heart failure"])
    return Vocabulary(wrapper._tokenizer, [], [], [], None)


@given(TEXTS)
def test_remembering_words_changes_no_token(trained, text):
    text += " heart failure"
    assert trained.encode(text) == trained.tokenizer.encode(text, add_special_tokens=False).ids
