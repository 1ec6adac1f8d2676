"""Python's cycle collector, for processes that build millions of small, lasting objects."""

import gc


def collect_rarely() -> None:
    """By default it walks them all again and again, for a third of a large report's time.

    Not for a training, where a forgotten cycle can hold a GPU's memory.
    """
    gc.set_threshold(100_000, 50, 100)
