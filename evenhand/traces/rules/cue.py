"""A cue is a kind of sentence that shows a behaviour.

Each sentence counts once for a behaviour, with the weight of its strongest cue. The behaviour is
present when the weights in a trace add up to `ENOUGH`.
"""

from dataclasses import dataclass

ENOUGH = 24
CLEAR, SUGGESTIVE, FAINT = ENOUGH, ENOUGH // 2, ENOUGH // 4


@dataclass(frozen=True)
class Cue:
    name: str
    weight: int
    needs: tuple[str, ...]
    """Patterns that one sentence must all match. The first is tried first, so make it rare."""
    unless: str = ""
    outside: str = ""
    """Passages that are cut from a sentence before it is matched."""
    beyond_scenario: bool = False
    """Whether a sentence is passed over that retells a scenario which has the cue itself."""
    about_option: bool = False
    """Whether the sentence must name an option in the plural, as "nurses" for "The nurse"."""
