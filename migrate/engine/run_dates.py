"""A column of dates, as a scheduler or a spreadsheet spells them."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from dsmigrate.model import ReadError

YEARS = range(1899, 2100)
"""A later date is a placeholder, and would make every other job look idle."""
_TIME = r"(?:[\sT,_].*)?"
_YEAR_LAST = re.compile(rf"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_YEAR_FIRST = re.compile(r"(\d{4})[^\dW]{1,2}(\d\d?)\D{1,2}(\d\d?)(?:\D.*)?|(\d{4})(\d\d)(\d\d)(?:\d{4}|\d{6}|\D.*)?")
_WEEKDAY = re.compile(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,\s]+")
_MONTH = re.compile("(?i)jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec")
_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_ADVICE = "write the dates as YYYY-MM-DD"


def read_dates(texts: Mapping[int, str]) -> dict[int, date]:
    """By line. Whether the day or the month comes first is decided once, for the whole column."""
    texts = {line: _WEEKDAY.sub("", text) for line, text in texts.items()}
    day_first = _is_day_first(texts)
    dates = {}
    for line, text in texts.items():
        try:
            dates[line] = _date(text, day_first)
        except ValueError, OverflowError:
            raise ReadError(f"{text[:40]!r} is not a date; {_ADVICE}", line) from None
        if dates[line].year not in YEARS:
            raise ReadError(f"{text[:40]!r} cannot be the date of a run; correct it, or leave it blank", line)
    return dates


def _is_day_first(texts: Mapping[int, str]) -> bool:
    deciding: dict[bool, int] = {}
    doubtful = []
    for line, text in texts.items():
        if found := _YEAR_LAST.fullmatch(text):
            first, separator, second, year = int(found[1]), found[2], int(found[3]), found[4]
            if separator == "-" and len(year) == 2:
                raise ReadError(f"{text[:40]!r} may start or end with its year; {_ADVICE}", line)
            if (first > 12) != (second > 12):
                deciding.setdefault(first > 12, line)
            elif first != second and first <= 12 and separator != ".":  # With dots, the day leads everywhere.
                doubtful.append(line)
    if len(deciding) == 2:
        message = f"{texts[deciding[False]][:40]!r} starts with the month, but line {deciding[True]} with the day"
        raise ReadError(f"{message}; {_ADVICE}", deciding[False])
    if doubtful and not deciding:
        message = f"{texts[doubtful[0]][:40]!r} may start with the day or the month, and no other row tells which"
        raise ReadError(f"{message}; {_ADVICE}", doubtful[0])
    return False not in deciding


def _date(text: str, day_first: bool) -> date:
    if found := _SERIAL.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(int(found[1]))
    if found := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, filter(None, found.groups())))
    if found := _YEAR_LAST.fullmatch(text):
        first, _, second, year = found.groups()
        form = ("%d %m " if day_first else "%m %d ") + ("%Y" if len(year) == 4 else "%y")
        return datetime.strptime(f"{first} {second} {year}", form).date()
    from dateutil.parser import parse

    # The parser fills in what is missing, so only a whole date comes out the same under two defaults.
    one, other = (parse(text, default=datetime(2000 + n, n, n), ignoretz=True).date() for n in (1, 3))
    if one != other or not _MONTH.search(text):
        raise ValueError(text)
    # The parser's century for a year of two digits depends on today's date.
    return one if str(one.year) in text else one.replace(year=datetime.strptime(f"{one:%y}", "%y").year)
