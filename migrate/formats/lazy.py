"""Imports that wait until they are needed, as a small run spends most of its time on them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


def editor_on_demand(package: str) -> Callable[[str], object]:
    """A module's `__getattr__`, which finds the editing half of `Format` in the package's `editor`, for `fix`."""

    def find(name: str) -> object:
        if name not in ("edit", "new_parameter_set", "write"):
            raise AttributeError(name)
        return getattr(import_module(f"{package}.editor"), name)

    return find


@contextmanager
def postponed(package: str) -> Iterator[None]:
    """A library that is imported in this block gets a stand-in for the package, which loads it on first use."""
    stand_in = ModuleType(package)
    vars(stand_in)["__getattr__"] = lambda name: getattr(import_module(package), name)
    sys.modules.setdefault(package, stand_in)
    try:
        yield
    finally:
        if sys.modules.get(package) is stand_in:
            del sys.modules[package]
