"""Lines of `Key "value"`.

Splitting them at the quotes leaves the values, and between those a layout of keys and line ends. An estate has few
layouts, so each is parsed once, and no Python code runs for each line.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

from attrs import frozen

from dsmigrate.formats.legacy.escapes import unescape_dsx
from dsmigrate.formats.legacy.records import COLUMN_CODES, COLUMN_TEXTS, UNREAD_FIELDS, Fields
from dsmigrate.model import ReadError

DELIMITER = "=+=+=+="
FOLD = "\0"
"""Stands for a line break within a folded value."""

_DELIMITER = re.compile(r"=\+=\+=\+=(?<=([ \n]).{7})(\r?\n)")
_GENERATED = (
    " OrchestrateCode ",
    *[
        f'"APT"{end}         Name "{name}"{end}         Value '
        for name in ("TrxGenCode", "Schema")
        for end in ("\r\n", "\n")
    ],
)
_QUOTED = re.compile(r'"(.*)"')
_LINE = re.compile(r'[ \t]*+(?:COMMENT.*|([^\s"]++) "|)[ \t\r]*+')

_Pick = Callable[[list[str]], tuple[str, ...]]


@frozen
class Layout:
    parts: int
    lines: int
    last: str
    """The name of the last field."""
    names: list[str]
    values: _Pick
    """Those of `names`."""
    column_texts: _Pick
    column_codes: _Pick


def fold(text: str) -> str:
    """Turn each multi-line value into a quoted one, with a `FOLD` for every line break that it took."""
    first, *rest = _DELIMITER.split(text)
    parts, opened = [first], None
    for before, end, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if before == "\n" and opened:
            body = "".join(parts[opened + 1 :])
            if parts[opened - 1].endswith(_GENERATED):  # A third of an export, and the model leaves it out.
                body = FOLD * body.count("\n")
            else:
                body = body.replace("\r\n", FOLD).replace("\n", FOLD).replace("\r", "\\(A)")
            parts[opened:], opened = (f'"{FOLD}{body}"{end}', after), None
            continue
        if before == " " and not opened:
            opened = len(parts)
        parts += DELIMITER + end, after  # If it stays, it is reported when its line is parsed.
    return "".join(parts)


def count_lines(text: str) -> int:
    return text.count("\n") + text.count(FOLD) if FOLD in text else text.count("\n")


def split_fields(text: str) -> tuple[Layout, list[str]]:
    """The layout, and the parts to pick from. An error counts lines from 0."""
    parts = text.split('"')
    layout = _layout('"'.join(parts[::2]))
    if layout is None or layout.parts != len(parts):  # Some value holds quotes.
        parts = _QUOTED.split(text)
        if (layout := _layout('"'.join(parts[::2]))) is None or layout.parts != len(parts):
            raise _fault(text)
    parts[0] = ""  # For the fields that are absent.
    return layout, parts


def parse_fields(text: str) -> tuple[Fields, str, int]:
    """The fields that the model reads, the name of the last field, and how many lines of the file they took."""
    layout, parts = split_fields(text)
    values, folds = layout.values(parts), FOLD in text and text.count(FOLD)
    fields = dict(zip(layout.names, decoded(values) if folds or "\\" in text else values))  # noqa: B905
    return fields, layout.last, layout.lines + folds


def decoded(values: Sequence[str]) -> list[str]:
    return [_decoded(value) if "\\" in value or FOLD in value else value for value in values]


@lru_cache(maxsize=256)
def _decoded(value: str) -> str:
    """Cached, as the columns of a link name one table."""
    return unescape_dsx(value[1:-1].replace(FOLD, "\n") if FOLD in value else value)


def line_of_field(text: str, name: str) -> int | None:
    position = text.find(f' {name} "')
    return count_lines(text[:position]) if position >= 0 else None


@lru_cache(maxsize=4096)
def _layout(layout: str) -> Layout | None:
    places, part = {}, 1
    lines = layout.split("\n")
    for line in lines:
        if not (field := _LINE.fullmatch(line)):
            return None
        if field[1]:
            places[field[1]] = part
        part += 2 * line.count('"')
    names = [name for name in places if name not in UNREAD_FIELDS]
    # With fewer than two places, `itemgetter` would give no tuple.
    picks = [
        itemgetter(*[places.get(name, 0) for name in each]) for each in ([*names, "", ""], COLUMN_TEXTS, COLUMN_CODES)
    ]
    return Layout(part, len(lines) - 1, next(reversed(places), ""), names, *picks)


def _fault(text: str) -> ReadError:
    line = 0
    for content in text.split("\n"):
        layout = _QUOTED.sub('"', content)
        if not _LINE.fullmatch(layout) or content.count('"') == 1:
            break
        line += 1 + content.count(FOLD)
    unclosed = content.rstrip().endswith(f" {DELIMITER}")
    return ReadError("a multi-line value is never closed" if unclosed else 'expected Key "value"', line)
