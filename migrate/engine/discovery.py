"""Finds rules and fixers: ours by scanning their packages, a team's own by folder or entry point."""

import importlib.util
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from dsmigrate.analysis.summary import PARTS, Part
from dsmigrate.fixers import Fixer
from dsmigrate.model import DsmigrateError
from dsmigrate.rules import Rule

ENTRY_POINT = "dsmigrate.plugins"
FOLDER_PREFIX = "dsmigrate_plugins_"


def rule_in(module: ModuleType) -> Rule[Any] | None:
    return found if isinstance(found := getattr(module, "check", None), Rule) else None


def fixer_in(module: ModuleType) -> Fixer[Any] | None:
    return found if isinstance(found := getattr(module, "fix", None), Fixer) else None


def _modules_in(module: ModuleType) -> Iterator[ModuleType]:
    yield module
    for found in pkgutil.iter_modules(getattr(module, "__path__", ()), f"{module.__name__}."):
        yield from _modules_in(import_module(found.name))


def _own_modules(package: str) -> Iterator[ModuleType]:
    """Its subpackages are libraries, which load on first use."""
    for found in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        if not found.ispkg:
            yield import_module(found.name)


def _package_name(folder: Path) -> str:
    return f"{FOLDER_PREFIX}{folder.resolve().name}".replace(".", "_")


def parts_with(folders: Iterable[Path]) -> list[Part[Any]]:
    """Parts stay registered, but those of a folder that only an earlier call named are not wanted."""
    named = tuple(f"{_package_name(folder)}." for folder in folders)
    return [part for name, part in PARTS.items() if not name.startswith(FOLDER_PREFIX) or name.startswith(named)]


def _folder_modules(folder: Path) -> list[ModuleType]:
    """The folder becomes a package of its own name, so that a fixer can say `from . import its_rule`."""
    if not folder.is_dir():
        raise DsmigrateError(f"{folder}: there is no such folder of rules")
    name = _package_name(folder)
    spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder.resolve())]
    for stale in [known for known in sys.modules if known.partition(".")[0] == name]:
        del sys.modules[stale]
    sys.modules[name] = importlib.util.module_from_spec(spec)
    modules = []
    for file in sorted(folder.rglob("*.py")):
        try:
            modules.append(import_module(".".join((name, *file.relative_to(folder).with_suffix("").parts))))
        except Exception as error:
            raise DsmigrateError(f"{file}: it does not load ({type(error).__name__}: {error})") from error
    if not any(rule_in(module) or fixer_in(module) for module in modules):
        raise DsmigrateError(f"{folder}: no file in it has a `check` marked @rule, or a `fix` marked @fixer")
    return modules


def _entry_point_modules() -> Iterator[ModuleType]:
    for entry in entry_points(group=ENTRY_POINT):
        try:
            yield from _modules_in(entry.load())
        except Exception as error:
            raise DsmigrateError(f"plug-in {entry.name} does not load ({type(error).__name__}: {error})") from error


@cache
def discover(folders: tuple[Path, ...]) -> list[ModuleType]:
    return [
        *_own_modules("dsmigrate.analysis"),  # Importing them registers the parts of a summary.
        *_modules_in(import_module("dsmigrate.rules")),
        *_own_modules("dsmigrate.fixers"),
        *_entry_point_modules(),
        *(module for folder in folders for module in _folder_modules(folder)),
    ]
