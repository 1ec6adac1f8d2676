import numpy as np
import pytest
from builders import pubtator
from hypothesis import given
from hypothesis import strategies as st
from knowledge_chain import Chain
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

from biorebench.corpus.folder import read_task
from biorebench.corpus.parquet import read_documents
from biorebench.errors import UserError
from biorebench.instances.build import build_instances
from biorebench.instances.settings import InstanceSettings
from biorebench.knowledge.matching import shuffled

TEXT = "[a|Chemical|MESH:C1] [b|Chemical|C9|C2] [c|Chemical|5] [d|Chemical|-] [e|Gene|5] [f|Gene|6]"
SPLITS = {
    split: pubtator(split, f"{TEXT} {split}", relations=["R C1 6"])
    for split in ("train", "validation", "test")
}


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    return Chain(tmp_path_factory.mktemp("chain"), SPLITS, pairs=[("Chemical", "Gene")])


def texts(features):
    return [features.texts[row] for row in features.rows["test"]]


def test_each_mention_gets_its_own_entry_and_the_rest_are_counted(chain):
    chemicals = chain.table("descriptions", "c1\tOne.\nMESH:C2\tTwo.\n", "chemical")
    genes = chain.table("descriptions", "NCBI:5\tA gene.\n", "gene")
    others = chain.table("descriptions", "C1\tLater.\n6\tSix.\n")
    features = chain.match([chemicals, genes, others], "text")
    # The chemical 5 is not the gene 5.
    assert texts(features) == ["One.", "Two.", "", "", "A gene.", "Six."]
    assert [
        (row["mentions"], row["covered"], row["entities_covered"])
        for row in chain.coverage.values()
    ] == [(12, 6, 2), (6, 6, 2)]
    assert (features.sides, chain.match([chemicals, genes], "text", arguments="tail").sides) == (
        [0, 1],
        [1],
    )
    assert list(chain.coverage) == ["Gene"]


def test_vectors_of_different_sizes_are_padded_and_an_unknown_entity_is_zeros(chain):
    tables = [
        chain.table("vectors", "C1 1 2 3\n", "chemical"),
        chain.table("vectors", "6 4 5\n", "gene"),
    ]
    features = chain.match(tables, "vector")
    assert features.arrays["vectors"][features.rows["train"]].tolist() == [
        [1, 2, 3],
        *[[0, 0, 0]] * 4,
        [4, 5, 0],
    ]


def test_two_values_for_one_id_are_an_error_only_where_it_is_used(chain):
    assert "One." in texts(
        chain.match([chain.table("descriptions", "C1\tOne.\nc1\tOne.\nX\ta\nx\tb\n")], "text")
    )
    with pytest.raises(UserError, match=r"line 3: MESH:C1 has another text in .*line 1"):
        chain.match([chain.table("descriptions", "C1\tOne.\nX\ta\nMESH:C1\tOther.\n")], "text")


def test_a_table_that_covers_nothing_shows_both_id_styles(chain):
    styles = r"DB001, DB002, and the corpus's like MESH:C1, C9, C2 \(Chemical\); 6 \(Gene\)"
    with pytest.raises(UserError, match=styles):
        chain.match([chain.table("vectors", "DB001 1 2\nDB002 2 1\n")], "vector")
    with pytest.raises(UserError, match="none of the 1 molecules of own can be used"):
        chain.match([chain.table("smiles", "C1\tnot a molecule\n")], "smiles", fingerprint="rdk")


def test_fingerprints_are_rdkits_and_a_bad_smiles_is_counted(chain):
    smiles = "CC(=O)Oc1ccccc1C(=O)O"
    table = chain.table("smiles", f"C1\t{smiles}\nC2\tC1CC\n", "chemical")
    found = {}
    for kind in ("atom-pair", "morgan", "rdk", "all"):
        features = chain.match([table], "smiles", fingerprint=kind)
        _, found[kind] = features.arrays["vectors"]
    assert features.sides == [0]
    assert (chain.coverage["Chemical"]["covered"], chain.coverage["Chemical"]["unusable"]) == (3, 3)
    molecule = Chem.MolFromSmiles(smiles)
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2).GetFingerprint(molecule)
    assert found["morgan"].tolist() == list(morgan)
    assert found["rdk"].tolist() == list(Chem.RDKFingerprint(molecule))
    assert np.array_equal(
        found["all"], np.concatenate([found[kind] for kind in ("atom-pair", "morgan", "rdk")])
    )


def test_the_control_swaps_entries_within_a_kind_and_keeps_the_coverage(chain):
    table = chain.table("descriptions", "C1\tOne.\nC2\tTwo.\n6\tSix.\nC77\tUnused.\n")
    assert texts(chain.match([table], "text", shuffled=True)) == [
        "Two.",
        "One.",
        "",
        "",
        "",
        "Six.",
    ]


@given(
    st.sets(st.tuples(st.sampled_from("ab"), st.text("xyz", max_size=3)), min_size=1).map(sorted)
)
def test_no_entity_keeps_its_own_entry_unless_it_is_alone(owners):
    others = shuffled(owners)
    assert sorted(others) == owners
    for owner, other in zip(owners, others, strict=True):
        assert owner[0] == other[0]
        assert (owner == other) == (sum(each[0] == owner[0] for each in owners) == 1)


@pytest.mark.parametrize("method", ["replacement", "one-pass"])
def test_each_concept_of_a_composite_mention_gets_its_own_entry(chain, vocabulary, method):
    table = chain.table("descriptions", "C1\tOne.\nC9\tNine.\nC2\tTwo.\n", "chemical")
    features = chain.match([table], "text", by_concept=True)
    documents, task = read_documents(chain.corpus.documents("test")), read_task(chain.corpus.task)
    built = build_instances(documents, task, method, vocabulary, InstanceSettings(100))
    rows = features.rows_of("test", built.instances.arguments)
    given = {(pair.head, features.texts[rows[pair.instance, 0]]) for pair in built.pairs}
    assert given == {("MESH:C1", "One."), ("C9", "Nine."), ("C2", "Two."), ("5", "")}
