"""Dates as people spell them. 01/02/2027 is not guessed at."""

import re
from datetime import datetime

from vault_core.redact.pattern import Pattern

_YEAR = Pattern(r"\d{4}")
_YEAR_FIRST = Pattern(
    r"(\d{4})[-/._年년] ?(\d\d?)[-/._月월] ?(\d\d?)(?!\d)[日일]?"
    r"|(?<![^\W_])(20\d\d)(0[1-9]|1[0-2])([0-3]\d)(?=T?(?:\d{4}|\d{6})?(?![^\W_]))"
)
_TIME = Pattern(
    r"(?i)[-T _,]*+(?:at )?(?:(\d\d?)(?:[-:.h](\d\d)|(?= ?[ap]m\b))|(\d\d)(\d\d)(?:\d\d)?)"
    r"(?!\d)(?:[:.]\d\d)?(?: ?([ap])m\b)?(?: \((?:UTC|GMT|\w+/\w+)\))?"
)
_YEAR_LAST = Pattern(r"(?<!\d)(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_DAY = r"(\d\d?)(?:st|nd|rd|th|er)?"
# In English, German, French, Spanish, Portuguese and Russian.
_MONTH_NAMES = (
    "jan january januar janvier enero janeiro января",
    "feb february februar février febrero fevereiro февраля",
    "mar march märz mars marzo março марта",
    "apr april avril abril апреля",
    "may mai mayo maio мая",
    "jun june juni juin junio junho июня",
    "jul july juli juillet julio julho июля",
    "aug august août agosto августа",
    "sep sept september septembre septiembre setembro сентября",
    "oct october oktober octobre octubre outubro октября",
    "nov november novembre noviembre novembro ноября",
    "dec december dezember décembre diciembre dezembro декабря",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"({'|'.join(_MONTHS)})\.?"
_IN_WORDS = Pattern(
    rf"(?i)(?<![^\W_])(?:(?:{_DAY}\.?[ _-](?:of |de )?{_MONTH}|{_MONTH}[ _-]{_DAY})(?:,| de)?[ _-](\d{{4}})"
    rf"|(\d{{4}})[ _-]{_MONTH}[ _-](\d\d?))(?!\d)"
)
_NO_YEAR = Pattern(rf"(?i)(?<![^\W_])(?:{_MONTH}[ _-]?{_DAY}|{_DAY}[ _-]?{_MONTH})(?![^\W_])")
_CLOCK = Pattern(r"(?i)\b\d\d?(?::\d\d| ?[ap]m)")


def parse(text: str, *, day_first: bool | None = None) -> datetime | None:
    """The first date in the text. With no zone it is local time. `day_first` settles 01/02/2027."""
    if not _YEAR.regex.search(text, 0, 300):
        return None
    try:
        moment = _spelled(text[:300].strip(), day_first)
        return moment and moment.astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def _spelled(text: str, day_first: bool | None) -> datetime | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z| ?[-+][\d:]+)?", text):
        return datetime.fromisoformat(text[:11] + text[11:].replace(" ", ""))
    if found := _YEAR_FIRST.regex.search(text):
        year, month, day = (int(part) for part in found.groups() if part)
        return _with_time(datetime(year, month, day), text[found.end() :])
    if found := _IN_WORDS.regex.search(text):
        month = _MONTHS.get((found[2] or found[3] or found[7]).casefold(), 0)
        date = datetime(int(found[5] or found[6]), month, int(found[1] or found[4] or found[8]))
        return _with_time(date, text[found.end() :])
    if found := _YEAR_LAST.regex.search(text):
        first, second = int(found[1]), int(found[3])
        if (shown := shows_day_first(found[0])) is not None:
            day_first = shown
        if day_first is not None or first == second:
            month, day = (second, first) if day_first else (first, second)
            return _with_time(datetime(int(found[4]), month, day), text[found.end() :])
    return None


def shows_day_first(text: str) -> bool | None:
    """True for 17-02-2027 and for dots, False for 02-17-2027, and None if the text does not show it."""
    if not (found := _YEAR_LAST.regex.search(text)):
        return None
    if found[2] == "." or int(found[1]) > 12:
        return True
    return False if int(found[3]) > 12 else None


def _with_time(date: datetime, after: str) -> datetime:
    if not (found := _TIME.regex.match(after)):
        return date
    hour, minute = int(found[1] or found[3]), int(found[2] or found[4] or 0)
    if found[5]:
        hour = hour % 12 + (12 if found[5].lower() == "p" else 0)
    return date.replace(hour=hour, minute=minute) if hour < 24 and minute < 60 else date


def time_of_day(text: str) -> float | None:
    """The first time in the text, in minutes since midnight."""
    if not (found := _CLOCK.regex.search(text)):
        return None
    moment = _with_time(datetime.min, text[found.start() :])
    return moment.hour * 60 + moment.minute


def with_month_as_number(name: str) -> str:
    """Makes Feb16 and 3-Mar sort, though with no year they are not dates."""

    def numbers(found: re.Match[str]) -> str:
        return f"{_MONTHS.get((found[1] or found[4]).casefold(), 0)}-{found[2] or found[3]}"

    return _NO_YEAR.regex.sub(numbers, name)


def without(text: str) -> str:
    """The text with a space in the place of its date and time."""
    found = _YEAR_FIRST.regex.search(text) or _IN_WORDS.regex.search(text) or _YEAR_LAST.regex.search(text)
    if not found:
        return text
    time = _TIME.regex.match(text, found.end())
    return f"{text[: found.start()]} {text[(time or found).end() :]}"
