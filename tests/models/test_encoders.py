"""Our forward pass against the stock model's."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from builders import batch_of, stock_states, tiny_encoder

from biorebench.models import attention
from biorebench.models.batch import Batch
from biorebench.models.classifier import RelationClassifier
from biorebench.models.packed import PackedEncoder
from biorebench.models.padded import PaddedEncoder
from biorebench.models.weights import load_encoder

PACKED = ["bert", "roberta", "xlm-roberta", "distilbert"]
LENGTHS = [[37, 2, 16, 17, 64, 5, 33], [16, 48], [9]]
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


def gradients(classifier, logits):
    classifier.zero_grad()
    targets = (torch.arange(logits.numel(), device=logits.device) % 2).view_as(logits).float()
    torch.nn.functional.binary_cross_entropy_with_logits(logits, targets).backward()
    return {name: p.grad.clone() for name, p in classifier.named_parameters() if p.grad is not None}


def assert_same_as_stock(model, batch):
    classifier = RelationClassifier(model, labels=3).to(model.device).eval()
    ours, stock = map(classifier.head, (classifier.encoder(batch), stock_states(model, batch)))
    torch.testing.assert_close(ours, stock, atol=2e-5, rtol=1e-4)
    with torch.no_grad():  # prediction has a path of its own
        predicted = classifier.head(classifier.encoder(batch))
    torch.testing.assert_close(predicted, stock, atol=2e-5, rtol=1e-4)
    expected = gradients(classifier, stock)
    assert len(expected) > 40
    torch.testing.assert_close(gradients(classifier, ours), expected, atol=2e-5, rtol=1e-3)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("lengths", LENGTHS, ids=str)
@pytest.mark.parametrize("architecture", [*PACKED, "electra"])
def test_logits_and_gradients_equal_the_stock_models(architecture, lengths, device):
    model = tiny_encoder(architecture).to(device)
    kind = PackedEncoder if architecture in PACKED else PaddedEncoder
    assert isinstance(RelationClassifier(model, 1).encoder, kind)
    assert_same_as_stock(model, batch_of(lengths))


@pytest.mark.parametrize("architecture", PACKED)
def test_so_do_those_of_the_attention_that_trains_on_a_cpu(architecture, monkeypatch):
    monkeypatch.setattr(attention, "draws_own_masks", lambda *_: True)
    assert_same_as_stock(tiny_encoder(architecture), batch_of(LENGTHS[0]))


@pytest.mark.parametrize("architecture", ["bert", "electra"])
def test_so_do_those_of_the_single_block_of_a_gpu(architecture, monkeypatch):
    blocks = Batch.blocks
    monkeypatch.setattr(Batch, "blocks", lambda batch, _: blocks(batch, torch.device("cuda")))
    assert_same_as_stock(tiny_encoder(architecture), batch_of(LENGTHS[0]))


@pytest.mark.parametrize("architecture", ["bert", "electra"])
def test_a_sequence_can_ask_for_several_states(architecture):
    wanted = {"wanted": np.array([0, 7, 19, 21, 30, 44]), "wanted_counts": np.array([3, 1, 2])}
    assert_same_as_stock(tiny_encoder(architecture), replace(batch_of([20, 5, 22]), **wanted))


@pytest.mark.parametrize(
    "weights",
    [
        "sentence-transformers/all-MiniLM-L6-v2",
        pytest.param("FacebookAI/roberta-base", marks=pytest.mark.slow),
        pytest.param("distilbert/distilbert-base-uncased", marks=pytest.mark.slow),
    ],
)
def test_pretrained_models_agree_too(weights):
    assert_same_as_stock(load_encoder(weights, None), batch_of([21, 8, 40]))


@pytest.mark.parametrize("device", DEVICES)
def test_bfloat16_is_as_close_to_float32_as_the_stock_models(device):
    model, batch = tiny_encoder("bert").to(device).eval(), batch_of(range(3, 90, 2))
    exact = stock_states(model, batch)
    with torch.autocast(device, torch.bfloat16):
        ours, stock = PackedEncoder(model).eval()(batch), stock_states(model, batch)
    assert 0 < (ours - exact).norm() < 1.3 * (stock - exact).norm()


@pytest.mark.parametrize(
    ("architecture", "rate"),
    [
        ("bert", "hidden_dropout_prob"),
        ("bert", "attention_probs_dropout_prob"),
        ("distilbert", "dropout"),
        ("distilbert", "attention_dropout"),
    ],
)
@torch.no_grad()
def test_each_dropout_adds_the_noise_that_the_stock_models_does(architecture, rate):
    quiet = tiny_encoder(architecture)
    setattr(quiet.config, rate, 0.2)
    model = type(quiet)(quiet.config).train()
    model.load_state_dict(quiet.state_dict())
    batch = Batch.for_first_tokens(np.tile(np.arange(5, 17), 3000), np.full(3000, 12))
    ours, stock = PackedEncoder(model).train()(batch), stock_states(model, batch)
    assert ours.var(0).mean().item() == pytest.approx(stock.var(0).mean().item(), rel=0.04)
    assert (ours.mean(0) - stock.mean(0)).abs().max() < 0.1 * stock.std(0).max()
