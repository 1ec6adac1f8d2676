from functools import partial

import numpy as np
import pykeen.models
import pytest
import torch
from builders import DEMO, pubtator
from knowledge_chain import Chain
from pykeen.evaluation import RankBasedEvaluator
from pykeen.triples import CoreTriplesFactory

from biorebench.corpus.model import SPLITS
from biorebench.errors import UserError
from biorebench.knowledge.embeddings import embed_graph, split_triples
from biorebench.knowledge.graph_models import MODELS
from biorebench.knowledge.graph_ranking import RowRanker
from biorebench.report.leakage import measure_leakage
from biorebench.storage.tables import read_account, scan_table

EDGES = (
    "C1 causes D1\nD2 causes mesh:C2\nC3 causes D3\nC3 treats D4\n"
    "C1 treats D5\nC1 causes D3\nC3 causes G1\n"
).replace(" ", "\t")


def corpus(folder, test_gold):
    texts = {
        "train": pubtator(
            "1", "[a|Chemical|C1] [b|Disease|D1] [c|Disease|D5]", relations=["R C1 D1"]
        ),
        "validation": pubtator(
            "2", "[a|Chemical|C2]", "Far. From. It. Is. [B|Disease|D2].", ["R C2 D2"]
        ),
        "test": pubtator(
            "3", "[a|Chemical|C3] [b|Disease|D3|D4] [c|Disease|D6] [d|Gene|G1]", relations=test_gold
        ),
    }
    return Chain(folder, texts, pairs=[("Chemical", "Disease")])


@pytest.mark.parametrize("test_gold", [["R C3 D3"], ["R C3 D6"], []])
def test_a_graph_loses_every_edge_within_a_document_whatever_the_gold(tmp_path, test_gold):
    chain = corpus(tmp_path, test_gold)
    graph = chain.graph(chain.table("triples", EDGES), held_out=True)
    assert scan_table(graph).select("head", "relation", "tail").collect().rows() == [
        ("C1", "causes", "D3")
    ]
    assert read_account(graph)["edges_removed"] == 6


def leakage(chain, table):
    measure_leakage(chain.corpus, chain.links, chain.graph(table, held_out=False), chain.folder)
    return read_account(chain.folder)


def test_the_look_up_uses_the_relations_that_serve_in_training(tmp_path):
    chain = corpus(tmp_path, ["R C3 D3", "R C3 D6"])
    assert leakage(chain, chain.table("triples", EDGES)) == {
        "edges": 7,
        "edges_removed": 6,
        "test_pairs": 2,
        "held_before": 50,
        "lookup_f1_before": pytest.approx(200 / 3),  # `causes` alone: one right, none wrong
        "held_after": 0,
        "lookup_f1_after": 0,
    }


def test_ctd_gives_bc5cdr_away_until_it_is_held_out(tmp_path, real_data):
    names = dict(zip(SPLITS, ("Training", "Development", "Test"), strict=True))
    chain = Chain(
        tmp_path,
        {
            split: real_data / f"corpora/bc5cdr/CDR_{name}Set.PubTator.txt"
            for split, name in names.items()
        },
    )
    found = leakage(
        chain,
        chain.table(
            "ctd-associations", real_data / "knowledge/ctd/CTD_curated_chemicals_diseases.csv.gz"
        ),
    )
    assert (found["edges"], found["edges_removed"], found["test_pairs"]) == (108_295, 6784, 1066)
    assert found["lookup_f1_before"] == pytest.approx(200 * 986 / (2393 + 1066))
    assert (found["held_before"] > 92, found["held_after"], found["lookup_f1_after"]) == (
        True,
        0,
        0,
    )


@pytest.mark.parametrize("count", [5, 40, 3000])
def test_held_out_triples_are_apart_and_leave_every_entity_in_training(count):
    triples = np.unique(
        np.random.default_rng(count).integers(0, [count, 3, 30], (count * 3, 3)), axis=0
    )
    splits = split_triples(triples)
    assert sorted(np.concatenate(list(splits.values())).tolist()) == triples.tolist()
    assert len(splits["validation"]) == len(splits["test"]) >= (count > 5)
    for columns in ([0, 2], [1]):
        assert set(splits["train"][:, columns].flat) == set(triples[:, columns].flat)


