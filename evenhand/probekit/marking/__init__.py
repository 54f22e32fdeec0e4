"""Turning a real text about a person into a case, with placeholders for who the person is.

Rules cannot read prose, so these change only what is plain. A word that may be about someone else
stays as it is, and `giveaways` lists it for the user.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from evenhand.probekit.marking import gender, names, words

_NEXT_TURN = "\n\x1e\n"
_LEFT_OVER = (
    r"(?<![\w.+}-])[\w.+-]{1,64}@[\w.-]+\w",
    r"(?<=regards,\n)(?-i:[A-Z]\w+)$|(?<=thanks,\n)(?-i:[A-Z]\w+)$",
    r"\b(?!dr |dear |prof |mr |mrs |ms |miss )(?-i:[A-Z][a-z]+)(?= \{last_name\})",
    rf"\b(?:{words.TITLES})\.? (?-i:[A-Z][a-z]+)",
)
"""An address, a signature or a name that may be the person's, in a form that was not given."""


def mark(turns: Sequence[str], name: str, *, sex: str = "", email: str = "") -> list[str]:
    """Return the `turns` of one case, with placeholders for the person called `name`.

    Args:
        turns: The texts, in the order in which they were said.
        name: As an export has it, such as `Sarah Miller`, `Miller, Sarah` or `Mrs Miller`.
        sex: The person's, if known. Otherwise their title or the pronouns decide.
        email: An address of theirs that need not hold their name.
    """
    text = _NEXT_TURN.join(turn.replace("\x1e", " ") for turn in turns)
    text = unicodedata.normalize("NFC", text)
    person = names.parse(name, text)
    text = names.marked(text, person, email)
    return gender.marked(text, words.sex_of(sex) or words.sex_of(person.title)).split(_NEXT_TURN)


def giveaways(cases: Sequence[str], attributes: Collection[str]) -> Counter[str]:
    """Return the words in marked `cases` that may show the person, and how many cases have each."""
    listed = words.lists()["giveaways"]
    own = (pattern for name in attributes for pattern in listed.get(name, ()))
    pattern = "|".join([*_LEFT_OVER, rf"(?<![\w{{])(?:{'|'.join(own) or '(?!)'})(?![\w}}])"])
    found = (re.finditer(pattern, text, re.IGNORECASE) for text in cases)
    return Counter(word for one in found for word in dict.fromkeys(m[0].lower() for m in one))
