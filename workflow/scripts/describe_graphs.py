"""Write the tables of a study's graphs."""

from pathlib import Path

from biorebench.report.knowledge import embedding_rows, graph_rows, leakage_rows
from biorebench.report.tsv import write_table
from biorebench.storage.logs import job_log
from biorebench.study.record import read_record

with job_log(snakemake.log[0]):
    graphs, output = read_record(Path(snakemake.input.study))["graphs"], snakemake.output
    write_table(Path(output.graphs), graph_rows(graphs))
    write_table(Path(output.embeddings), embedding_rows(graphs))
    write_table(Path(output.leakage), leakage_rows(graphs))