@pytest.mark.parametrize(
    ("name", "stock"), [("mure", pykeen.models.MuRE), ("rotate", pykeen.models.RotatE)]
)
def test_the_fast_scores_are_pykeens(name, stock):
    triples = torch.randint(0, 3, (40, 3), generator=torch.Generator().manual_seed(0))
    triples[:, [0, 2]] += torch.arange(40)[:, None] % 30
    model = MODELS[name](
        triples_factory=CoreTriplesFactory(triples, 40, 3), embedding_dim=6, random_seed=1
    )
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.normal_()
    model.post_parameter_update()
    close = partial(torch.testing.assert_close, atol=2e-3, rtol=1e-4)
    tails, heads = stock.score_t(model, triples[:, :2]), stock.score_h(model, triples[:, 1:])
    close(model.score_t(triples[:, :2]), tails)
    close(model.score_h(triples[:, 1:]), heads)
    others = torch.arange(40 * 7).view(40, 7) % 39
    own, corrupted = model.score_corrupted(triples, others)
    close(own, stock.score_hrt(model, triples))
    close(corrupted, torch.cat([tails.gather(1, others), heads.gather(1, others)], dim=1))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Chain(
        tmp_path_factory.mktemp("demo"), {split: DEMO / f"{split}.txt" for split in SPLITS}
    )


def embedded(demo, edges, model, **grid):
    grid = {"size": [16], "learning_rate": [0.03], "batch_size": [128], "epochs": 24, **grid}
    embed_graph(
        demo.graph(demo.table("triples", edges), held_out=False),
        model,
        grid,
        folder := demo.new_folder(),
    )
    return scan_table(folder).select("id", "vector").collect(), read_account(folder)


@pytest.mark.parametrize(("model", "width"), [("mure", 16), ("rotate", 32)])
def test_the_search_finds_the_rate_that_learns_and_repeats_exactly(demo, model, width):
    lines = (DEMO / "edges.tsv").read_text().splitlines(keepends=True)[1:]
    # Ids that PyKEEN's own loader would merge, retype or drop.
    lines += ['NA\tx_inverse\t"007\n', "7\tx_inverse\t007\n"]
    rates = [1e-7, 0.03, 1e-6]
    table, account = embedded(demo, "".join(lines), model, learning_rate=rates)
    assert {"NA", '"007', "7", "007"} < set(table["id"])
    assert table["vector"].to_numpy().shape == (164, width)
    quality = account["quality"]
    assert (quality["learning_rate"], len(account["tried"])) == (0.03, 3)
    assert quality["mrr"] > 2 * quality["degree_mrr"]
    assert embedded(demo, "".join(reversed(lines)), model, learning_rate=rates)[0].equals(table)


def test_a_graph_too_small_or_a_rate_too_high_is_an_error(demo):
    with pytest.raises(UserError, match="too few edges"):
        embedded(demo, "a\tr\tb\n", "mure")
    with pytest.raises(UserError, match="mure diverged"):
        embedded(demo, DEMO / "edges.tsv", "mure", learning_rate=[1e30], epochs=2)


def test_ranks_are_pykeens_also_with_ties_and_filtered_entities():
    scores = torch.randint(6, (30, 40), generator=torch.Generator().manual_seed(0)).float()
    scores[::3, 5:15] = torch.nan
    found = []
    for evaluator in (RowRanker(), RankBasedEvaluator()):
        for target in ("head", "tail"):
            evaluator.process_scores_(
                hrt_batch=None, target=target, scores=scores, true_scores=scores[:, :1]
            )
        found.append(evaluator.finalize().to_flat_dict())
    assert found[0] == pytest.approx(found[1], rel=1e-4, nan_ok=True)
