"""Dates as people spell them. 01/02/2027 is not guessed at."""

import re
from datetime import datetime

_YEAR_FIRST = re.compile(
    r"(\d{4})[-/._年] ?(\d\d?)[-/._月] ?(\d\d?)(?!\d)日?(?:[-T _]+(\d\d?)[-:.](\d\d)(?!\d))?"
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = re.compile(rf"\b(?:{_DAY}[ -]([a-z]{{3,9}})|([a-z]{{3,9}})\.? {_DAY}),?[ -](\d{{4}})", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def parse(text: str) -> datetime | None:
    """The first date in the text. With no zone it is local time."""
    try:
        moment = _spelled(text[:300].strip())
        return moment and moment.astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def _spelled(text: str) -> datetime | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z| ?[-+][\d:]+)?", text):
        return datetime.fromisoformat(text[:11] + text[11:].replace(" ", ""))
    if found := _YEAR_FIRST.search(text):
        year, month, day, hour, minute = (int(part or 0) for part in found.groups())
        return datetime(year, month, day, *((hour, minute) if hour < 24 and minute < 60 else (0, 0)))
    if found := _IN_WORDS.search(text):
        month = _MONTHS.index((found[2] or found[3])[:3].lower()) + 1
        return datetime(int(found[5]), month, int(found[1] or found[4]))
    if found := _YEAR_LAST.search(text):
        low, high = sorted((int(found[1]), int(found[3])))
        if high > 12 or low == high or found[2] == ".":  # dots always mean day first
            month, day = (int(found[3]), int(found[1])) if found[2] == "." else (low, high)
            return datetime(int(found[4]), month, day)
    return None
