"""A JSON document whose objects know their place in the text, so that it can be cited and changed in place."""

import copy
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import orjson

from dsmigrate.formats.text import decode, encoding_of
from dsmigrate.model import ReadError

Json = dict[str, Any]
Steps = Sequence[str | int]

MARK = "\0"
"""An added key, which holds the object's number in the text. An empty object has none, nor one whose first
key begins with a blank or a separator."""

_OPENING = re.compile(r'\{(?=\s*+"[^\s,:}\]])')
"""Within a string, a brace and a bare quote would end it, and then one of these characters would follow."""
_GAP = re.compile(r"[\s,:\ufeff]*")
_value_at = json.JSONDecoder().raw_decode


class _Entry(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def members(item: Json) -> Iterator[tuple[str, Any]]:
    return (pair for pair in item.items() if pair[0] != MARK)


def at(item: Any, *keys: str) -> Json:
    """The object at the end of these keys; an empty one if any is absent or null."""
    for key in keys:
        item = item.get(key) or {}
    return item  # type: ignore[no-any-return]


def made(item: Json, *keys: str) -> Json:
    """The object at the end of these keys, created if need be."""
    for key in keys:
        if not item.get(key):
            item[key] = {}
        item = item[key]
    return item


def string(value: Any) -> str:
    """For names and ids, which nothing else would find to be of the wrong type."""
    if not isinstance(value, str):
        raise TypeError
    return value


def text_of(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def id_of(*names: str) -> str:
    """An id in the form of a UUID, the same on every run."""
    digits = blake2b("/".join(names).encode(errors="surrogatepass"), digest_size=16).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-8{digits[17:20]}-{digits[20:]}"


class Document:
    def __init__(self, content: bytes, encoding: str | None = None) -> None:
        self.encoding = encoding or encoding_of(content, "cp1252").replace("ascii", "utf-8")
        try:
            self.text = content.decode(self.encoding)
        except UnicodeDecodeError:
            self.text = decode(content, self.encoding)  # Raises, with the line.
        chunks = _OPENING.split(self.text)
        self._lengths = list(accumulate(map(len, chunks)))
        self._line_ends = list(accumulate(map(str.count, chunks, repeat("\n"))))
        marked = [f'{chunk}{{"\\u0000":{number},' for number, chunk in enumerate(chunks[:-1])]
        try:
            self.root: Any = orjson.loads("".join(marked + chunks[-1:]).removeprefix("\ufeff"))
        except orjson.JSONDecodeError as error:
            raise ReadError(f"the JSON is damaged or cut short ({error.msg})", error.lineno) from None
        self._entries_at: dict[int, list[_Entry]] = {}

    def line(self, item: Json, steps: Steps = (), default: int = 1) -> int:
        """The line of an object, or of the value that `steps` lead to from it."""
        if MARK not in item:
            return default
        line: int = self._line_ends[item[MARK]] + 1
        if not steps or not self._line_ends[-1]:
            return line
        start = position = self._lengths[item[MARK]] + item[MARK]
        for step in steps:
            position = next((entry.value_start for entry in self._entries(position) if entry.key == step), position)
        return line + self.text.count("\n", start, position)

    @contextmanager
    def reading(self, item: Json, what: str) -> Iterator[None]:
        """Valid JSON of the wrong shape becomes a located error, which quotes no value."""
        try:
            yield
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            fault = f"lacks {error}" if isinstance(error, KeyError) else "holds a value of the wrong type"
            raise ReadError(f"{what} {fault}", self.line(item) if isinstance(item, dict) else 1) from None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Changes made to `root` within the block reach `text`; what is unchanged keeps its characters."""
        old = copy.deepcopy(self.root)
        yield
        start = self._after_gap(0)
        end = _value_at(self.text, start)[1]
        self.text = self.text[:start] + self._rewritten(start, end, old, self.root) + self.text[end:]

    @property
    def content(self) -> bytes:
        return self.text.encode(self.encoding)

    def _after_gap(self, position: int) -> int:
        return _GAP.match(self.text, position).end()  # type: ignore[union-attr]

    def _entries(self, start: int) -> list[_Entry]:
        if start not in self._entries_at:
            entries = self._entries_at[start] = []
            position = self._after_gap(start + 1)
            while self.text[start] in "{[" and self.text[position] not in "}]":
                key, value_start = len(entries), position
                if self.text[start] == "{":
                    key, key_end = _value_at(self.text, position)
                    value_start = self._after_gap(key_end)
                entries.append(_Entry(key, position, value_start, _value_at(self.text, value_start)[1]))
                position = self._after_gap(entries[-1].end)
        return self._entries_at[start]

    def _rewritten(self, start: int, end: int, old: Any, new: Any) -> str:
        text = self.text
        if type(old) is type(new) and old == new:
            return text[start:end]
        if type(old) is not type(new) or not isinstance(old, dict | list) or not (old and new):
            return self._dumped(new)
        entries = self._entries(start)
        opening, closing = text[start : entries[0].start], text[entries[-1].end : end]
        by_key = {entry.key: entry for entry in entries}
        parts = []
        for key, value in members(new) if isinstance(new, dict) else _paired(old, new):
            if entry := by_key.get(key):
                rewritten = self._rewritten(entry.value_start, entry.end, old[key], value)  # type: ignore[index]
                parts.append(text[entry.start : entry.value_start] + rewritten)
            else:
                parts.append((f"{self._dumped(key)}:" if isinstance(new, dict) else "") + self._dumped(value))
        separator = text[entries[0].end : entries[1].start] if len(entries) > 1 else "," + opening[1:]
        return opening + separator.join(parts) + closing

    def _dumped(self, value: Any) -> str:
        return json.dumps(unmarked(value), ensure_ascii=not self.encoding.startswith("utf"), separators=(",", ":"))


def _paired(old: Any, new: list[Any]) -> Iterator[tuple[int, Any]]:
    """Each new item with the index that it had, or -1."""
    indexes = {item.get(MARK): index for index, item in enumerate(old) if isinstance(item, dict)}
    for index, item in enumerate(new):
        yield (indexes.get(item.get(MARK, -1), -1) if isinstance(item, dict) else index), item


def unmarked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: unmarked(item) for key, item in members(value)}
    return [unmarked(item) for item in value] if isinstance(value, list) else value
