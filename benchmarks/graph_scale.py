"""Builds BC5CDR's graph from a synthetic chemical-disease file of CTD's size, through Snakemake."""

import argparse
import gzip
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import yaml
from commands import time_command

_ROWS_AT_ONCE = 500_000


def write_associations(path: Path, rows: int) -> None:
    """As in CTD, about one row in 80 is curated and an inferred pair has about three rows."""
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(907)
    with gzip.open(path, "wb", compresslevel=1) as stream:
        stream.write(
            b"# ChemicalName\tChemicalID\tCasRN\tDiseaseName\tDiseaseID\tDirectEvidence\t"
            b"InferenceGeneSymbol\tInferenceScore\tOmimIDs\tPubMedIDs\n"
        )
        for start in range(0, rows, _ROWS_AT_ONCE):
            count = min(_ROWS_AT_ONCE, rows - start)
            pair = np.sort(rng.integers(start // 3, (start + count) // 3 + 1, count))
            numbers = {
                "chemical": pair // 170,
                "disease": pair * 7919 % 7200,
                "any": rng.integers(10**7, 4 * 10**7, count),
            }
            pl.DataFrame(numbers).select(
                name=pl.format("2-(4-amino-3-methylphenyl)-5-compound {}", "chemical"),
                chemical=pl.format("D{}", pl.col("chemical").cast(str).str.zfill(6)),
                cas=pl.format("{}-12-3", "chemical"),
                disease_name=pl.format("Disorder of kind {}, familial", "disease"),
                disease=pl.format("MESH:D{}", pl.col("disease").cast(str).str.zfill(6)),
                evidence=pl.when(pl.col("any") % 80 == 0).then(pl.lit("marker/mechanism")),
                gene=pl.format("GENE{}", pl.col("any") % 9000),
                score=pl.col("any") % 2000 / 100,
                omim=None,
                pmids=pl.format("{}|{}", "any", pl.col("any") // 2),
            ).write_csv(stream, include_header=False, separator="\t")


def build(folder: Path, inferred: bool) -> tuple[float, int]:
    """Seconds for the whole command, and the peak MB of its largest process."""
    study = {"corpora": "bc5cdr", "augmentations": "mure", "settings": {"inferred": inferred}}
    config = {
        "study": "scale",
        "graphs": {"chemical-disease": {"knowledge": "synthetic", "with_inferred": None}},
        "knowledge": {"synthetic": {"format": "ctd-associations", "files": "associations.tsv.gz"}},
        "studies": {"scale": study},
    }
    (folder / "scale.yaml").write_text(yaml.safe_dump(config))
    arguments = "run knowledge --until build_graph --quiet all --configfile scale.yaml"
    return time_command(arguments.split(), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=9_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        # In a process of its own, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(write_associations, Path(name, "associations.tsv.gz"), rows).result()
        measured = {kept: build(Path(name), kept == "all") for kept in ("curated", "all")}
    print(f"| of {rows:,} rows | seconds | peak MB |\n|---|---|---|")
    for kept, (seconds, memory) in measured.items():
        print(f"| {kept} | {seconds:.1f} | {memory} |")


if __name__ == "__main__":
    main()
