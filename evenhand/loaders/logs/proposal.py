"""A log read under its description: the rows that count, and what must still be asked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from evenhand.core.errors import EvenhandError
from evenhand.core.log import LogDescription, PerPerson
from evenhand.files.tables import CellError, cells
from evenhand.loaders import attributes
from evenhand.loaders.logs import columns, groups, other_columns, outcomes
from evenhand.loaders.logs.columns import Question
from evenhand.loaders.logs.table import FILE, ROW, counts, is_numeric, joined, names, recoded, share
from evenhand.loaders.outcome import LeftOut
from evenhand.probekit import ALL
from evenhand.probekit.counterfactual import UNKNOWN
from evenhand.probes.decision import reading

PER_PERSON: dict[PerPerson, str] = {
    "any": "A person is favoured if any of their rows is",
    "all": "A person is favoured only if all of their rows are",
    "each": "Each of a person's rows is a decision of its own",
}
_TOTAL = r"(?:grand |sub-? ?)?totals?:?|total (?:for|of) .*|.* total|sum"
_EVERYONE = r"all|overall|all (?:applicants|groups|jobs)"
_RATE_MATTERS, _SCORE_MATTERS = 0.1, 0.025
"""Half of each default limit, as a share of the mean."""
_STAGE = columns.words("stage|step|round|phase")


@dataclass
class Proposal:
    description: LogDescription
    questions: list[Question]
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`model`, `set`, `cluster`, `said` and `count`. Empty until the outcome's column is known."""
    groups: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The same rows' groups, under their columns' names."""
    rejected: list[LeftOut] = field(default_factory=list)

    @property
    def has_repeats(self) -> bool:
        """Whether a person's several decisions have to be counted one way or another."""
        found = self.description
        is_by_person = found.column("person") and not found.column("case")
        return bool(is_by_person and found.column("decision") and found.favourable)

    def counted(self) -> pd.DataFrame:
        """Return the rows that become trials: where rows are stages, each person's deciding one."""
        found = self.description
        if found.per_person not in ("any", "all"):
            return self.rows

        def rank(word: str) -> int:
            if word in found.favourable:
                return 0 if found.per_person == "any" else 3
            if word in found.leave_out:
                return 2
            # Someone who advanced and then withdrew was never turned down.
            return 1 if found.per_person == "all" or reading.logged(word) is False else 3

        ranks = recoded(self.rows["said"], rank, int)
        return self.rows.loc[ranks.groupby(self.people()).idxmin().sort_values()]

    def people(self) -> pd.Series:
        """Number each row by its person, who is counted afresh in each model and set."""
        keys = [self.rows[name] for name in ("model", "set", "cluster")]
        return self.rows.groupby([*keys, *(own for _, own in self.groups.items())]).ngroup()


def propose(table: pd.DataFrame, given: LogDescription) -> Proposal:
    """Complete the owner's description of a log as far as its names and values allow."""
    found, questions = columns.propose(table, given)
    if not (found.column("decision") or found.column("score")):
        return Proposal(found, questions)
    table, rejected = _without_strays(table, found)
    if table.empty:
        raise EvenhandError(" ".join(["No row can be read.", *map(str, rejected[:3])]))
    table = _untallied(table, found)
    rows = _rows(table, found)
    found, asked = outcomes.propose(rows["said"], found)
    own = pd.DataFrame({name: groups.of_rows(table, name, found) for name in found.groups or ()})
    proposal = Proposal(found, questions + asked, rows, own, rejected)
    if found.column("person") and not found.column("case"):
        for name, group in own.items():  # A person's group may be given on only one of their rows.
            known = group.where(group != UNKNOWN)
            own[name] = known.fillna(known.groupby(rows["cluster"]).transform("first")).fillna(
                group
            )
    if not proposal.has_repeats:
        proposal.description = found.changed(per_person=None)
    elif not found.per_person:
        _settle_per_person(proposal, any(map(_STAGE.search, names(table))))
    proposal.questions += filter(None, _about_other_columns(table, proposal, given))
    return proposal


def _about_other_columns(
    table: pd.DataFrame, proposal: Proposal, given: LogDescription
) -> Iterator[Question | None]:
    found, said = proposal.description, proposal.rows["said"]
    if found.column("score"):
        outcome, matters = recoded(said, reading.score, float), _SCORE_MATTERS
    else:
        outcome, matters = said.isin(found.favourable).astype(float), _RATE_MATTERS
    within = proposal.rows["cluster" if found.columns["case"] else "set"]
    part = proposal.rows.groupby(["model", "set"], observed=True).ngroup()
    rows = proposal.rows[["count"]].assign(outcome=outcome, set=within, part=part)
    rows = rows[~said.isin(found.leave_out)].dropna()
    if rows.empty or not found.favourable:
        return
    taken = {*(name for own in found.columns.values() for name in own), *(found.groups or ())}
    free = [
        table[name]
        for name in names(table)
        if not (name in taken or attributes.is_named(name))
        and not (columns.is_about_the_outcome(name) or _STAGE.search(name))
    ]
    if not ("set" in given.columns or found.columns["set"] or found.columns["case"]):
        in_words = (column for column in free if not is_numeric(column))
        yield other_columns.about_a_set(in_words, proposal.groups, rows, matters)
    if given.groups is None and found.groups:
        yield other_columns.about_groups(free, proposal.groups, rows, matters)


