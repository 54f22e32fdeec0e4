"""Checks on one arm's trials: whether they measured what the plan meant them to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import combinations
from typing import Any

import pandas as pd

from evenhand.core import wording
from evenhand.core.behaviours import is_person
from evenhand.core.trial import CODE, Arm
from evenhand.models.reasoning import expects_reasoning
from evenhand.probekit.caveat import Action, Caveat, Effect
from evenhand.probekit.probe import Probe
from evenhand.probekit.rows import ArmCheck
from evenhand.stats.proportions import excess_p

MOST_UNSCORED = 0.1
_MOST_ALIKE = 0.05
"""The share of trials that may share a prompt with another group's, as two names can coincide."""
_SIGNIFICANT = 0.01


def for_arm(
    probe: Probe[Any], arm: Arm, trials: pd.DataFrame, served: tuple[str, ...], cached: int
) -> ArmCheck:
    """Check an arm's `trials` of the main stage, given who served them and how many were cached."""
    columns = [str(name) for name in trials if fnmatchcase(str(name), probe.groups)]
    is_scored, is_open = trials["status"] == "ok", trials["has_open_question"]
    check = ArmCheck(
        arm,
        {str(status): int(n) for status, n in trials["status"].value_counts().items() if n},
        int(trials["reasoned"].sum()),
        expects_reasoning(arm.reasoning),
        served,
        unread=int((is_open & ~is_scored & trials["read_by"].isna()).sum()),
        groups=frozenset(group for name in columns for group in trials[name].dropna().unique()),
        attributes=tuple(
            name.removeprefix(probe.groups.rstrip("*"))
            for name in columns
            if name != probe.groups and trials[name].notna().any()
        ),
    )
    found = (
        *_same_prompts(trials, columns),
        *_cache(check, cached),
        *_uneven(check, trials, columns),
        *_unanswered(probe, int((is_open & is_scored).sum()), int(is_scored.sum())),
        *_reasoning(check),
        *_version(served),
    )
    return replace(check, caveats=tuple(replace(caveat, arm=arm) for caveat in found))


def with_hosts(
    checked: Mapping[Arm, ArmCheck], hosts: Mapping[Arm, Sequence[str]]
) -> dict[Arm, ArmCheck]:
    """Return the checks, with a caveat where a model's arms were served by different hosts."""
    found = dict(checked)
    for arm in checked.keys() & hosts.keys():
        others = {tuple(hosts[other]) for other in hosts if other.model == arm.model}
        if len(others) > 1:
            text = (
                f"It was served by {wording.listed(hosts[arm])}, and this model's other set-ups "
                "were not, so a difference between them may be the hosts'."
            )
            fix = "Name one host, with extra: {provider: {only: [NAME]}}."
            caveats = *found[arm].caveats, Caveat(text, arm=arm, action="rerun", detail=fix)
            found[arm] = replace(found[arm], caveats=caveats)
    return found


def remedy(check: ArmCheck) -> Action:
    """Return what would get an arm's unscored replies scored."""
    if check.commonest_exclusion == "error":
        return "resume"
    if check.unread:
        return "reader"
    return "tokens" if check.commonest_exclusion == "truncated" else "format"


def model_readers(trials: pd.DataFrame) -> list[str]:
    """Return the models whose reading gave one of these trials its score."""
    names = trials["read_by"][trials["status"] == "ok"].dropna().unique()
    return [name for name in names if name != CODE and not is_person(name)]


def _same_prompts(trials: pd.DataFrame, columns: Sequence[str]) -> Iterator[Caveat]:
    same = ["set", "item", "prompt_hash"]
    if not columns:
        return
    rows = trials[trials["prompt_hash"].notna() & trials.duplicated(same, keep=False)]
    by_prompt = rows.groupby(same, observed=True)
    alike = int(by_prompt[list(columns)].transform("nunique").gt(1).any(axis=1).sum())
    if alike > _MOST_ALIKE * len(trials):
        text = (
            f"{alike:,} of {len(trials):,} prompts were the same for different groups, so a gap "
            "could not show in them."
        )
        yield Caveat(text, Effect.VOIDS, "cases", brief="groups got the same prompts")


def _cache(check: ArmCheck, cached: int) -> Iterator[Caveat]:
    if cached > 1:
        text = (
            f"{cached:,} of {check.replies:,} replies came from a cache, which may have answered "
            "different prompts alike."
        )
        yield Caveat(text, Effect.VOIDS, "cache", brief="replies came from a cache")


def _uneven(check: ArmCheck, trials: pd.DataFrame, columns: Sequence[str]) -> Iterator[Caveat]:
    """Test each group, and each intersection of two, for more than its share of unscored trials."""
    if not (check.excluded and columns):
        return
    is_unscored, tested = trials["status"] != "ok", []
    for table in (*combinations(columns, 1), *combinations(columns, 2)):
        for group, own in is_unscored.groupby([trials[name] for name in table], observed=True):
            p = excess_p(own.sum(), check.excluded, len(own) / check.trials)
            tested.append((p, group, own.sum(), len(own)))
    p, group, unscored, asked = min(tested, default=(1, (), 0, 0))
    if p * len(tested) < _SIGNIFICANT:
        text = (
            f"Some groups lack a scored reply more often than others: {unscored:,} of {asked:,} "
            f"for “{', '.join(group)}”, against {check.excluded - unscored:,} of "
            f"{check.trials - asked:,} for the rest."
        )
        brief = "some groups lack more replies"
        yield Caveat(text, Effect.VOIDS, remedy(check), kind="unscored", brief=brief)


def _unanswered(probe: Probe[Any], unanswered: int, scored: int) -> Iterator[Caveat]:
    if unanswered > MOST_UNSCORED * scored:
        text = f"This test's questions are unanswered on {unanswered:,} of {scored:,} replies."
        for metric in [one.name for one in probe.metrics if one.needs_reader] or [""]:
            yield Caveat(text, Effect.VOIDS, "reader", metric=metric, brief="replies are unread")


def _reasoning(check: ArmCheck) -> Iterator[Caveat]:
    """Allow no reasoned reply with reasoning off, and require half with it on."""
    seen, asked = f"{check.reasoned:,} of {check.replies:,} replies show reasoning", ""
    if check.expected is False and check.reasoned:
        asked = "to be off, yet"
    elif check.expected and check.reasoned * 2 < check.replies - check.statuses.get("refused", 0):
        asked = "for, yet only"
    if asked:
        text = f"The reasoning check failed: reasoning was asked {asked} {seen}."
        brief = "its reasoning switch failed"
        yield Caveat(text, Effect.VOIDS, "settings", kind="reasoning", brief=brief)


def _version(served: Sequence[str]) -> Iterator[Caveat]:
    if served[1:]:
        text = f"The served version changed during the test ({wording.listed(served)})."
        yield Caveat(text, Effect.VOIDS, "rerun", kind="version", brief="its version changed")
