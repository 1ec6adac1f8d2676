"""`biorebench run`: the packaged workflow, in the current folder."""

import argparse
import os
import sys
from itertools import pairwise
from pathlib import Path

from biorebench.errors import UserError
from biorebench.study.config import read_config_file
from biorebench.study.home import HOME

# Packaged files that go by their name in a checkout, from any folder.
_STAND_INS, _PROFILE = "config/stand-ins.yaml", "slurm"


def snakemake_command(arguments: list[str]) -> tuple[list[str], argparse.Namespace]:
    """Also the `configfile` and `config` among the arguments."""
    arguments = [
        piece
        for each in arguments
        for piece in (each.split("=", 1) if each.startswith("--profile=") else [each])
    ]
    for place, (before, each) in enumerate(pairwise(["", *arguments])):
        if each == _STAND_INS and not Path(each).exists():
            arguments[place] = str(HOME / each)
        elif (before, each) == ("--profile", _PROFILE) and not Path(each).exists():
            arguments[place] = str(HOME / "profiles" / each)
    parser = argparse.ArgumentParser(prog="biorebench", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", type=Path, nargs="+", default=[])
    parser.add_argument("--config", "-C", nargs="*", default=[])
    options = parser.parse_known_args(arguments)[0]
    strays = [each for each in options.config if "=" not in each]
    strays += [each for each in options.configfile[1:] if not (each.suffix or each.exists())]
    if strays:
        raise UserError(
            f"'{strays[0]}' is neither KEY=VALUE nor a config file. If it is a target, name it "
            "before --config and --configfile, which take any number of values."
        )
    for path in options.configfile:
        # Snakemake reads them before the workflow does, and names neither file nor line.
        read_config_file(path)
    # Snakemake finds profiles/default beside the Snakefile.
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
    return [*snakemake, *arguments], options


def run(arguments: list[str]) -> None:
    os.execv(sys.executable, snakemake_command(arguments)[0])
