"""How the model's small types cross between processes."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any


class PickledByPosition:
    """Pickled as the arguments that make it: far quicker than a table of fields, and without what it has cached."""

    __slots__ = ()

    def __reduce__(self) -> str | tuple[Any, ...]:
        kind: type = type(self)
        return kind, _arguments_of(kind)(self)


@cache
def _arguments_of(kind: Any) -> Callable[[object], Any]:
    return attrgetter(*kind.__match_args__)
