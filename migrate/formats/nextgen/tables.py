r"""The form in which the mapping between legacy and NextGen properties is stated, and its use in both directions.

A row is `legacy key [= NextGen path] [: type]`, and rows are parted by commas or lines. `[]` stands for any index. The
type is `int`, `bool` or a list of `legacy>NextGen` codes. A code written `legacy?>NextGen` is unverified: it is good
enough to read a flow by, but no job is converted on the strength of it.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from dsmigrate.formats.nextgen.document import Json, Steps, members, text_of
from dsmigrate.model import REFERENCE
from dsmigrate.model.secrets import conceal, is_secret_name

_ROW = re.compile(r"(?P<legacy>[^=:]+?)(?: = (?P<nextgen>[^:]+))?(?:: (?P<type>.+))?")
_INDEX = re.compile(r"\[(\d+)\]")
_NUMBER = re.compile(r"\s*-?[0-9]+\s*")
_NESTED = dict, list
_FLAGS = {"1": True, "true": True, "0": False, "false": False}
_STEP = re.compile(r"\[(\d+)\]|([^/\[]+)")


class Unconvertible(Exception):
    """Says what has no known NextGen form. It quotes no value that could be a secret."""


class Found(NamedTuple):
    """A legacy property, and the path to the NextGen value that it came from."""

    key: str
    text: str
    steps: Steps


class Row(NamedTuple):
    legacy: str
    nextgen: str
    type: str
    codes: dict[str, str]
    unverified: frozenset[str]

    def read(self, value: Any) -> str:
        text = text_of(value)
        if self.codes:
            return next((code for code, name in self.codes.items() if name == text), text)
        return {"true": "1", "false": "0"}.get(text.lower(), text) if self.type == "bool" else text

    def write(self, text: str) -> Any:
        """What does not fit the type stays text."""
        if self.type == "bool":
            return _FLAGS.get(text.lower(), text)
        value = self.codes.get(text, text)
        return int(value) if self.type == "int" and _NUMBER.fullmatch(value) else value

    def accepts(self, text: str) -> bool:
        if self.codes:  # A parameter would hold a legacy code.
            return text in self.codes and text not in self.unverified
        return not self.type or not isinstance(self.write(text), str) or bool(REFERENCE.search(text))


def _row(text: str, spell: Callable[[str], str]) -> Row:
    parts = _ROW.fullmatch(text)
    assert parts, text
    kind = parts["type"] or ""
    pairs = [code.split(">") for code in kind.split() if ">" in code]
    codes = {code.rstrip("?"): name for code, name in pairs}
    unverified = frozenset(code[:-1] for code, _ in pairs if code.endswith("?"))
    return Row(parts["legacy"], parts["nextgen"] or spell(parts["legacy"]), "" if codes else kind, codes, unverified)


def _dashed(key: str) -> str:
    return key.replace("\\", "-")


class Table:
    """Where two rows share a name, the first is used."""

    def __init__(self, *texts: str, spell: Callable[[str], str] = _dashed) -> None:
        self.rows = [_row(row.strip(), spell) for text in texts for row in re.split("[,\n]", text) if row.strip()]
        self._by_legacy = {row.legacy: row for row in reversed(self.rows)}
        self._by_nextgen = {row.nextgen: row for row in reversed(self.rows)}
        self._place = lru_cache(maxsize=256)(self._place_of)

    def read(self, name: str, value: Any) -> list[Found]:
        """One NextGen property as legacy ones. What has no row keeps its name."""
        if isinstance(value, _NESTED):
            return [self._found(*leaf) for leaf in _leaves(value, name, (name,))]
        return [self._found(name, (name,), value)]

    def _found(self, pattern: str, steps: Steps, leaf: Any) -> Found:
        row = self._by_nextgen.get(pattern)
        key = row.legacy if row else pattern
        for step in steps[1:]:
            key = key.replace("[]", f"[{step}]", 1) if isinstance(step, int) else key
        return Found(key, row.read(leaf) if row else text_of(leaf), steps)

    def row(self, key: str) -> Row | None:
        return self._by_legacy.get(key) or self._by_legacy.get(pattern_of(key))

    def row_at(self, steps: Steps) -> Row | None:
        return self._by_nextgen.get("".join("[]" if isinstance(s, int) else f"/{s}" for s in steps)[1:])

    def write(self, into: Json, key: str, text: str) -> None:
        """Set a legacy property. What has no row keeps its name."""
        row, steps = self._place(key)
        value = row.write(text) if row else text
        if len(steps) == 1:
            into[str(steps[0])] = value
        else:
            _put(into, steps, value)

    def _place_of(self, key: str) -> tuple[Row | None, Steps]:
        row = self.row(key)
        return row, _steps(row.nextgen, key) if row else (key,)


@lru_cache(maxsize=4096)
def pattern_of(key: str) -> str:
    return _INDEX.sub("[]", key)


def _steps(pattern: str, key: str) -> Steps:
    for index in _INDEX.findall(key):
        pattern = pattern.replace("[]", f"[{index}]", 1)
    return tuple(int(index) if index else name for index, name in _STEP.findall(pattern))


def _leaves(value: Any, pattern: str, steps: tuple[str | int, ...]) -> Iterator[tuple[str, Steps, Any]]:
    if isinstance(value, dict):
        for key, item in members(value):
            is_secret = key == "value" and (
                is_secret_name(text_of(value.get("name"))) or value.get("type") == "encrypted"
            )
            yield from _leaves(conceal(text_of(item)) if is_secret else item, f"{pattern}/{key}", (*steps, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, f"{pattern}[]", (*steps, index))
    else:
        yield pattern, steps, value


def _put(into: Any, steps: Steps, value: Any) -> None:
    step, *rest = steps
    if isinstance(step, int):
        into += [None] * (step + 1 - len(into))
    if rest:
        shape = list if isinstance(rest[0], int) else dict
        if not isinstance(into[step] if isinstance(step, int) else into.get(step), shape):
            into[step] = shape()
        _put(into[step], rest, value)
    else:
        into[step] = value


class Compound(NamedTuple):
    """Properties that one side packs into one value and the other spreads over several."""

    legacy: re.Pattern[str]
    nextgen: frozenset[str]
    read: Callable[[Json], Iterator[Found]]
    write: Callable[[Mapping[str, str]], Json]
