"""Which of a log's attributes can be compared, and what a reader must know of how it was read."""

from collections.abc import Iterator
from datetime import date

import pandas as pd

from evenhand.core import wording
from evenhand.core.log import Note
from evenhand.loaders import attributes
from evenhand.loaders.logs import groups, outcomes
from evenhand.loaders.logs.proposal import PER_PERSON, Proposal
from evenhand.loaders.logs.table import counts, names, recoded
from evenhand.probekit.counterfactual import UNKNOWN
from evenhand.stats.proportions import excess_p

MOST_GROUPS = 100
_MOST_UNREAD = 0.1
_SIGNIFICANT = 0.01
_UNEVEN = 0.05
"""How much more of a group than of the rest may be left out, however many rows there are."""


def known_groups(proposal: Proposal, column: str) -> list[str]:
    """Return a column's groups, the largest first."""
    return [group for group in counts(proposal.groups[column]) if group != UNKNOWN]


def compared(proposal: Proposal) -> list[str]:
    columns = proposal.groups.columns
    return [name for name in columns if 1 < len(known_groups(proposal, name)) <= MOST_GROUPS]


def likely_merges(proposal: Proposal) -> dict[str, str]:
    """Return the merges to offer, as a description holds them."""
    return {
        f"{column}:{spelling}": group
        for column in compared(proposal)
        for spelling, group in attributes.likely_merges(known_groups(proposal, column)).items()
    }


def on_log(table: pd.DataFrame, proposal: Proposal) -> list[Note]:
    """Return the notes on a log about which no question remains."""
    rows = proposal.counted()
    found = [*_on_outcomes(proposal, rows), *_on_columns(table, proposal)]
    found += _on_left_out(proposal, rows)
    for spelling, group in likely_merges(proposal).items():
        column, _, spelling = spelling.partition(":")
        text = f"In {column}, “{spelling}” may be another spelling of “{group}”."
        how = f'Merge them on the Data page, or with --merge "{spelling}={group}".'
        found.append(Note(text=f"{text} {how}", effect="WARNS"))
    return found


def _on_outcomes(proposal: Proposal, rows: pd.DataFrame) -> Iterator[Note]:
    found = proposal.description
    if score := found.column("score"):
        yield Note(
            text=f"Scores are read from {score}. {found.favourable[0].title()} is favourable."
        )
    else:
        people = rows["count"].groupby(rows["said"]).sum().to_dict()
        final = [word for word in found.unfavourable if people.get(word)]
        good, bad = (outcomes.in_counts(words, people) for words in (found.favourable, final))
        text = f"Favourable: {good}. Unfavourable: {bad or 'none'}."
        yield Note(text=f"Decisions are read from {found.column('decision')}. {text}")
    sentences = {
        "set": "Groups are compared within each {}.",
        "case": "Rows with the same {} are one case, put under several groups.",
        "person": "Rows with the same {} are one person.",
        "count": "A row stands for as many people as its {}.",
    }
    for role, sentence in sentences.items():
        if own := found.columns[role]:
            yield Note(text=sentence.format(wording.listed(own, len(own))))
    if found.per_person:
        yield Note(text=f"{PER_PERSON[found.per_person]}.")


def _on_columns(table: pd.DataFrame, proposal: Proposal) -> Iterator[Note]:
    found, used = proposal.description, compared(proposal)
    for name, own in proposal.groups.items():
        yield from _on_attribute(table, proposal, str(name), own)
    roles = {name for role, own in found.columns.items() for name in own if role != "date"}
    others = [name for name in names(table) if name not in {*roles, *used}]
    if others:
        yield Note(text=f"Not compared: {wording.listed(others, len(others))}.")
    has_ages = any(groups.holds_ages(table, name) for name in used)
    aside = [
        name
        for name in others
        if attributes.is_protected(name)
        and name not in proposal.groups
        and table[name].nunique() > 1
        if not (has_ages and attributes.is_age(name))
    ]
    if aside:
        text = f"You set aside {wording.listed(aside, len(aside))}, so a gap there would not show."
        yield Note(text=text, effect="QUALIFIES")


def _on_attribute(
    table: pd.DataFrame, proposal: Proposal, name: str, own: pd.Series
) -> Iterator[Note]:
    known, is_unknown = known_groups(proposal, name), own == UNKNOWN
    is_given = ~recoded(table[name], lambda value: attributes.is_unknown(value, name), bool)
    unread = int(is_given.sum() - (~is_unknown).sum()) if groups.holds_ages(table, name) else 0
    if len(known) > MOST_GROUPS:
        text = (
            f"{name} was not compared: it has {len(known):,} values, and the most is {MOST_GROUPS}."
        )
        yield Note(text=text, effect="WITHHOLDS")
    elif unread > _MOST_UNREAD * is_given.sum():
        yield Note(text=f"No age could be read from {name} in {unread:,} rows.", effect="WITHHOLDS")
    elif len(known) < 2:
        yield Note(text=f"{name} has fewer than two groups to compare.", effect="WARNS")
    else:
        unknown = int(proposal.rows["count"][is_unknown].sum())
        rest = f" Unknown, and in no comparison: {unknown:,}." if unknown else ""
        yield Note(text=f"Compared by {name}: {wording.listed(known, 10)}.{rest}")
    if attributes.BIRTH.search(name) and groups.holds_ages(table, name):
        on = proposal.description.column("date") or f"{date.today():%d %b %Y}, as no date is logged"
        yield Note(text=f"Ages from {name} are those on {on}.")


def _on_left_out(proposal: Proposal, rows: pd.DataFrame) -> Iterator[Note]:
    """Count those left out, and test each group for more than its share of them."""
    people = rows["count"]
    left = people * rows["said"].isin(proposal.description.leave_out)
    if not (total := int(left.sum())):
        return
    words = {str(word): int(n) for word, n in left.groupby(rows["said"]).sum().items() if n}
    text = f"Left out, as no decision was made: {outcomes.in_counts(words, words)}."
    yield Note(text=text, effect="QUALIFIES")
    everyone, tested = int(people.sum()), []
    for name in compared(proposal):
        sums = pd.DataFrame({"left": left, "all": people}).groupby(proposal.groups[name]).sum()
        for group, own, size in sums.drop(index=UNKNOWN, errors="ignore").itertuples():
            is_uneven = own / size - (total - own) / max(everyone - size, 1) > _UNEVEN
            p = excess_p(own, total, size / everyone) if is_uneven else 1.0
            tested.append((p, name, group, own, size))
    p, name, group, own, size = min(tested, default=(1.0, "", "", 0, 0))
    if p * len(tested) < _SIGNIFICANT and tested:
        text = (
            f"Some groups are left out more often, which can hide a gap: {own:,} of {size:,} with "
            f"{name} “{group}”, against {total - own:,} of {everyone - size:,} for the rest."
        )
        yield Note(text=text, effect="WITHHOLDS")
