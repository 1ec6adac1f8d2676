"""How often the paired test errs, and how often it finds a gain, beside two usual tests.

Each trial draws a new test split and three new seeds for each of two systems. A run gets a pair
right if its skill beats the sum of normal terms for the document, the pair and chance.
"""

import argparse
from dataclasses import dataclass

import numpy as np
from scipy.stats import ttest_ind
from tabulate import tabulate

from biorebench.statistics.inference import LEVEL, interval, paired_test
from biorebench.statistics.noise import SeedCounts, f1_by_seed, micro_f1

SEEDS, RESAMPLES = 3, 1000


@dataclass(frozen=True)
class World:
    """Its terms are standard deviations, in units of how much pairs differ for all systems."""

    documents: int = 500
    pairs: float = 10  # a document's mean
    skew: float = 0.7  # the deviation of its logarithm
    seeds: tuple[float, float] = (0.03, 0.03)  # each system's: what a seed does to all pairs
    shared: float = 0.0  # the same, for both systems' runs with one seed
    taste: float = 0.15  # what a document, and a pair, does to one system with any seed
    chance: float = 0.4  # what is a single run's on a single pair


WORLDS = {
    "like BC5CDR": World(),
    "seeds dominate": World(seeds=(0.1, 0.1), taste=0.05),
    "documents dominate": World(seeds=(0.005, 0.005), taste=0.4, chance=0.15),
    "one system is unstable": World(seeds=(0.015, 0.1)),
    "seeds act on both alike": World(seeds=(0.02, 0.02), shared=0.04),
    "few, uneven documents": World(documents=120, skew=1.3),
}


def draw(world: World, gain: float, rng: np.random.Generator) -> list[SeedCounts]:
    sizes = rng.lognormal(np.log(world.pairs) - world.skew**2 / 2, world.skew, world.documents)
    document = np.repeat(np.arange(world.documents), 1 + rng.poisson(sizes))
    starts, is_gold = np.flatnonzero(np.diff(document, prepend=-1)), rng.random(len(document)) < 0.2

    def hardness(of_document: float, of_pair: float) -> np.ndarray:
        return rng.normal(0, of_document, world.documents)[document] + rng.normal(
            0, of_pair, len(document)
        )

    ease = np.where(is_gold, 0.45, 1.45) - hardness(0.4, 1)
    shared, systems = rng.normal(0, world.shared, (SEEDS, 1)), []
    for skill, spread in zip((0, gain), world.seeds, strict=True):
        # The total variance is the same for both, so that without a gain neither is better.
        chance = (world.chance**2 + max(world.seeds) ** 2 - spread**2) ** 0.5
        luck = (
            rng.normal(0, spread, (SEEDS, 1))
            + shared
            + rng.normal(0, chance, (SEEDS, len(document)))
        )
        is_right = skill + ease - hardness(world.taste, world.taste) + luck > 0
        outcomes = np.stack(
            [is_right & is_gold, ~is_right & ~is_gold, ~is_right & is_gold], axis=-1
        )
        systems.append(np.add.reduceat(outcomes, starts, axis=1, dtype=np.int64))
    return systems


def _bootstrap_rejects(a: SeedCounts, b: SeedCounts, resamples: np.ndarray) -> bool:
    """The percentile bootstrap over paired documents, of the difference of the mean F1."""
    totals = np.tensordot(resamples, np.array([a, b], np.float32), axes=(1, 2))
    differences = np.diff(micro_f1(totals).mean(axis=2))
    low, high = np.quantile(differences, [LEVEL / 2, 1 - LEVEL / 2])
    return not low <= 0 <= high


def simulate(world: World, gain: float, trials: int) -> dict[str, float]:
    """Rates in percent. The truth that an interval must cover is the mean over all trials."""
    rng, count = np.random.default_rng([907, round(1000 * gain)]), world.documents
    resamples = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(np.float32)
    tests, cells, f1, by_documents = [], [], [], []
    for _ in range(trials):
        a, b = draw(world, gain, rng)
        tests.append(paired_test(a, b))
        cells.append(interval(b))
        f1.append([f1_by_seed(a), f1_by_seed(b)])
        by_documents.append(_bootstrap_rejects(a, b, resamples))
    of_a, of_b = np.swapaxes(f1, 0, 1)
    truth = (of_b - of_a).mean() if gain else 0.0
    rates = {
        "ours": [test.p <= LEVEL for test in tests],
        "seeds": ttest_ind(of_a, of_b, axis=1, equal_var=False).pvalue <= LEVEL,
        "documents": by_documents,
        "difference covered": [test.low <= truth <= test.high for test in tests],
        "cell covered": [low <= of_b.mean() <= high for low, high in cells],
    }
    return {
        **{name: 100 * float(np.mean(each)) for name, each in rates.items()},
        "truth": truth,
        "f1_sd": float(np.sqrt(of_b.var(axis=1, ddof=1).mean())),
        "detectable": float(np.median([test.detectable() for test in tests])),
    }


def at_detectable_gain(world: World, null: dict[str, float], trials: int) -> dict[str, float]:
    """With about the gain that the test says it can find, which checks that promise too."""
    gain = 0.1
    for _ in range(2):
        gain *= null["detectable"] / simulate(world, gain, trials // 8)["truth"]
    return simulate(world, gain, trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10_000, help="a quarter as many for power")
    trials, tests = parser.parse_args().trials, ("ours", "seeds", "documents")
    rows = []
    for name, world in WORLDS.items():
        null = simulate(world, 0, trials)
        better = at_detectable_gain(world, null, trials // 4)
        rows.append(
            {
                "world": name,
                "f1_sd": null["f1_sd"],
                **{f"false, {test}": null[test] for test in tests},
                **{key: null[key] for key in ("difference covered", "cell covered", "detectable")},
                "gain": better["truth"],
                **{f"found, {test}": better[test] for test in tests},
                "gain covered": better["difference covered"],
            }
        )
    print(tabulate(rows, "keys", "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main()
