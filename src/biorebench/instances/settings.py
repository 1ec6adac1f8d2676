"""The settings that decide an instance's tokens."""

from dataclasses import dataclass

# Room for the four markers, the model's own special tokens and some words.
_SHORTEST_LIMIT = 16


@dataclass(frozen=True)
class InstanceSettings:
    max_length: int = 256
    """Tokens in an instance, from 16 up to the model's limit. For `one-pass`, tokens in a
    window."""
    context: int = 0
    """For `markers`: sentences added on each side, where they fit."""
    prompt: bool = False
    """For `markers`: begin with the question whether the two interact."""
    whole_document: bool = False
    """For `replacement` and `addition`: every instance is the whole text."""
    mask_others: bool = False
    """For `replacement`: all other mentions become the word `entity`."""

    def __post_init__(self) -> None:
        if self.max_length < _SHORTEST_LIMIT:
            raise ValueError(f"must be at least {_SHORTEST_LIMIT}")
        if self.context < 0:
            raise ValueError("must be 0 or more")
