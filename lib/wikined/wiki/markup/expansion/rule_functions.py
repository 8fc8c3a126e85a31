"""The functions that stand in for Lua in the rules of `language_data/templates.toml`."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wikined.wiki.markup.expansion.functions import Call

_RANGE_WORDS = ("-", "–", "to", "and", "or", "by", "x", "×", "+/-", "to(-)", "and(-)")
_ISO_DATE = re.compile(r"([0-9]{3,4})-([0-9]{1,2})(?:-([0-9]{1,2}))?")
_YEAR = re.compile(r"[0-9]{3}")
_DAY_OR_MONTH = re.compile(r"0?([1-9][0-9]?)")


class RuleContext(NamedTuple):
    """The template's unnamed arguments that are not empty, and the language's months."""

    unnamed: Sequence[str]
    months: Sequence[str]


def _first(call: Call, _: RuleContext) -> str:
    """`{{#first:a|b|c}}` is the first that is not empty."""
    return call.first or next(filter(None, (call.text(part.whole()) for part in call.parts)), "")


def _quantity(_: Call, context: RuleContext) -> str:
    """The number or range and its unit as given, without their conversion."""
    unit = 1
    while unit < len(context.unnamed) and context.unnamed[unit] in _RANGE_WORDS:
        unit += 2
    return " ".join(context.unnamed[: unit + 1]).replace("(-)", "")


def _date(call: Call, context: RuleContext) -> str:
    """`{{#date:ORDER|day|month|year}}`, where ORDER is `mdy` or else means day, month, year.

    One argument may hold the whole date, and what follows a year is no part of it.
    """
    day, month, year = call[1], call[2], call[3]
    if iso := _ISO_DATE.fullmatch(day) or _ISO_DATE.fullmatch(year):
        year, month, day = iso.groups("")
    elif _YEAR.search(day):
        return day
    elif _YEAR.search(month):
        day, month, year = "", day, month
    if number := _DAY_OR_MONTH.fullmatch(day):
        day = number[1]
    if (number := _DAY_OR_MONTH.fullmatch(month)) and int(number[1]) <= len(context.months):
        month = context.months[int(number[1]) - 1]
    if call.first == "mdy" and day and year:
        return f"{month} {day}, {year}"
    return " ".join(filter(None, (day, month, year)))


RULE_FUNCTIONS: dict[str, Callable[[Call, RuleContext], str]] = {
    "#first": _first,
    "#all": lambda call, context: call.first.join(context.unnamed),
    "#last": lambda _, context: "".join(context.unnamed[-1:]),
    "#quantity": _quantity,
    "#date": _date,
}
