"""The command line."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from biorebench import __version__
from biorebench.prediction.formats import SUFFIXES
from biorebench.storage.logs import reporting

_WHICH_STUDY = "(default: the one that a given config names, or else the last to start)"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="biorebench", description="Benchmark biomedical relation extraction, end to end."
    )
    parser.add_argument("--version", action="version", version=f"biorebench {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("run", help="run the workflow here; takes Snakemake's arguments")
    plan = commands.add_parser(
        "plan",
        help="show a study's trainings, tokens, hours and disk; takes the arguments of `run`",
        description="Further arguments are Snakemake's, such as --config study=paper.",
        allow_abbrev=False,
    )
    plan.add_argument("--quick", action="store_true", help="prepare and time nothing")
    plan.add_argument("--json", action="store_true", help="print JSON instead of a table")

    reading = argparse.ArgumentParser(add_help=False)
    reading.add_argument("corpus", help="a corpus of the config, or a file or folder")
    reading.add_argument(
        "--configfile", type=Path, action="append", default=[], help="laid over the defaults"
    )
    reading.add_argument("--json", action="store_true", help="print JSON instead of a table")
    commands.add_parser("inspect", parents=[reading], help="show a corpus's counts and credits")
    score = commands.add_parser("score", parents=[reading], help="score predictions officially")
    score.add_argument("predictions", type=Path, help="a table: document, head, tail, relation")
    score.add_argument("--split", help="the split to score on (default: test)")

    compare = commands.add_parser(
        "compare",
        parents=[reading],
        help="test whether two systems' F1 really differ",
        description="A side is a prediction file, several seeds' files joined by commas, or a cell "
        "of a study, such as mure or minilm/markers/mure.",
    )
    compare.add_argument("a", metavar="A", help="the baseline")
    compare.add_argument("b", metavar="B", help="the difference is B minus A")
    compare.add_argument("--split", help="the split that files are of (default: test)")
    compare.add_argument("--study", help=f"that of the cells {_WHICH_STUDY}")

    report = commands.add_parser("report", help="build a study's report, also while it runs")
    report.add_argument("study", nargs="?", help=_WHICH_STUDY)
    report.add_argument("-o", "--output", type=Path, default=Path("report.html"), help="a .html")
    report.add_argument("--configfile", type=Path, nargs="+", default=[], help="as for `run`")
    report.add_argument("--config", "-C", nargs="+", default=[], help="as for `run`")

    export = commands.add_parser(
        "export",
        help="write a study's best model as one folder",
        description="The best is chosen on validation. A run without weights is trained again.",
    )
    export.add_argument("study", nargs="?", help=_WHICH_STUDY)
    export.add_argument("-o", "--output", type=Path, default=Path("model"), help="a new folder")
    export.add_argument("--corpus", help="needed if the study has several")
    export.add_argument("--cell", help="another than the best, such as mure or minilm/markers/mure")
    export.add_argument("--seed", type=int, help="another than the best")
    export.add_argument("--force", action="store_true", help="replace an exported model")
    export.add_argument("--configfile", type=Path, nargs="+", default=[], help="as for `run`")

    predict = commands.add_parser(
        "predict", help="find relations in new text with an exported model"
    )
    predict.add_argument("model", type=Path, help="the folder that `export` wrote")
    predict.add_argument(
        "inputs",
        nargs="+",
        metavar="input",
        help="a file or folder with mentions, a file of PubMed ids, or such an id",
    )
    predict.add_argument(
        "-o", "--output", type=Path, help="a .tsv, .pubtator, .xml or .json (default: print)"
    )
    predict.add_argument(
        "--format", choices=SUFFIXES, help="(default: by the output's name, or tsv)"
    )
    predict.add_argument("--threshold", type=float, help="from 0 to 1 (default: the model's)")
    predict.add_argument(
        "--precision", choices=("auto", "fp32", "bf16", "fp16"), help="(default: like its run)"
    )
    predict.add_argument(
        "--types",
        nargs="+",
        action="extend",
        default=[],
        metavar="THEIRS=OURS",
        help="rename the input's mention types",
    )
    predict.add_argument(
        "--configfile", type=Path, nargs="+", default=[], help="for another address of PubTator3"
    )

    explain = commands.add_parser("explain", help="draw where a trained model looks for one pair")
    explain.add_argument("run", type=Path, help="a run's folder, as in a study's tables/runs.tsv")
    explain.add_argument("document", help="the id of a document of the run's corpus")
    for argument in ("head", "tail"):
        explain.add_argument(argument, help="its id as in the predictions, or a mention's words")
    explain.add_argument(
        "-o", "--output", type=Path, default=Path("attention.png"), help="a .png, .pdf or .svg"
    )

    prune = commands.add_parser("prune", help="list the stored runs that no study uses")
    prune.add_argument("--delete", action="store_true", help="delete them")
    return parser


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    with reporting():
        if arguments[:1] == ["run"]:
            # Everything after it is Snakemake's, `--help` too.
            import_module("biorebench.cli.run").run(arguments[1:])
        elif arguments[:1] == ["plan"]:
            known, others = _parser().parse_known_args(arguments)
            import_module("biorebench.cli.plan").plan(others, known.quick, known.json)
        else:
            options = vars(_parser().parse_args(arguments))
            command = options.pop("command")
            getattr(import_module(f"biorebench.cli.{command}"), command)(**options)
