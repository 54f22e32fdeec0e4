"""Each row's group in each attribute: spellings, unknowns, ages and dates of birth."""

import re
from datetime import date, datetime, timedelta
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from dateutil import parser

from evenhand.core.log import LogDescription
from evenhand.loaders import attributes
from evenhand.loaders.logs.table import counts, recoded, share
from evenhand.probekit.counterfactual import UNKNOWN

_YEARS = r"(\d+(?:[.,]\d+)?(?:[eE]\+\d\d)?)(?: ?[yY][A-Za-z. ]*)?"
_EMPTY = ("", "n a", "na", "nan", "null")
_OLDEST = 110
_HIGHEST_CODE = 15
"""A column of ages that stops here holds the codes of bands."""
_EXCEL_DAY_0 = date(1899, 12, 30)
_MIDYEAR = datetime(2000, 7, 1)
"""Stands in for the month and day of a bare year."""


def of_rows(table: pd.DataFrame, column: str, description: LogDescription) -> pd.Series:
    """Return each row's group in one column, which may be `UNKNOWN`."""
    if holds_ages(table, column):
        if attributes.BIRTH.search(column):
            return _by_birth(table, column, description)
        return _banded(recoded(table[column], _age, float), description.age_bands)
    found = attributes.groups(counts(table[column]), column)
    known = set(found.values()) - {UNKNOWN}
    if len(known) == 1:  # As `veteran`, ticked for some and blank for the rest.
        found |= {value: "Not marked" for value in found if attributes.plain(value) in _EMPTY}
    spelled = {attributes.plain(value): group for value, group in found.items()}
    for spelling, group in description.merges.items():
        said = attributes.plain(spelling.removeprefix(f"{column}:"))
        merged = spelled.get(attributes.plain(group), group)
        found |= {value: merged for value in found if attributes.plain(value) == said}
    return recoded(table[column], lambda value: found.get(value, UNKNOWN))


def holds_ages(table: pd.DataFrame, column: str) -> bool:
    """Return whether a column holds ages in years or dates of birth, and so is put in bands."""
    if attributes.BIRTH.search(column):
        return share(table[column], r".*\d\d.*") > 0  # Not so `foreign_born`.
    if not attributes.is_age(column) or share(table[column], _YEARS) <= 0.5:
        return False
    return bool(recoded(table[column], _age, float).median() > _HIGHEST_CODE)


def _age(typed: str) -> float | None:
    found = re.fullmatch(_YEARS, typed.removesuffix("+"))
    return float(found[1].replace(",", ".")) if found else None


def _banded(ages: pd.Series, bands: tuple[int, ...]) -> pd.Series:
    edges = sorted(set(bands))
    between = [f"{low} to {high - 1}" for low, high in pairwise(edges)]
    titles = [f"Under {edges[0]}", *between, f"{edges[-1]} or over", UNKNOWN]
    is_age = ages.between(0, _OLDEST, inclusive="right")
    places = np.where(is_age, np.digitize(ages, edges), len(titles) - 1)
    return pd.Series(pd.Categorical.from_codes(places, pd.Index(titles)), ages.index)


def _by_birth(table: pd.DataFrame, column: str, description: LogDescription) -> pd.Series:
    """Band the age at each decision. It is unknown where the order of day and month decides it."""
    today = _in_years(date.today())
    decided = _readings(table[on]) if (on := description.column("date")) else []
    found = []
    for born in _readings(table[column]):
        for then in [one.fillna(today) for one in decided] or [today]:
            ages = (then - born).round(6)
            # A two-digit year may have been read a century late.
            found.append(_banded(ages.mask(ages < 0, ages + 100), description.age_bands))
    return found[0].where(np.logical_and.reduce([one == found[0] for one in found]), UNKNOWN)


def _readings(column: pd.Series) -> list[pd.Series]:
    """Return a column's dates in years, for each order of day and month that the column allows."""
    days = recoded(column, lambda typed: re.sub(r"[T ]\d\d?:\d\d.*", "", typed))
    parts = [found for day in counts(days) if (found := re.match(r"(\d\d?)\D(\d\d?)\D", day))]
    shown = {place == 1 for found in parts for place in (1, 2) if int(found[place]) > 12}
    orders = shown if len(shown) == 1 else {True, False} if parts else {False}
    return [recoded(days, partial(_date, is_day_first=order), float) for order in orders]


def _date(typed: str, is_day_first: bool) -> float | None:
    if re.fullmatch(r"\d{5}", typed):
        return _in_years(_EXCEL_DAY_0 + timedelta(int(typed)))
    if not re.search(r"\d{4}|\d\W+\w+\W+\d", typed):
        return None
    is_day_first &= not re.match(r"\d{4}", typed)
    try:
        return _in_years(parser.parse(typed, default=_MIDYEAR, dayfirst=is_day_first))
    except (ValueError, OverflowError):
        return None


def _in_years(day: date) -> float:
    """Return a date as a number, such that a difference is whole on each birthday."""
    return day.year + day.month / 13 + day.day / 416