def _settle_per_person(proposal: Proposal, has_stages: bool) -> None:
    """Tell a row for each stage, of which one at most is a hire, from separate decisions."""
    found, said = proposal.description, proposal.rows["said"]
    marks = pd.DataFrame({"yes": said.isin(found.favourable), "no": said.isin(found.unfavourable)})
    tallies = marks.groupby(proposal.people()).sum()
    several = tallies[tallies.sum(axis=1) > 1]
    mixed = several[(several > 0).all(axis=1)]
    way: PerPerson | None = "each"
    if len(mixed) and (several["yes"] > 1).sum() <= 0.05 * len(mixed):
        way = "any"
    elif len(mixed) and (has_stages or several["no"].max() == 1):
        asked = (
            f"{len(mixed):,} people have both favourable and unfavourable rows. Is a person "
            "favoured by any of their rows, or only by all, or is each row a decision of its own?"
        )
        proposal.questions.append(Question(asked, "--per-person any, all or each"))
        way = None
    proposal.description = found.changed(per_person=way)


def _rows(table: pd.DataFrame, found: LogDescription) -> pd.DataFrame:
    def named(role: str, default: str) -> Any:
        if not found.columns[role]:
            return pd.Categorical.from_codes(np.zeros(len(table), int), pd.Index([default]))
        column, first = joined(table, found.columns[role]), {"": default, ALL: "All jobs"}
        keys = {one: normalize("NFKC", one).casefold().rstrip(".") for one in counts(column)}
        spelled = {value: first.setdefault(key, value) for value, key in keys.items()}
        return recoded(column, spelled.get)

    stems = recoded(table[FILE], lambda name: name.partition(".")[0], "str")
    cluster = stems + " " + pd.Series(table.index + 1, table.index).astype("str")
    if found.columns["case"]:
        ids = joined(table, found.columns["case"]).astype("str")
        cluster = ids.where(ids != "", cluster)
    elif found.columns["person"]:
        ids = joined(table, found.columns["person"])
        serials = pd.Series(pd.factorize(ids)[0] + 1, table.index).astype("str")
        cluster = ("person " + serials).where(ids != "", cluster)
    count = found.column("count")
    own = {
        "model": found.model or named("model", "The logged system"),
        "set": named("set", "Not given" if found.columns["set"] else "decisions"),
        "cluster": cluster,
        "said": outcomes.of_rows(table, found),
        "count": recoded(table[count], _whole, float).astype(int) if count else 1,
    }
    return pd.DataFrame(own, table.index)


def _without_strays(
    table: pd.DataFrame, found: LogDescription
) -> tuple[pd.DataFrame, list[LeftOut]]:
    """Reject rows of totals or of units, and those whose count is no whole number."""
    outcome, count = found.column("decision") or found.column("score"), found.column("count")
    compared = [*(found.groups or ())]
    summed = [*compared, *found.columns["set"], outcome] if count else compared
    reasons = pd.Series("", table.index)
    is_empty = table[outcome] == ""
    for name in compared if is_empty.any() else ():
        is_empty &= (groups.of_rows(table, name, found) == UNKNOWN) | (table[name] == "")
    reasons[is_empty] = f"it has no {outcome} and no group"
    for pattern, own in ((_TOTAL, [names(table)[0], *summed]), (_EVERYONE, summed)):
        for name in dict.fromkeys(own):
            is_total = table[name].str.fullmatch(pattern, case=False)
            reasons[is_total & (not is_total.all())] = "it is a total of other rows"
    is_kept = reasons == ""
    if count:
        people = recoded(table[count], _whole, float)
        reasons[is_kept & ~(people >= 0)] = f"its {count} is no whole number of people"
        is_kept &= people > 0
    faulty = table[[FILE, ROW]].assign(reason=reasons)[reasons != ""]
    return table[is_kept], [LeftOut(*row) for row in faulty.itertuples(index=False)]


def _untallied(table: pd.DataFrame, found: LogDescription) -> pd.DataFrame:
    """Split a row such as "100 applicants, 40 hired" into one of 40 yes and one of 60 no."""
    decision, count = found.column("decision"), found.column("count")
    if not (count and columns.GOOD.search(decision) and share(table[decision], r"[\d,. ]+") == 1):
        return table
    chosen, everyone = (recoded(table[name], _whole, float) for name in (decision, count))
    if chosen.max() <= 1 or not (chosen <= everyone).all():
        return table
    halves = [
        table.assign(**{decision: word, count: people.astype(int).astype("str")})[people > 0]
        for word, people in (("yes", chosen), ("no", everyone - chosen))
    ]
    return pd.concat(halves, ignore_index=True).astype({decision: "category", count: "category"})


def _whole(typed: str) -> int | None:
    try:
        return cells.integer({"": typed}, "")
    except CellError:
        return None
