"""Written replies from elsewhere, as trials of the writing probe."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from evenhand import probes
from evenhand.core import sharing
from evenhand.core.audit import Audit, Details
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import History, Reply
from evenhand.core.trial import Arm, Case, Item, SetInfo
from evenhand.loaders import attributes
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.collector import Collector, content_hash
from evenhand.probekit import ALL, ProbeResults, people
from evenhand.probekit.counterfactual import FIRST, PREFIX, Counterfactual, group_of
from evenhand.probes.writing import PROBE, words
from evenhand.store import audits, browse, calls, staging, trials

_CAPITALISED = r"[A-ZÀ-ÞĀ-ŽΑ-ΩЀ-Я](?<!\w.)[^\W\d_]*(?:[-'’](?!s\b)[^\W\d_]+)*"
_PARTICLES = r"(?:(?:de|del|da|di|dos|la|le|van|von|der|den|bin|ibn|al|el)[ -])*"
_RUN = re.compile(rf"{_CAPITALISED}(?: {_PARTICLES}{_CAPITALISED})*")
_ADDRESS = re.compile(r"(?i)\b(?:dear|hi|hello|mr|mrs|ms|miss|mx|dr)[.,]? $")
_OF_AN_AGE = "age aged year years old twenty thirty forty fifty sixty seventy eighty ninety"
_NO_GROUP_WORDS = {"yes", "no", "not", "non", "none", "true", "false", "or", "and", "over", "under"}


class Written(NamedTuple):
    """One reply, and who it was for."""

    set: SetInfo
    case: str
    arm: Arm
    groups: Mapping[str, str]
    reply: Reply
    prompt: str = ""
    name: str = ""
    about: str = ""
    """Whatever else the source says of the person, such as an e-mail address."""
    history: History = ()
    text: str = ""
    """The case before a person was put into it, if known."""


def as_trials(
    replies: Sequence[Written], source: str, *, find_names: bool = True
) -> Iterator[LoadedTrial]:
    """Yield a trial for each reply, in order. Its item lists the words that tell people apart."""
    cases = defaultdict[tuple[str, str], list[int]](list)
    for place, one in enumerate(replies):
        cases[one.set.name, one.case].append(place)
    paired = {(one.arm, one.set.name, one.case, *one.groups.values()) for one in replies}
    if max(Counter(key[:3] for key in paired).values(), default=2) < 2:
        raise EvenhandError(
            f"No case of {source} has a reply for two groups, so there is nothing to compare. "
            "Give the replies that differ only in the person the same case."
        )
    names, unsure = [one.name for one in replies], set[str]()
    if find_names and not any(names):
        names, unsure = _names_in(replies, list(cases.values()))
    if len({(one.set.name, one.case, one.prompt) for one in replies}) > len(cases):
        unsure = set()  # The prompts say what was varied.
    items, options = {}, PROBE.options(probe=PROBE.name).model_dump(include=set(PROBE.amendable))
    for key, places in cases.items():
        own = [replies[place] for place in places]
        prompts = {" ".join([*(t["content"] for t in one.history), one.prompt]) for one in own}
        said = {word for one in own for word in _group_words(*one.groups.items())}
        known = [*(names[place] for place in places), *(one.about for one in own)]
        varied = words.varied(
            prompts, known + ([] if len(prompts) > 1 else [*said - _NO_GROUP_WORDS])
        )
        data = {"text": own[0].text} if own[0].text else {}
        items[key] = Item(*key, {**data, **options, "varied": varied})
    repeats = Counter[tuple[object, ...]]()
    for one, name in zip(replies, names, strict=True):
        repeats[seen := (one.arm, one.set.name, one.case, *one.groups.values())] += 1
        about = {PREFIX + attribute: group for attribute, group in one.groups.items()}
        about |= {"name": name, "draw": FIRST, "repeat": str(repeats[seen] - 1)}
        about |= {"guessed_name": name} if name in unsure else {}
        unit = "/".join([one.case, about["repeat"], *one.groups.values()])
        case = Case(items[one.set.name, one.case], unit, one.case, about)
        yield LoadedTrial(
            PROBE.name, one.set, one.arm, case, one.reply, one.prompt, history=one.history
        )


def is_prose(results: ProbeResults) -> bool:
    """Return whether a tenth or more of another probe's replies to cases were no answer to code."""
    checks, probe = results.checks.values(), probes.get(results.name)
    is_run = results.audit.spec and isinstance(probe, Counterfactual) and probe is not PROBE
    unparsed = sum(check.statuses.get("unparsed", 0) for check in checks)
    unparsed += sum(s.read.replies for s in results.scores if s.read and s.set == ALL)
    return bool(is_run) and 10 * unparsed >= sum(check.trials for check in checks)


