"""A DSX block, with its multi-line values folded, as records."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial

from dsmigrate.formats.dsx.fields import (
    FOLD,
    count_lines,
    decoded,
    decoded_value,
    line_of_field,
    parse_fields,
    split_fields,
)
from dsmigrate.formats.legacy.records import ColumnRow, Fields, Item, Record, SharedItems, column_type
from dsmigrate.model import ReadError

_BEGIN_ITEM = "BEGIN DSSUBRECORD"
_BEGIN_RECORD = re.compile(r"BEGIN DSRECORD\r?\n")
_END_RECORD = re.compile(r"END DSRECORD\r?\n")
_NEXT_ITEM = re.compile(rf"END DSSUBRECORD\r?\n[ \t]*+{_BEGIN_ITEM}")
_END_OF_PART = re.compile(rf"END DS(?:SUBRECORD\r?\n(?![ \t]*+{_BEGIN_ITEM})|(R)ECORD\r?\n[ \t]*+BEGIN DSRECORD\r?\n)")
"""The end of a collection or, with its group, of a record that another follows."""
_START_OF_COLLECTION = re.compile(rf"{_BEGIN_ITEM}(?=\r?\n)")
_OBJECT_CODE = re.compile(r"^[ \t]*BEGIN (DS\w+)\r?\n.*?(?:^[ \t]*(END) \1\r?\n|\Z)", re.MULTILINE | re.DOTALL)
_LONGEST_SHARED = 16_000


def parse_records(text: str, line: int) -> tuple[Fields, list[Record], list[ReadError]]:
    """The fields before the first record, the intact records, and what is wrong with the others."""
    first = _BEGIN_RECORD.search(text)
    fields, lines = fields_between_records(text[: first.start()] if first else text, line)
    line += lines
    if not first:
        return fields, [], []
    with suppress(ReadError):
        return fields, _parse_adjacent(text, line, first.end()), []
    records, errors = [], []
    for record_text in _BEGIN_RECORD.split(text)[1:]:  # One by one, so that a fault costs one record.
        try:
            records += _parse_adjacent(record_text, line)
        except ReadError as error:
            errors.append(error)
        line += count_lines(record_text) + 1
    return fields, records, errors


def fields_between_records(text: str, line: int) -> tuple[Fields, int]:
    """A routine's object code stands there too."""
    try:
        fields, _, lines = parse_fields(_OBJECT_CODE.sub(_blank_lines, text) if "BEGIN" in text else text)
    except ReadError as error:
        raise _moved(error, line) from None
    return fields, lines


def _blank_lines(code: re.Match[str]) -> str:
    """Object code that is never closed stays, to be reported."""
    return "\n" * count_lines(code[0]) if code[2] else code[0]


def _parse_adjacent(text: str, line: int, start: int = 0) -> list[Record]:
    """Records with nothing between them. `start` is after the first one's BEGIN DSRECORD, which is on `line`."""
    if not (end := _END_RECORD.match(text, text.rfind("END DSRECORD", start))):
        raise ReadError("a record is cut short", line + 1 + count_lines(text))
    records = []
    collections: list[str] = []
    parts = _END_OF_PART.split(text[start : end.start()])
    for part, ends_record in zip(parts[::2], [*parts[1::2], True], strict=True):
        if ends_record:
            record, line = _parse_record(collections, part, line)
            records.append(record)
            collections = []
        else:
            collections.append(part)
    if "\n" in (after := text[end.end() :]):
        fields_between_records(after, line)
    return records


def _parse_record(parts: list[str], last: str, first_line: int) -> tuple[Record, int]:
    """A part is a run of fields and then a collection; `last` is fields alone. The line is that after the record."""
    runs: list[tuple[str, int]] = []
    fields: Fields = {}
    columns: Sequence[ColumnRow] = ()
    collections, first_lines, line = {}, {}, first_line + 1
    try:
        for part in parts:
            begin = _START_OF_COLLECTION.search(part)
            run, items = (part[: begin.start()], part[begin.end() :]) if begin else ("", "")
            if runs:
                own, name, lines = _later_fields(run)
                fields |= own
            else:
                fields, name, lines = parse_fields(run)
            if not name:
                raise ReadError("a subrecord has no beginning, or follows no field", 0)
            runs.append((run, line))
            fields.pop(name, None)  # A collection has no brackets: it is the subrecords after its field.
            first_lines[name] = line = line + lines
            is_short = len(items) < _LONGEST_SHARED
            if name == "Columns":
                columns, lines = _common_columns(items) if is_short else _parse_columns(items)
            else:
                collections[name], lines = _common_items(items) if is_short else _parse_items(items)
            line += lines
        if not runs:
            fields, _, lines = parse_fields(last)
        else:
            own, _, lines = _later_fields(last)
            fields |= own
        runs.append((last, line))
    except ReadError as error:
        raise _moved(error, line) from None
    return Record(first_line, fields, collections, partial(_find_field, runs), first_lines, columns), line + lines + 1


def _parse_columns(text: str) -> tuple[Sequence[ColumnRow], int]:
    """The text starts within the first one's BEGIN line, from which lines are counted."""
    rows: list[ColumnRow] = []
    line = 0
    try:
        for column in _NEXT_ITEM.split(text):
            layout, parts = split_fields(column)
            texts: Sequence[str] = layout.column_texts(parts)
            folds = FOLD in column and column.count(FOLD)
            if folds or "\\" in "".join(texts):
                texts = decoded(texts)
            table = parts[layout.table]
            rows.append((line + 1, texts, table and decoded_value(table), column_type(*layout.column_codes(parts))))
            line += layout.lines + 1 + folds
    except ReadError as error:
        raise _moved(error, line) from None
    return rows, line


def _parse_items(text: str) -> tuple[Sequence[Item], int]:
    """As `_parse_columns`."""
    items, line = [], 0
    try:
        for offset, fields, lines in map(_parse_item, _NEXT_ITEM.split(text)):
            items.append((line + offset, fields))
            line += lines + 1
    except ReadError as error:
        raise _moved(error, line) from None
    return items, line


# Most of an estate is default settings and columns from shared table definitions, so the same lines keep coming back.
_later_fields = lru_cache(maxsize=512)(parse_fields)
_common_columns = lru_cache(maxsize=1024)(_parse_columns)


@lru_cache(maxsize=2048)
def _common_items(text: str) -> tuple[Sequence[Item], int]:
    items, lines = _parse_items(text)
    return SharedItems(items), lines


@lru_cache(maxsize=2048)
def _parse_item(text: str) -> tuple[int, Fields, int]:
    fields, _, lines = parse_fields(text)
    return line_of_field(text, "Value") or 1, fields, lines


def _moved(error: ReadError, lines: int) -> ReadError:
    return ReadError(error.cause, lines + (error.line or 0))


def _find_field(runs: list[tuple[str, int]], name: str) -> int | None:
    for text, line in runs:
        if (offset := line_of_field(text, name)) is not None:
            return line + offset
    return None
