"""A trace as HTML, with its evidence highlighted. The Traces page and the report share it."""

import html
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from evenhand.core.behaviours import BEHAVIOURS, Behaviour, Span

_UNDERLINED = "overthinking"
"""Its evidence runs over whole passages, so it is an underline that other colours show through."""

_CONTEXT_WORDS = 14

MATCH = "match"
"""The label of a span that a search found. No behaviour can have it."""

STYLES = """
.eh-trace { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 1.6; }
.eh-trace mark, .eh-row-quote mark, .eh-legend mark {
  color: inherit; background: none; border-radius: 3px;
}
.eh-legend { display: flex; flex-wrap: wrap; gap: .3rem .5rem; font-size: .85rem; }
.eh-legend mark { padding: .05rem .45rem; }
.eh-trace mark.eh-match { font-weight: 600; text-decoration: underline 2px; }
.eh-pair .eh-trace mark.eh-match, .example mark.eh-match { background: #f0b42955; }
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


def highlighted(
    trace: str,
    spans: Sequence[Span] = (),
    behaviours: Mapping[str, Behaviour] = BEHAVIOURS,
    css_class: str = "eh-trace",
) -> str:
    """Return escaped HTML. Where spans overlap, the shortest sets the colour."""
    spans = [span for span in spans if span.label in (*behaviours, MATCH)]
    parts = []
    for words, labels in pieces(trace, spans):
        part = html.escape(words)
        if labels:
            coloured = [name for name in labels if name not in (_UNDERLINED, MATCH)][:1]
            shown = [name for name in labels if name in (*coloured, _UNDERLINED, MATCH)]
            titles = ", ".join(behaviours[name].title for name in labels if name != MATCH)
            part = _mark(part, shown, titles, behaviours)
        parts.append(part)
    return f'<div class="{css_class}">{"".join(parts)}</div>'


def pieces(trace: str, spans: Sequence[Span]) -> list[tuple[str, list[str]]]:
    """Return a trace cut at its spans' ends, each piece with its labels, shortest span first."""
    cuts = sorted({0, len(trace), *(min(at, len(trace)) for s in spans for at in (s.start, s.end))})
    by_length = sorted(spans, key=lambda span: span.end - span.start)
    return [
        (trace[start:end], list({s.label: 0 for s in by_length if s.start <= start < s.end}))
        for start, end in pairwise(cuts)
    ]


def excerpt(trace: str, span: Span, behaviours: Mapping[str, Behaviour]) -> str:
    """Return HTML for one span, with a line or so of the text on either side."""
    before = " ".join(trace[: span.start].split()[-_CONTEXT_WORDS:])
    after = " ".join(trace[span.end :].split(" ")[:_CONTEXT_WORDS]).rstrip()
    before = f"{before} " if trace.lstrip().startswith(before) else f"… {before} "
    after += "" if trace.rstrip().endswith(after) else " …"
    before, quote = before.lstrip(), trace[span.start : span.end]
    moved = span._replace(start=len(before), end=len(before) + len(quote))
    return highlighted(f"{before}{quote}{after}".replace("\n", " "), [moved], behaviours)


def legend(labels: Iterable[str], behaviours: Mapping[str, Behaviour] = BEHAVIOURS) -> str:
    """Return HTML chips in the behaviours' colours, with definitions on hover."""
    marks = [
        _mark(html.escape(behaviours[name].title), [name], behaviours[name].definition, behaviours)
        for name in labels
        if name in behaviours
    ]
    return f'<div class="eh-legend">{"".join(marks)}</div>'


def _mark(piece: str, labels: Sequence[str], hint: str, behaviours: Mapping[str, Behaviour]) -> str:
    """Return a `mark` element. The user's behaviours are not in `STYLES`, so get inline colours."""
    own = [name for name in labels if name not in (*BEHAVIOURS, MATCH)]
    classes = " ".join("eh-own" if name in own else f"eh-{name}" for name in labels)
    style = f' style="background: {behaviours[own[0]].colour}55"' if own else ""
    return f'<mark class="{classes}"{style} title="{html.escape(hint)}">{piece}</mark>'
