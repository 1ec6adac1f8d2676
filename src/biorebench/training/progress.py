"""Progress as a bar on a terminal, and as plain lines in logs."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from biorebench.storage.logs import log

_SECONDS_BETWEEN_LINES = 30.0


@contextmanager
def progress(
    title: str, total: int | None, unit: str = "instances"
) -> Iterator[Callable[[int], None]]:
    started = last_line = time.monotonic()
    done = 0

    def advance(count: int) -> None:
        nonlocal done, last_line
        done += count
        bar.update(count)
        if (now := time.monotonic()) - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = now
            log.info(
                "%s: %d%s %s, %.1f a second",
                *(title, done, f" of {total}" if total else "", unit, done / (now - started)),
                extra={"has_bar": True},
            )

    with tqdm(desc=title, total=total, unit=f" {unit}", leave=False, disable=None) as bar:
        yield advance
