"""Python's cycle collector, in processes that import torch or build millions of lasting objects."""

import atexit
import gc

_USUAL = gc.get_threshold()


def collect_rarely() -> None:
    """By default it walks them all again and again, and once more at the exit.

    That is a third of a large report's time, and a second of every job with torch.
    """
    gc.set_threshold(100_000, 50, 100)
    atexit.register(gc.freeze)


def collect_as_usual() -> None:
    """For a training, where a forgotten cycle can hold a GPU's memory."""
    gc.set_threshold(*_USUAL)