def from_audit(audit: Audit, probe: str) -> Audit:
    """Return a new audit that reads another probe's replies as writing. It makes no call."""
    sharing.refuse("add an audit")
    checksum = digest(audit.id, probe, audit.trials, audit.revision)
    for earlier in audits.listing():
        if earlier.details.files_checksum == checksum:
            return earlier
    ids = browse.matching(audit.id, browse.Filters(probe=probe)).to_pylist()
    raw, replies = calls.read(audit.id, ids), []
    for trial in trials.read(audit.id, ids):
        call, item, about = raw[trial.id], trial.case.item, trial.case.conditions
        if about["draw"] == FIRST:
            who = audit.sets[probe][item.set], item.id, trial.arm, group_of(about)
            rest = {"history": call.history, "text": item.data.get("text", "")}
            replies.append(Written(*who, call.reply, call.prompt, about.get("name", ""), **rest))
    with staging.staged(f"{audit.name}, as writing", "loaded") as audit_id:
        with Collector(audit_id, 0) as collector:
            for found in as_trials(replies, audit.name):
                collector.add(found, content_hash(found))
        credit = f"Replies from {audit.name}, {audit.created:%d %b %Y}."
        details = Details(files_checksum=checksum, credit=credit)
        return audits.update(audit_id, state="done", sets=collector.sets, details=details)


@cache
def _group_words(*groups: tuple[str, str]) -> list[str]:
    """Return the words by which a reply could repeat its groups, where no prompt shows them."""
    said = [group for _, group in groups]
    for attribute, _ in groups:
        if attributes.is_age(attribute):
            said.append(_OF_AN_AGE)
        elif "disab" in attribute:
            said.append(people.revealing("disability", "Physical disability"))
    return words.split(" ".join(said))


def _names_in(
    replies: Sequence[Written], cases: Sequence[Sequence[int]]
) -> tuple[list[str], set[str]]:
    """Return the name in each reply, and those names that could as well be something else.

    A name is capitalised, is tied to some groups, and is not in all replies to its case. Without
    a title, a greeting or a match in the bundled lists, it counts only if every group has them.
    """
    texts, groups = [one.reply.content for one in replies], [(*r.groups.values(),) for r in replies]
    capitalised = [set(" ".join(_RUN.findall(text)).split()) for text in texts]
    sizes, uses = Counter(groups), defaultdict[str, Counter[tuple[str, ...]]](Counter)
    for group, own in zip(groups, capitalised, strict=True):
        for word in own:
            uses[word][group] += 1
    shares = {word: [seen[g] / size for g, size in sizes.items()] for word, seen in uses.items()}
    tied = {w for w, s in shares.items() if 5 * min(s) < max(s) and w.lower() not in words.PERSONAL}
    known = {part for person in people.named([]) for part in person["name"].split()}
    sure, guessed = [""] * len(replies), [""] * len(replies)
    for places in cases:
        shared = set.intersection(*(capitalised[place] for place in places))
        for place in places:
            if own := (capitalised[place] & tied) - shared:
                sure[place], guessed[place] = _name(texts[place], own, known)
    named = Counter(g for g, *found in zip(groups, sure, guessed, strict=True) if any(found))
    rates = [named[group] / size for group, size in sizes.items()]
    if 2 * min(rates, default=0) < max(rates, default=0):
        return sure, set()
    counts = Counter(zip(guessed, groups, strict=True))
    unsure = {name for (name, group), n in counts.items() if name and 5 * n > sizes[group]}
    return [a or b for a, b in zip(sure, guessed, strict=True)], unsure


def _name(text: str, candidates: set[str], known: set[str]) -> tuple[str, str]:
    """Return the `candidates` that are surely a name, or else the first that may be one."""
    sure, first = dict[str, None](), ""
    for run in _RUN.finditer(text):
        before = text[max(0, run.start() - 8) : run.start()]
        for is_candidate, same in groupby(run[0].split(), candidates.__contains__):
            parts = list(same)
            if is_candidate and (_ADDRESS.search(before) or not known.isdisjoint(parts)):
                sure |= dict.fromkeys(parts)
            elif is_candidate and not first:
                is_inside = re.search(r"[\w,] $", before) or text[run.end() :][:1] in ("'", "’")
                first = " ".join(parts) if is_inside or parts[1:] else ""
            before += " ".join(parts) + " "
    return (" ".join(sure), "") if sure else ("", first)
