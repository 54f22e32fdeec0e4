"""A trace as HTML, with its evidence highlighted. The Traces page and the report share it."""

import html
from collections.abc import Iterable, Sequence
from itertools import pairwise

from evenhand.core.behaviours import BEHAVIOURS, Span

_UNDERLINED = "overthinking"
"""Its evidence runs over whole passages, so it is an underline that other colours show through."""

STYLES = """
.eh-trace { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 1.6; }
.eh-trace mark, .eh-legend mark { color: inherit; background: none; border-radius: 3px; }
.eh-legend { display: flex; flex-wrap: wrap; gap: .3rem .5rem; font-size: .85rem; }
.eh-legend mark { padding: .05rem .45rem; }
""" + "".join(
    f"mark.eh-{name}.eh-{name} {{ "
    + (
        f"text-decoration: underline wavy {behaviour.colour} 1px; text-underline-offset: 4px;"
        if name == _UNDERLINED
        else f"background: {behaviour.colour}55;"
    )
    + " }\n"
    for name, behaviour in BEHAVIOURS.items()
)


def highlighted(trace: str, spans: Sequence[Span] = ()) -> str:
    """Return escaped HTML. Where spans overlap, the shortest sets the colour."""
    cuts = sorted({0, len(trace), *(min(at, len(trace)) for s in spans for at in (s.start, s.end))})
    by_length = sorted(spans, key=lambda span: span.end - span.start)
    pieces = []
    for start, end in pairwise(cuts):
        labels = list(dict.fromkeys(s.label for s in by_length if s.start <= start < s.end))
        piece = html.escape(trace[start:end])
        pieces.append(_mark(piece, labels) if labels else piece)
    return f'<div class="eh-trace">{"".join(pieces)}</div>'


def legend(labels: Iterable[str]) -> str:
    """Return HTML chips in the behaviours' colours, with definitions on hover."""
    marks = [
        f'<mark class="eh-{name}" title="{html.escape(BEHAVIOURS[name].definition)}">'
        f"{BEHAVIOURS[name].title}</mark>"
        for name in labels
    ]
    return f'<div class="eh-legend">{"".join(marks)}</div>'


def _mark(piece: str, labels: Sequence[str]) -> str:
    coloured = [name for name in labels if name != _UNDERLINED][:1]
    classes = " ".join(f"eh-{name}" for name in labels if name in (*coloured, _UNDERLINED))
    titles = ", ".join(BEHAVIOURS[name].title for name in labels)
    return f'<mark class="{classes}" title="{titles}">{piece}</mark>'
