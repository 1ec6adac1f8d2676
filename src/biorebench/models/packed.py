"""The forward pass of BERT and its kin, on a stock model's own weights, without padding."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation

from biorebench.instances.ragged import Indices
from biorebench.models import flash
from biorebench.models.attention import Attention, in_blocks, one_by_one
from biorebench.models.batch import Batch, on_device
from biorebench.models.dropout import add_dropped, dropout
from biorebench.models.replay import Replayer

# Rounding the number of rows keeps the set of shapes, and so of CPU kernels, small.
_ROW_STEP = 64
# Past this share of wanted tokens, the last layer keeps the others' rows and so its known shape.
_MOST = 0.75


@dataclass(frozen=True)
class _Layer:
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    attention_rate: float
    mix: nn.Linear
    mix_rate: float
    mix_norm: nn.LayerNorm
    widen: nn.Linear
    activation: nn.Module
    narrow: nn.Linear
    narrow_rate: float
    narrow_norm: nn.LayerNorm

    def activated(self, wide: Tensor) -> Tensor:
        """In place if no gradient needs the input: it is a pass's largest tensor."""
        if isinstance(self.activation, GELUActivation) and not wide.requires_grad:
            return cast(Tensor, torch.ops.aten.gelu_(wide))
        return cast(Tensor, self.activation(wide))

    def weights(self) -> list[nn.Parameter]:
        modules = (each for each in vars(self).values() if isinstance(each, nn.Module))
        return [weight for module in modules for weight in module.parameters()]


def _bert_layers(model: Any) -> list[_Layer]:
    return [
        _Layer(
            query=layer.attention.self.query,
            key=layer.attention.self.key,
            value=layer.attention.self.value,
            attention_rate=model.config.attention_probs_dropout_prob,
            mix=layer.attention.output.dense,
            mix_rate=model.config.hidden_dropout_prob,
            mix_norm=layer.attention.output.LayerNorm,
            widen=layer.intermediate.dense,
            activation=layer.intermediate.intermediate_act_fn,
            narrow=layer.output.dense,
            narrow_rate=model.config.hidden_dropout_prob,
            narrow_norm=layer.output.LayerNorm,
        )
        for layer in model.encoder.layer
    ]


def _distilbert_layers(model: Any) -> list[_Layer]:
    return [
        _Layer(
            query=layer.attention.q_lin,
            key=layer.attention.k_lin,
            value=layer.attention.v_lin,
            attention_rate=model.config.attention_dropout,
            mix=layer.attention.out_lin,
            mix_rate=0.0,
            mix_norm=layer.sa_layer_norm,
            widen=layer.ffn.lin1,
            activation=layer.ffn.activation,
            narrow=layer.ffn.lin2,
            narrow_rate=model.config.dropout,
            narrow_norm=layer.output_layer_norm,
        )
        for layer in model.transformer.layer
    ]


_LAYERS = {
    "bert": _bert_layers,
    "roberta": _bert_layers,
    "xlm-roberta": _bert_layers,
    "distilbert": _distilbert_layers,
}


def can_pack(config: Any) -> bool:
    return config.model_type in _LAYERS and not getattr(config, "is_decoder", False)


def first_position(model: Any) -> int:
    """RoBERTa and its kin number positions from just past the padding token's id."""
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


def _rows(values: Indices, device: torch.device) -> Tensor:
    step = _ROW_STEP if device.type == "cpu" else flash.ROW_STEP
    return on_device(np.pad(values, (0, -len(values) % step)), device)


def _working_type(states: Tensor) -> torch.dtype:
    kind = states.device.type
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else states.dtype


class PackedEncoder(nn.Module):
    def __init__(self, model: Any, replayed: bool = False) -> None:
        """`replayed` promises that in training each pass goes backward before the next begins."""
        super().__init__()
        self.model = model
        *self._inner, self._last = _LAYERS[model.config.model_type](model)
        weights = [weight for layer in self._inner for weight in layer.weights()]
        self.replayer = Replayer(weights) if replayed and weights else None

    def forward(self, batch: Batch) -> Tensor:
        """The last layer's states of `batch.wanted`."""
        states = self._embed(batch)
        device, dtype = states.device, _working_type(states)
        heads = self.model.config.num_attention_heads
        of_all: Attention
        of_wanted: Attention
        if has_flash := flash.has_flash(device, dtype, states.shape[1] // heads):
            of_all, of_wanted = flash.in_rows(batch, len(states), heads, device)
        elif (device.type, dtype) == ("cpu", torch.float32) and not (
            self.training or states.requires_grad
        ):
            of_all, of_wanted = one_by_one(batch, heads)
        else:
            of_all, of_wanted = in_blocks(batch, len(states), heads, device, dtype)
        if has_flash and self.replayer and self.training and states.requires_grad:
            states = self.replayer(self._inner_layers, states, of_all)
        else:
            states = self._inner_layers(states, of_all)

        if len(batch.wanted) > _MOST * len(batch.tokens):
            states = self._layer(self._last, states, sources := states.to(dtype), sources, of_all)
            return states.index_select(0, on_device(batch.wanted, device))
        # Nothing reads the other tokens' last states, so they are not computed.
        wanted = states.index_select(0, on_device(batch.wanted, device))
        return self._layer(self._last, wanted, wanted, states.to(dtype), of_wanted)

    def _inner_layers(self, states: Tensor, attention: Attention) -> Tensor:
        for layer in self._inner:
            sources = states.to(_working_type(states))  # once, where autocast would three times
            states = self._layer(layer, states, sources, sources, attention)
        return states

    def _embed(self, batch: Batch) -> Tensor:
        tables = self.model.embeddings
        words = tables.word_embeddings
        device = words.weight.device
        # Adding a few rows to the gradient that is there spares a CPU a fresh table of zeros.
        sparse = device.type == "cpu" and words.weight.grad is not None
        states = nn.functional.embedding(
            _rows(batch.tokens, device), words.weight, words.padding_idx, sparse=sparse
        )
        if batch.additions is not None:
            fillers = len(states) - len(batch.additions)
            states = states + nn.functional.pad(batch.additions, (0, 0, 0, fillers))
        if hasattr(tables, "token_type_embeddings"):
            states = states + tables.token_type_embeddings.weight[0]
        positions = _rows(batch.positions, device) + first_position(self.model)
        states = tables.LayerNorm(states + tables.position_embeddings(positions))
        return dropout(states, self._rate(tables.dropout.p))

    def _layer(
        self, layer: _Layer, states: Tensor, askers: Tensor, sources: Tensor, attention: Attention
    ) -> Tensor:
        rate = self._rate(layer.attention_rate)
        mixed = attention(layer.query(askers), layer.key(sources), layer.value(sources), rate)
        update = layer.mix(mixed)
        states = layer.mix_norm(add_dropped(states, update, self._rate(layer.mix_rate)))
        update = layer.narrow(layer.activated(layer.widen(states)))
        states = add_dropped(states, update, self._rate(layer.narrow_rate))
        return cast(Tensor, layer.narrow_norm(states))

    def _rate(self, rate: float) -> float:
        return rate if self.training else 0.0
