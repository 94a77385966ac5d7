"""How the model's small types cross between processes."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from attrs import fields_dict


class PickledByPosition:
    """Pickled as the arguments that make it: far quicker than a table of fields, and without what it has cached."""

    __slots__ = ()

    def __reduce__(self) -> str | tuple[Any, ...]:
        kind: type = type(self)
        arguments = _arguments_of(kind)
        return (kind, arguments(self)) if arguments else (object.__new__, (kind,), self.__getstate__())


@cache
def _arguments_of(kind: Any) -> Callable[[object], Any] | None:
    """None for a subclass with a field that cannot be given by position."""
    return attrgetter(*kind.__match_args__) if kind.__match_args__ == (*fields_dict(kind),) else None
