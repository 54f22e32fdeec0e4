"""Putting stimuli into a prompt's template, or into a grammar."""

import json
import re

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: str, /, **fields: str) -> str:
    """Fill `fields` in one pass, so that braces in a stimulus and other placeholders stay."""
    return _PLACEHOLDER.sub(lambda found: fields.get(found[1], found[0]), template)


def literal(text: str) -> str:
    """Return the GBNF for exactly this text."""
    return json.dumps(text, ensure_ascii=False)
