"""Settings into typed values, with errors that say what was meant."""

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from functools import cache
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from attrs import fields_dict

from dsmigrate.model import DsmigrateError

if TYPE_CHECKING:
    from cattrs import Converter

_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


class _Mismatch(ValueError):
    """Its message never quotes the value, which may be a password."""


def unknown(place: str, what: str, name: str, known: Iterable[str]) -> DsmigrateError:
    from rapidfuzz import fuzz, process

    nearest = process.extractOne(name.lower(), sorted(known), scorer=fuzz.ratio, score_cutoff=55)
    suggestion = f"; did you mean {str(nearest[0])!r}?" if nearest else ""
    return DsmigrateError(f"{place}: there is no {what} called {name!r}{suggestion}")


def structure[Wanted](data: Any, wanted: type[Wanted], place: str = "", other_keys: Collection[str] = ()) -> Wanted:
    """`other_keys` are those that the caller has taken out, and that a mistyped one may have meant."""
    try:
        return _converter().structure(data, wanted)
    except Exception as error:
        raise DsmigrateError("; ".join(_explain(error, place, other_keys))) from None


@cache
def _converter() -> Converter:
    from cattrs import Converter
    from cattrs.cols import list_structure_factory
    from cattrs.gen import make_dict_structure_fn

    converter = Converter(forbid_extra_keys=True)
    for scalar in _WORDS:
        converter.register_structure_hook(scalar, _scalar)
    converter.register_structure_hook(StrEnum, _choice)
    converter.register_structure_hook_func(_is_literal, lambda v, t: _choice(v, get_args(t)))

    def listed(value: Any, wanted: Any) -> Any:
        if isinstance(value, dict):
            raise _Mismatch("expected a list")
        items = value if isinstance(value, list) else [value]  # One name needs no brackets.
        as_list: Any = GenericAlias(list, wanted.__args__[0])
        return wanted.__origin__(list_structure_factory(as_list, converter)(items, as_list))

    def table(wanted: type[Any]) -> Any:
        build = make_dict_structure_fn(wanted, converter)
        names = {name.lower(): name for name in fields_dict(wanted)}

        def structure_table(value: Any, _: Any) -> Any:
            if not isinstance(value, dict):
                raise _Mismatch("expected a table")
            return build({names.get(key.lower().replace("-", "_")) or key: item for key, item in value.items()}, wanted)

        return structure_table

    converter.register_structure_hook_func(_is_collection, listed)
    converter.register_structure_hook_factory(lambda t: hasattr(t, "__attrs_attrs__"), table)
    return converter


def _is_literal(wanted: object) -> bool:
    return get_origin(wanted) is Literal


def _is_collection(wanted: object) -> bool:
    return get_origin(wanted) in (tuple, list, set, frozenset)


def _scalar(value: Any, wanted: type[Any]) -> Any:
    if type(value) is wanted or (type(value) is int and wanted in (float, str)):  # A port is typed as a number.
        return wanted(value)
    raise _Mismatch(f"expected {_WORDS[wanted]}")


def _choice(value: Any, choices: Any) -> Any:
    for choice in choices:
        if str(choice).lower() == str(value).lower():
            return choice
    raise _Mismatch(f"expected one of {', '.join(map(str, choices))}")


def _explain(error: BaseException, place: str, other_keys: Collection[str]) -> Iterator[str]:
    from cattrs.errors import AttributeValidationNote, ForbiddenExtraKeysError, IterableValidationNote

    for note in getattr(error, "__notes__", ()):
        if isinstance(note, AttributeValidationNote):
            place = f"{place}.{note.name}".lstrip(".")
        elif isinstance(note, IterableValidationNote):
            place += f"[{note.index + 1}]" if isinstance(note.index, int) else f".{note.index}"
    if isinstance(error, ExceptionGroup):
        yield from (line for inner in error.exceptions for line in _explain(inner, place, other_keys))
    elif isinstance(error, ForbiddenExtraKeysError):
        known = [*fields_dict(error.cl), *other_keys]
        yield from (str(unknown(place or "top level", "setting", key, known)) for key in sorted(error.extra_fields))
    elif isinstance(error, KeyError):
        yield f"{place}: it is required"
    else:
        yield f"{place}: {error.args[0] if isinstance(error, ValueError) else 'expected a table'}"
