"""The days that a question names: "last week", "in March", "on 3 May 2026", "two days ago"."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from vault_core.notes import dates

Period = tuple[date, date]  # first and last day

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_NUMBERS = {
    "a": 1, "one": 1, "two": 2, "couple of": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6,
    "seven": 7, "eight": 8, "nine": 9, "ten": 10,
}  # fmt: skip
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_NAMED = {
    "day before yesterday": ("day", 2), "yesterday": ("day", 1), "last night": ("day", 1),
    "today": ("day", 0), "this morning": ("day", 0),
    "今日": ("day", 0), "今天": ("day", 0), "오늘": ("day", 0),
    "昨日": ("day", 1), "昨天": ("day", 1), "어제": ("day", 1),
    "先週": ("week", 1), "上周": ("week", 1), "지난주": ("week", 1),
    "先月": ("month", 1), "上个月": ("month", 1), "지난달": ("month", 1),
}  # fmt: skip
_YEARS_BACK = 6  # a month without a year could be in any of these

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?:of )?(?P<year>(?:19|20)\d\d|last year|this year)\b)?"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)})"
_UNIT = r"(?P<unit>day|week|month|year)s?\b"


def _months(year: int, month: int, count: int = 1) -> Period:
    first, after = (date(year + (m - 1) // 12, (m - 1) % 12 + 1, 1) for m in (month, month + count))
    return first, after - timedelta(1)


def _back(today: date, unit: str, count: int) -> Period:
    """The calendar day, week, month or year that is `count` before this one."""
    if unit == "year":
        return _months(today.year - count, 1, 12)
    if unit == "month":
        return _months(today.year, today.month - count)
    first = today - timedelta(count * 7 + today.weekday() if unit == "week" else count)
    return first, first + timedelta(_DAYS_IN[unit] - 1)


def _count(found: re.Match[str]) -> int:
    return _NUMBERS.get(found.groupdict().get("count", "a")) or int(found["count"])


def _spelled(found: re.Match[str], _: date) -> list[Period]:
    moment = dates.parse(found[0])
    return [(moment.date(), moment.date())] if moment else []


def _calendar(found: re.Match[str], today: date) -> list[Period]:
    named = found.groupdict()
    name, year, day = named["month"], named["year"], int(named.get("day") or 0)
    if name == "may" and not (day or year or named.get("lead")):
        return []
    month = int(name) if name.isdigit() else [month[:3] for month in _MONTHS].index(name[:3]) + 1
    known = {"this year": today.year, "last year": today.year - 1}
    years = [known.get(year) or int(year)] if year else range(today.year, today.year - _YEARS_BACK, -1)
    start, end = {"early": (1, 12), "mid": (10, 21), "late": (19, 31)}.get(named.get("lead") or "", (1, 31))
    periods = [
        (first.replace(day=day or start), last.replace(day=day or min(end, last.day)))
        for first, last in (_months(year, month) for year in years)
        if day <= last.day and 1 <= month <= 12
    ]
    if named.get("lead") == "last":
        return [period for period in periods if period[1] < today][:1]
    return periods


def _season(found: re.Match[str], today: date) -> list[Period]:
    periods = (_months(today.year - back, _SEASONS[found["season"]], 3) for back in range(3))
    return [period for period in periods if period[found[0].startswith("last")] < today][:1]


def _weekday(found: re.Match[str], today: date) -> list[Period]:
    back = (today.weekday() - _WEEKDAYS.index(found[1])) % 7
    return [_back(today, "day", back or 7)]


def _recent(found: re.Match[str], today: date) -> list[Period]:
    return [(today - timedelta(_count(found) * _DAYS_IN[found["unit"]]), today)]


# The first rule that names a period wins. Each has words without which it is not worth compiling.
_Rule = tuple[tuple[str, ...], str, Callable[[re.Match[str], date], list[Period]]]
_A_MONTH, _A_YEAR = tuple(month[:3] for month in _MONTHS), ("19", "20")
_RULES: tuple[_Rule, ...] = (
    (_A_YEAR, r"(?<!\d)(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)", _spelled),
    (_A_YEAR, r"\b(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)\b(?!-)", _calendar),
    (("月", "월"),
     r"(?:(?P<year>20\d\d)[年년] ?)?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日일号])?", _calendar),
    (_A_MONTH, rf"\b{_DAY} (?:of )?{_MONTH}{_YEAR}", _calendar),
    (_A_MONTH, rf"\b(?:(?P<lead>in|during|of|from|since|before|after|last|early|mid|late)[ -])?{_MONTH}"
               rf"(?:\.? {_DAY})?{_YEAR}", _calendar),
    (("ago",), rf"\b{_COUNT} {_UNIT} ago\b", lambda m, today: [_back(today, m["unit"], _count(m))]),
    (("last", "past"), rf"\b(?:past|last) {_COUNT} {_UNIT}", _recent),
    (("last", "past"), rf"\b(?:past|the last) {_UNIT}", _recent),
    (("last", "this", "previous"), r"\b(last|previous|this) (week|month|year)(?:end)?\b",
     lambda m, today: [_back(today, m[2], m[1] != "this")]),
    (tuple(_NAMED), "|".join(_NAMED), lambda m, today: [_back(today, *_NAMED[m[0]])]),
    (_WEEKDAYS, rf"\b(?:on|last|this|since) ({'|'.join(_WEEKDAYS)})\b", _weekday),
    (tuple(_SEASONS), rf"\b(?:last|this|(?:in|over|during) the) (?P<season>{'|'.join(_SEASONS)})\b", _season),
    (_A_YEAR, r"\b(?:in|during|from|since|before) ((?:19|20)\d\d)\b",
     lambda m, _: [_months(int(m[1]), 1, 12)]),
    (("recently", "lately"), r"\b(?:recently|lately)\b", lambda _, today: [(today - timedelta(14), today)]),
)  # fmt: skip


def named(text: str, today: date) -> tuple[list[Period], str]:
    """The periods that the text could mean, latest first, and the text without their name."""
    lowered = "".join(letter.lower()[0] for letter in text)  # of the same length
    for cues, pattern, rule in _RULES:
        if any(cue in lowered for cue in cues):
            for found in re.finditer(pattern, lowered):
                if periods := rule(found, today):
                    lead = [*lowered[: found.start()].split()[-1:], found[0].split()[0]]
                    return _opened(periods, lead, today), f"{text[: found.start()]} {text[found.end() :]}"
    return [], text


def _opened(periods: list[Period], lead: list[str], today: date) -> list[Period]:
    first, last = next((period for period in periods if period[0] <= today), periods[0])
    if "since" in lead or "after" in lead:
        return [(first, max(last, today))]
    return [(date.min, max(first, date(1, 1, 2)) - timedelta(1))] if "before" in lead else periods


def closeness(day: str, periods: list[Period]) -> float:
    """1 within a period, and less just outside it: people misremember."""
    best = 0.0
    for first, last in periods if day else ():
        when = date.fromisoformat(day)
        away = max((first - when).days, (when - last).days)
        slack = 2 + min((last - first).days, 30) / 3
        best = max(best, 1 if away <= 0 else 0.5 - away / slack / 4)
    return best
