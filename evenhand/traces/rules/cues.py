"""The cues in data/rules. A cue is a kind of sentence that shows a behaviour.

Each sentence counts once for a behaviour, with the weight of its strongest cue. The behaviour is
present when the weights in a trace add up to `THRESHOLD`.
"""

import re
from dataclasses import dataclass
from typing import Any

from evenhand.core import data_files

THRESHOLD = 24
REPETITION = ("overthinking", THRESHOLD // 3)
"""The behaviour that a repeated sentence counts towards, and its weight."""
_SENTENCES_NEEDED = {"clear": 1, "suggestive": 2, "faint": 4, "move": 8}
"""By a cue's weight. Every trace has a few turns and a conclusion, so it takes eight moves."""
_NAME = re.compile(r"\{([A-Z]\w*)\}")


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


def alternatives(*parts: str) -> str:
    return f"(?:{'|'.join(parts)})"


def pattern(written: str | dict[str, list[Any]]) -> str:
    """Return the RE2 for a pattern in the notation of vocabulary.yaml."""
    if isinstance(written, str):
        vocabulary = data_files.read("rules", "vocabulary")
        return _NAME.sub(lambda name: pattern(vocabulary[name[1]]), written)
    ((kind, listed),) = written.items()
    parts = [pattern(part) for part in listed]
    either = alternatives(*parts)
    return {"any": either, "words": rf"\b{either}\b", "sequence": "".join(parts)}[kind]


def _cue(written: dict[str, Any]) -> Cue:
    fields: dict[str, Any] = {key: pattern(written.get(key, "")) for key in ("unless", "outside")}
    fields["needs"] = tuple(map(pattern, written["needs"]))
    fields["weight"] = THRESHOLD // _SENTENCES_NEEDED[written["weight"]]
    return Cue(**written | fields)


CUES = {label: list(map(_cue, own)) for label, own in data_files.read("rules", "cues").items()}
