"""Lines of `Key "value"`.

Splitting them at the quotes leaves the values, and between those a layout of keys and line ends. An estate has few
layouts, so each is parsed once, and no Python code runs for each line.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from sys import intern

from attrs import frozen

from dsmigrate.formats.legacy.escapes import unescape_dsx
from dsmigrate.formats.legacy.records import COLUMN_CODES, COLUMN_TEXTS, UNREAD_FIELDS, Fields
from dsmigrate.model import ReadError

DELIMITER = "=+=+=+="
FOLD = "\0"
"""Stands for a line break within a folded value."""

_DELIMITER = re.compile(r"=\+=\+=\+=(?<=([ \n]).{7})\r?\n")
_GENERATED = (
    " OrchestrateCode ",
    *[
        f'"APT"{end}         Name "{name}"{end}         Value '
        for name in ("TrxGenCode", "Schema")
        for end in ("\r\n", "\n")
    ],
)
_QUOTED = re.compile(r'"(.*)"')
_LINE = re.compile(r'[ \t]*+(?>COMMENT[^"\r]*+|([^\s"]++) "|)[ \t\r]*+')
_COMMENT = re.compile(r"^[ \t]*+COMMENT[^\r\n]*+", re.MULTILINE)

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
    table: int
    """The place of a column's `TableDef`."""


def fold(text: str) -> str:
    """Turn each multi-line value into a quoted one, with a `FOLD` for every line break that it took."""
    parts: list[str] = []
    done = 0
    while (opening := _delimiter(text, done, " ")) and (closing := _delimiter(text, opening[1], "\n")):
        before, start, end = text[done : opening[0]], opening[1], closing[0]
        if before.endswith(_GENERATED):  # A third of an export, and the model leaves it out.
            body = FOLD * text.count("\n", start, end)
        else:
            body = text[start:end].replace("\r\n", FOLD).replace("\n", FOLD).replace("\r", "\\(A)")
        parts += before, f'"{FOLD}{body}"'
        done = end + len(DELIMITER)
    parts.append(text[done:])  # A delimiter that stays is reported when its line is parsed.
    return "".join(parts)


def _delimiter(text: str, position: int, after: str) -> tuple[int, int] | None:
    """The span, with its line end, of the next delimiter that follows this character."""
    while (plus := text.find("+", position)) > 0:  # One character is found many times faster than several.
        if not (found := _DELIMITER.search(text, plus - 1)):
            break
        if found[1] == after:
            return found.span()
        position = found.end()
    return None


def count_lines(text: str) -> int:
    return text.count("\n") + text.count(FOLD) if FOLD in text else text.count("\n")


def split_fields(text: str) -> tuple[Layout, list[str]]:
    """The layout, and the parts to pick from. An error counts lines from 0."""
    parts = text.split('"')
    layout = _layout('"'.join(parts[::2]))
    if layout is None or layout.parts != len(parts) or layout.lines != text.count("\n"):
        # Some value holds quotes, or is broken over lines.
        parts = _QUOTED.split(text)
        layout = _layout('"'.join(parts[::2]))
        if layout is None or layout.parts != len(parts) or "\r" in "".join(parts[1::2]):
            if _COMMENT.search(text):  # Its quotes need not pair up.
                return split_fields(_COMMENT.sub("", text))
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
    return [decoded_value(value) if "\\" in value or FOLD in value else value for value in values]


@lru_cache(maxsize=256)
def decoded_value(value: str) -> str:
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
            places[intern(field[1])] = part
            part += 2
    names = [name for name in places if name not in UNREAD_FIELDS]
    # With fewer than two places, `itemgetter` would give no tuple.
    values, texts, codes = [
        itemgetter(*[places.get(name, 0) for name in each]) for each in ([*names, "", ""], COLUMN_TEXTS, COLUMN_CODES)
    ]
    table = places.get("TableDef", 0)
    return Layout(part, len(lines) - 1, next(reversed(places), ""), names, values, texts, codes, table)


def _fault(text: str) -> ReadError:
    line = 0
    for content in text.split("\n"):
        layout = _QUOTED.sub('"', content)
        if not _LINE.fullmatch(layout) or content.count('"') == 1 or "\r" in content.rstrip():
            break
        line += 1 + content.count(FOLD)
    unclosed = content.rstrip().endswith(f" {DELIMITER}")
    return ReadError("a multi-line value is never closed" if unclosed else 'expected Key "value"', line)
