# Marks the files that biorebench.report.assembly writes for Snakemake's report.
# Their job must have no `params`: the report puts those into a script unescaped.

from pathlib import Path

from biorebench.storage.files import read_json


report: "../report/opening.rst"


def report_contents(folder):
    def listed(key):
        def look_up(wildcards):
            contents = Path(str(folder).format(**wildcards), "contents.json")
            return read_json(contents)[wildcards.item][key]

        return look_up

    return report(
        directory(folder),
        patterns=["items/{item}"],
        caption="../report/caption.rst",
        category=listed("category"),
        labels=listed("labels"),
    )
