# The Snakefile of `biorebench report`, which makes the contents itself and has Snakemake pack them.


include: "contents.smk"


rule snapshot:
    output:
        contents=report_contents("report"),
