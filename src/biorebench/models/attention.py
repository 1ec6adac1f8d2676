"""Attention over sequences that lie end to end.

Every other step of a layer treats tokens alike and takes the packed rows as they are. Attention
needs rectangles, so sequences of nearly equal length form blocks of [sequence, head, token].
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from biorebench.instances.ragged import Indices, offsets_within, starts_of
from biorebench.models.batch import Batch, on_device
from biorebench.models.dropout import draws_own_masks, thin

# From packed queries, keys and values, and a dropout rate, to the packed mixtures.
Attention = Callable[[Tensor, Tensor, Tensor, float], Tensor]


@dataclass(frozen=True)
class _Route:
    sources: Tensor  # for each row of the result, the row that it copies
    fillers: Tensor  # rows of the result that stand for no token


class _Rearrange(torch.autograd.Function):
    """A gather whose gradient is a gather too: autograd's scatter is slow when deterministic."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, there: _Route, back: _Route) -> Tensor:
        ctx.back = back
        return rows.index_select(0, there.sources)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        rows = gradient.contiguous().index_select(0, ctx.back.sources)
        return rows.index_fill_(0, ctx.back.fillers, 0), None, None


_rearrange: Callable[[Tensor, _Route, _Route], Tensor] = _Rearrange.apply


class Grid:
    """Moves states between packed rows and blocks, given how many rows each sequence has."""

    def __init__(
        self,
        counts: Indices,
        blocks: list[Indices],
        widths: list[int],
        rows: int,
        heads: int,
        device: torch.device,
    ) -> None:
        self.heads = heads
        self.shapes = [(len(block), width) for block, width in zip(blocks, widths, strict=True)]
        order = np.concatenate(blocks)
        width_of = np.empty_like(counts)
        width_of[order] = np.repeat(widths, [len(block) for block in blocks])
        start_of = np.empty_like(counts)
        start_of[order] = starts_of(width_of[order]) * heads

        first_slots = np.repeat(start_of, counts) + offsets_within(counts)
        head_strides = np.repeat(width_of, counts)
        slots = (first_slots[:, None] + head_strides[:, None] * np.arange(heads)).ravel()
        packed = np.full(width_of.sum() * heads, -1)
        packed[slots] = np.arange(len(slots))
        slots = np.pad(slots, (0, rows * heads - len(slots)), constant_values=-1)
        self._into, self._out_of = (
            _Route(
                on_device(sources.clip(min=0), device),
                on_device(np.flatnonzero(sources < 0), device),
            )
            for sources in (packed, slots)
        )

    def blocks(self, states: Tensor) -> list[Tensor]:
        size = states.shape[1] // self.heads
        slots = _rearrange(states.view(-1, size), self._into, self._out_of)
        parts = slots.split([count * self.heads * width for count, width in self.shapes])
        return [
            part.view(count, self.heads, width, size)
            for part, (count, width) in zip(parts, self.shapes, strict=True)
        ]

    def rows(self, blocks: list[Tensor]) -> Tensor:
        size = blocks[0].shape[-1]
        slots = torch.cat([block.reshape(-1, size) for block in blocks])
        return _rearrange(slots, self._out_of, self._into).view(-1, self.heads * size)


def key_mask(lengths: Indices, width: int, device: torch.device, dtype: torch.dtype) -> Tensor:
    """Added to a block's scores, it hides the slots past each sequence's end."""
    hidden = np.where(np.arange(width) < lengths[:, None], 0.0, -np.inf)
    return on_device(hidden[:, None, None, :], device).to(dtype)


def attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, rate: float) -> Tensor:
    """One block's attention."""
    if not draws_own_masks(query, rate):
        return torch.nn.functional.scaled_dot_product_attention(query, key, value, mask, rate)
    # torch's fused CPU kernel has no dropout. Both factors go on the narrow side of a product.
    scores = torch.matmul(query * query.shape[-1] ** -0.5, key.transpose(2, 3))
    scores.detach().add_(mask)  # a constant: autograd need not know
    return torch.matmul(thin(scores.softmax(-1), rate), value) * (1 / (1 - rate))


def in_blocks(
    batch: Batch, rows: int, heads: int, device: torch.device, dtype: torch.dtype
) -> tuple[Attention, Attention]:
    """The attention of all tokens, and that of the wanted ones alone."""
    blocks, widths = batch.blocks(device)
    grid = Grid(batch.lengths, blocks, widths, rows, heads, device)
    masks = [
        key_mask(batch.lengths[block], width, device, dtype)
        for block, width in zip(blocks, widths, strict=True)
    ]

    def of(askers: Grid) -> Attention:
        def attention(query: Tensor, key: Tensor, value: Tensor, rate: float) -> Tensor:
            parts = askers.blocks(query), grid.blocks(key), grid.blocks(value), masks
            return askers.rows([attend(*each, rate) for each in zip(*parts, strict=True)])

        return attention

    widths = [int(batch.wanted_counts[block].max()) for block in blocks]
    return of(grid), of(Grid(batch.wanted_counts, blocks, widths, len(batch.wanted), heads, device))


def one_by_one(batch: Batch, heads: int) -> tuple[Attention, Attention]:
    """The same for a CPU that only predicts, in fp32: there a new shape costs no kernel.

    A sequence's rows serve as they lie, with no copy or mask, and its scores stay in the cache.
    """

    def by_sequence(rows: Tensor, counts: Indices) -> tuple[Tensor, ...]:
        by_head = rows[: counts.sum()].view(-1, heads, rows.shape[1] // heads).transpose(0, 1)
        return tuple(by_head.split(counts.tolist(), dim=1))

    def of(counts: Indices) -> Attention:
        def attention(query: Tensor, key: Tensor, value: Tensor, _: float) -> Tensor:
            mixed: Tensor = query * (query.shape[1] // heads) ** -0.5
            keys, values = (by_sequence(each, batch.lengths) for each in (key, value))
            for own, its_keys, its_values in zip(
                by_sequence(mixed, counts), keys, values, strict=True
            ):
                own.copy_(torch.bmm(torch.bmm(own, its_keys.mT).softmax(-1), its_values))
            return mixed

        return attention

    return of(batch.lengths), of(batch.wanted_counts)
