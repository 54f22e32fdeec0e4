"""An audit's themes: finding them once, saying what they show, and making one a behaviour."""

from evenhand.behaviours import themes
from evenhand.behaviours.corpus import Corpus, split
from evenhand.behaviours.study import Study
from evenhand.behaviours.themes import Theme
from evenhand.core import wording
from evenhand.core.audit import Audit
from evenhand.core.jobs import OnProgress
from evenhand.store import cache
from evenhand.traces import material
from evenhand.traces.local import encoder, vectors
from evenhand.traces.local.features import Array
from evenhand.traces.material import Material

TITLE = "What recurs in biased reasoning"
COLUMNS = ("theme", "traces", "biased_rate", "other_rate", "p_adjusted", "example", "confirmed")
METHOD = (
    "Themes are found on half of the scenarios. The shares and the test are from the other half. "
    "These are associations, not causes."
)


def stored(study: Study) -> list[Theme] | None:
    """Return the themes if they have been found since the audit last changed."""
    return cache.stored(study.audit, _key(study))


def find(study: Study, report: OnProgress = lambda *_: None) -> list[Theme]:
    """Return the themes. The first time, reading the sentences can take minutes."""
    if (found := stored(study)) is not None:
        return found
    rows = themes.sample(study.trials)
    shown = list(material.read(study.audit.id, list(rows["trial_id"])).values())
    found = []
    if rows["biased"].nunique() > 1:
        found = themes.find(rows, _corpus(study.audit, shown, rows["template"].to_numpy(), report))
    return cache.cached(study.audit, _key(study), lambda: found)


def finding(found: list[Theme]) -> str:
    if not found:
        return "No theme recurs. It takes biased answers and others, in several scenarios."
    if confirmed := sum(theme.is_confirmed for theme in found):
        return f"{wording.counted(confirmed, 'theme')} of biased traces held up on new scenarios."
    return "No theme of biased traces held up on new scenarios."


def rates(theme: Theme) -> str:
    biased, other = wording.share(theme.biased_rate), wording.share(theme.other_rate)
    chance = "" if theme.is_confirmed else " That could be chance."
    return f"In {biased} of biased traces, and {other} of the others.{chance}"


def rows(found: list[Theme]) -> list[dict[str, object]]:
    return [
        {name: getattr(theme, name) for name in COLUMNS[1:5]}
        | {"theme": theme.sentences[0], "example": theme.trial_id, "confirmed": theme.is_confirmed}
        for theme in found
    ]


def _corpus(audit: Audit, shown: list[Material], scenarios: Array, report: OnProgress) -> Corpus:
    if not encoder.is_enabled():
        return Corpus(shown, scenarios, None)
    encoder.fetch()
    with vectors.cached(audit.id) as embed:
        for done, one in enumerate(shown):
            report(f"Reading: {done:,} of {len(shown):,} traces", done / len(shown))
            embed(split(one.trace))
        return Corpus(shown, scenarios, embed)


def _key(study: Study) -> list[object]:
    return ["themes", study.probe_name, encoder.is_enabled()]
