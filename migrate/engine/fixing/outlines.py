"""Looking into outlines, and comparing them. None is changed in place."""

import re
from collections.abc import Iterator
from typing import Any

from dsmigrate.model import Address, Outline
from dsmigrate.model.secrets import reveal

_INDEXED = re.compile(r"(.*\[)(\d+)(\].*)", re.DOTALL)
_TABLES = ("properties", "source", "target")
_NOUNS = {
    "stages": "stage",
    "links": "link",
    "parameters": "parameter",
    "value_sets": "value set",
    "annotations": "annotation",
    "arguments": "argument",
    "variables": "variable",
    "columns": "column",
}


def find(design: Any, address: Address) -> Any:
    for step in address:
        design = design.get(step) if isinstance(design, dict) else None
    return design


def with_value(design: Outline, address: Address, value: object) -> Outline:
    step, *rest = address
    inner = design.get(step)
    return design | {step: with_value(inner if isinstance(inner, dict) else {}, tuple(rest), value) if rest else value}


def without(design: Outline, address: Address) -> Outline:
    *place, key = address
    table: Outline = find(design, tuple(place))
    if place and place[-1] in _TABLES:
        table = {_renumbered(name, key): text for name, text in table.items() if not f"{name}/".startswith(f"{key}/")}
    else:
        table = table.copy()
        del table[key]
    return with_value(design, tuple(place), table) if place else table


def _renumbered(name: str, removed: str) -> str:
    gone = _INDEXED.fullmatch(removed) if removed.endswith("]") else None
    if gone and name.startswith(gone[1]):
        index, bracket, rest = name.removeprefix(gone[1]).partition("]")
        if index.isdecimal() and int(index) > int(gone[2]):
            return f"{gone[1]}{int(index) - 1}{bracket}{rest}"
    return name


def differing(one: Any, other: Any, address: Address = ()) -> Iterator[tuple[Address, Any, Any]]:
    """The leaves that differ. What is absent equals what is empty."""
    if isinstance(one, dict) or isinstance(other, dict):
        one, other = one or {}, other or {}
        for key in one | other:
            if one.get(key) != other.get(key):
                yield from differing(one.get(key), other.get(key), (*address, key))
    elif _revealed(one) != _revealed(other):
        yield address, one, other


def same(one: Any, other: Any) -> bool:
    return not any(differing(one, other))


def _revealed(leaf: Any) -> Any:
    """A text can turn into a secret without changing, when it comes to be used as a password."""
    if isinstance(leaf, tuple | list):
        return [_revealed(item) for item in leaf] or None
    return (reveal(leaf) or None) if isinstance(leaf, str) else leaf


def label(design: Outline, address: Address) -> str:
    """As in `stage Load: Connection/Server` or `link in, column NAME: derivation`."""
    owners, rest = [], address
    while len(rest) > 1 and rest[0] in _NOUNS:
        name = find(design, (*rest[:2], "name")) if rest is address else None
        owners.append(f"{_NOUNS[rest[0]]} {name or rest[1]}")
        rest = rest[2:]
    if address[:1] == ("links",) and rest[:1] in (("source",), ("target",)):
        stage = find(design, (*address[:2], "from" if rest[0] == "source" else "to"))
        owners.insert(0, f"stage {find(design, ('stages', stage, 'name')) or stage}")
    return ": ".join(filter(None, (", ".join(owners), rest[-1].replace(" [", "[") if rest else "")))


def describe(value: Any) -> str | None:
    """Masked, and as plain text: a `Secret` would carry its original along."""
    if isinstance(value, dict) and "default" in value:
        return f"{value['type']} = {value['default']}" if value["default"] else f"{value['type']}"
    if isinstance(value, dict) and "expression" in value:
        return f"{value['expression']}"
    if isinstance(value, dict):
        return ", ".join(f"{name} = {text}" for name, text in value.items())
    return None if value is None else str(value)
