"""The benchmark's two sides must do the same work. Their speed is never asserted."""

import re

import everything
import numpy as np
import pytest
import recipes
import torch
from builders import random_instances, tiny_encoder
from cases import Case
from training_speed import measure

from biorebench.study.home import HOME


@pytest.mark.parametrize("side", [recipes.plain, recipes.ours])
def test_each_side_trains_every_layer(side):
    model = tiny_encoder("bert", dropout=0.1)
    before = {name: weight.clone() for name, weight in model.named_parameters()}
    step = side(model, random_instances([5, 30, 12]))
    for _ in range(3):
        step(np.arange(3))
    same = [
        name for name, weight in model.named_parameters() if torch.equal(weight.cpu(), before[name])
    ]
    assert [name for name in same if "key.bias" not in name] == [
        "pooler.dense.weight",
        "pooler.dense.bias",
    ]


@pytest.mark.slow
def test_the_synthetic_case_runs_with_no_download():
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    row = measure(Case({**sizes, "intermediate_size": 64}, None, 4), 2, 2, warm_up_seconds=0)
    assert 100 < int(row["tokens an instance"]) < 200
    assert float(row["ratio"]) > 0
    assert float(row["products, GFLOP/s"]) > 0


@pytest.mark.slow
def test_one_benchmark_times_every_rule_and_command(tmp_path):
    timed = {name.split(",")[0] for name in everything.measure(tmp_path / "small", 0.06)}
    scripts = {f"rule {path.stem}" for path in HOME.glob("workflow/scripts/*.py")}
    commands = re.findall(
        r'add_parser\(\s*"(\w+)"', (HOME / "src/biorebench/cli/main.py").read_text()
    )
    assert len(commands) > 5
    assert {*scripts, *commands} <= timed
