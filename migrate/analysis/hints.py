"""The annotations of rules, fixers and parts, which a team may write in any of Python's ways."""

from annotationlib import Format, ForwardRef, get_annotations
from collections.abc import Callable
from contextlib import suppress
from inspect import unwrap
from typing import Any


def hint(function: Callable[..., Any], name: str) -> Any:
    """None if there is none, and a `ForwardRef` if it names what is imported only for type checkers."""
    found = get_annotations(function, format=Format.FORWARDREF).get(name)
    if isinstance(found, str):  # Quoted, or under `from __future__ import annotations`.
        with suppress(SyntaxError):
            return ForwardRef(found).evaluate(globals=unwrap(function).__globals__, format=Format.FORWARDREF)
    return found


def parameter_names(function: Callable[..., Any]) -> tuple[str, ...]:
    code = unwrap(function).__code__
    names: tuple[str, ...] = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return names
