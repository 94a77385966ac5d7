"""Values that are worked out once for an object, on first use."""

from typing import TYPE_CHECKING

__all__ = ["Caching", "cached_property"]


class Caching:
    """Gives a class with slots a `__dict__`, which then holds only what was worked out."""


if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """attrs would turn the one in `functools` into a slot, filled through a slow `__getattr__`."""

        def __init__(self, function):
            self.function = function
            self.__doc__ = function.__doc__

        def __set_name__(self, owner, name):
            self.name = name

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.name] = self.function(instance)
            return value
