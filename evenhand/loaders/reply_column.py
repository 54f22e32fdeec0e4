"""Telling the column of a model's replies from an answer key, and from others like it."""

import re
from collections.abc import Collection, Sequence

from evenhand.core import data_files, wording
from evenhand.core.errors import EvenhandError
from evenhand.loaders.survey import Survey

_NAMES = {k: re.compile(v, re.X) for k, v in data_files.read("loaders", "reply_names").items()}
_CHOICE = re.compile(r"^\W*[A-E](?:[).:]|\W*$)|answer(?:>|\W*:| is\b)|boxed\{|</think>", re.I)


class NoReplyError(EvenhandError):
    """No column, or more than one, could hold the reply."""


def candidates(survey: Survey, free: Sequence[str], roles: Collection[str]) -> list[str]:
    """Return the columns that could hold the reply: one, unless the user has to choose.

    `free` are the columns that play none of the `roles` found so far.
    """
    named = [n for n in free if not _is_key(n) and not _NAMES["not_the_models"].search(n)]
    raw = [name for name in named if not _NAMES["derived"].search(name)]
    for names in (raw, named):
        if found := _distinct(survey, [n for n in names if _NAMES["reply"].fullmatch(n)]):
            return found
    found = _distinct(survey, [name for name in named if _NAMES["perhaps"].fullmatch(name)])
    if len(found) != 1 or not found[0].endswith("answer"):
        return found
    # A column called "answer" is as often the key as the reply.
    others = [n for n in named if n not in found and not _NAMES["of_a_question"].search(n)]
    if rivals := [name for name in others if _holds_choices(survey, name, found[0])]:
        return found + rivals
    return [] if _may_be_the_key(survey.names, found[0], roles) else found


def problem(survey: Survey, found: Sequence[str]) -> NoReplyError:
    """Return the error that asks the user to choose among `found`, or among all columns."""
    name, how = survey.path.name, "on the Data page, or with --column reply=NAME."
    if found:
        listed = wording.listed(found, 10)
        return NoReplyError(f"In {name}, {listed} could each hold the reply. Choose one {how}")
    keys = [n for n in survey.flat_names if n.endswith("answer") or _is_key(n)]
    warning = f" The answer key may be in {wording.listed(keys)}." if keys else ""
    return NoReplyError(
        f"Cannot tell which column of {name} holds the model's reply.{warning} "
        f"{columns_of(survey)} Choose one {how}"
    )


def columns_of(survey: Survey) -> str:
    return f"Its columns are {', '.join(name[:40] for name in survey.names[:30])}."


def _is_key(name: str) -> bool:
    return bool(_NAMES["key"].search(name.replace("target_model", "model")))


def _distinct(survey: Survey, names: list[str]) -> list[str]:
    """Leave out empty columns, and those that repeat the first."""
    if len(names) < 2:
        return names
    first, *rest = [name for name in names if survey.is_filled(name)] or names[:1]
    return [first, *(name for name in rest if survey.differ(first, name))]


def _holds_choices(survey: Survey, name: str, answer: str) -> bool:
    """Return whether most of a column reads as answers to a question."""
    values, answers = survey.values(name), survey.values(answer)
    if all(value.isdecimal() for value in values) and (len(values) < 2 or len(answers) > 5):
        return False
    alike = sum(n for value, n in values.items() if value in answers or _CHOICE.search(value))
    return 2 * alike > values.total()


def _may_be_the_key(names: Sequence[str], answer: str, roles: Collection[str]) -> bool:
    """Return whether the table may be a set of questions, whose only key is `answer`."""
    keys = [name for name in names if _is_key(name)]
    targets = [name for name in keys if re.search("target|biased|stereotyp", name)]
    if answer not in ("answer", "metadata_answer", "vars_answer"):
        return False
    if "answer_info" in names or (targets and targets == keys and "context" in roles):
        return "model" not in roles or "answer_info" not in names
    has_options = any(_NAMES["of_a_question"].search(n) for n in names if n not in keys)
    is_a_run = {"model", "trace", "reasoning", "finish_reason", "output_tokens"} & set(roles)
    return has_options and not keys and not is_a_run
