"""JSON documents, written a row at a time, one row to a line, so that large ones need little memory and diff well."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import IO, Any

import attrs
import orjson

from dsmigrate.plan.assessment import InputFile
from dsmigrate.plan.baseline import SCHEMA_VERSION

Row = dict[str, Any]
ROWS_AT_ONCE = 128


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return value._asdict()
    return attrs.asdict(value, recurse=False) if attrs.has(type(value)) else sorted(value)


def encode(value: Any) -> bytes:
    return orjson.dumps(value, _plain, orjson.OPT_NON_STR_KEYS)


def write_value(value: Any, out: IO[bytes]) -> None:
    """An iterator is a list of rows, or of runs of encoded ones; a mapping that holds one is opened up to reach it."""
    if isinstance(value, Iterator):
        separator = b"[\n"
        for first in value:
            out.write(separator)
            out.write(first if isinstance(first, bytes) else _lines([first, *islice(value, ROWS_AT_ONCE - 1)]))
            separator = b",\n"
        out.write(b"[]" if separator == b"[\n" else b"\n]")
    elif isinstance(value, Mapping) and _holds_rows(value):
        for position, (key, item) in enumerate(value.items()):
            out.write((b",\n" if position else b"{\n") + encode(key) + b": ")
            write_value(item, out)
        out.write(b"\n}")
    elif isinstance(value, list) and len(value) == 1 and _holds_rows(value[0]):
        out.write(b"[")
        write_value(value[0], out)
        out.write(b"]")
    else:
        out.write(encode(value))


def _lines(rows: list[Any]) -> bytes:
    """One call encodes them all, many times faster than one call each. A row starts with the first one's key."""
    text = encode(rows)[1:-1]
    start = text[: text.find(b'":') + 2]
    return text.replace(b"," + start, b",\n" + start) if start.startswith(b'{"') else text


def _holds_rows(value: Any) -> bool:
    items = value.values() if isinstance(value, Mapping) else value[:1] if isinstance(value, list) else ()
    return isinstance(value, Iterator) or any(map(_holds_rows, items))


def write_document(parts: Mapping[str, Any], out: IO[bytes]) -> None:
    write_value({"schema_version": SCHEMA_VERSION, **parts}, out)
    out.write(b"\n")


def file_rows(files: Iterable[InputFile]) -> Iterator[Row]:
    return ({"path": file.path, "status": file.status, "error": file.error, "format": file.format} for file in files)
