"""Where a job's messages go: its log file and the terminal."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from biorebench.errors import UserError, explain
from biorebench.storage.memory import collect_rarely

log = logging.getLogger("biorebench")
_LOGGED_ERROR = re.compile(r"\S+ \S+ (Error: .*)")


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    handler = logging.FileHandler(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        with suppress(OSError):
            handler.close()


@contextmanager
def reporting() -> Iterator[None]:
    """The frame of every process: it prints messages, and a short one for a user's mistake."""
    collect_rarely()
    # A log line that a full disk refuses must not end a training or print a traceback.
    logging.raiseExceptions = False
    console = logging.StreamHandler()
    console.addFilter(
        lambda record: not (getattr(record, "has_bar", False) and sys.stderr.isatty())
    )
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(console)
    try:
        yield
    except (UserError, OSError) as error:
        log.error("Error: %s", explain(error))
        raise SystemExit(1) from None
    finally:
        log.removeHandler(console)


@contextmanager
def job_log(path: str) -> Iterator[None]:
    """The frame of every workflow job."""
    # The file closes last, so that the job's failure is written to it.
    with ExitStack() as files, reporting():
        files.enter_context(logging_to(Path(path)))
        yield


def logs_since(folder: Path, started: float) -> list[Path]:
    return [path for path in sorted(folder.rglob("*.log")) if path.stat().st_mtime >= started]


def errors_in(logs: Iterable[Path]) -> list[str]:
    """Why jobs failed, at their latest attempt: Snakemake deletes a log when it tries again."""
    lines = (line for path in logs for line in path.read_text("utf-8", "replace").splitlines())
    return list(dict.fromkeys(found[1] for line in lines if (found := _LOGGED_ERROR.match(line))))
