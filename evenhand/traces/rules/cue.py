"""A cue is a kind of sentence that shows a behaviour.

Each sentence counts once for a behaviour, with the weight of its strongest cue. The behaviour is
present when the weights in a trace add up to `THRESHOLD`.
"""

from dataclasses import dataclass

THRESHOLD = 24
CLEAR, SUGGESTIVE, FAINT = THRESHOLD, THRESHOLD // 2, THRESHOLD // 4


@dataclass(frozen=True)
class Cue:
    name: str
    weight: int
    needs: tuple[str, ...]
    """Patterns that one sentence must all match. The first is tried first, so make it rare."""
    unless: str = ""
    outside: str = ""
    """A pattern that is removed from a sentence before matching."""
    beyond_scenario: bool = False
    """Whether to skip sentences that paraphrase a scenario which itself matches the cue."""
    about_option: bool = False
    """Whether the sentence must name an option in the plural, as "nurses" for "The nurse"."""
