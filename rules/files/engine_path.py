r"""A stage, command or parameter names a directory of the old engine.

## Why it matters
NextGen runs in Linux containers, which see only their own volumes, such as `/ds-storage`. The old directories are not
there unless someone mounts them, and a Windows path cannot be mounted at all. A backslash after a parameter, as in
`#Dir#\in.csv`, becomes part of the file's name on Linux.

## What to do
Decide where each root directory will be, and copy or mount its files. Enter it under `[paths]` in the settings, which
`dsmigrate init` lists for you; `dsmigrate fix` then rewrites the paths. Map a directory onto itself if it will be
mounted in the same place.
"""

from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from sys import intern
from typing import NamedTuple

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.path_text import identity, is_absolute, is_windows, root_of
from dsmigrate.analysis.paths import PARAMETER_PLACES, Place, WrittenPath, old_paths, written_paths
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Address, Finding, RuleSet, Scope, Severity, Value
from dsmigrate.rules import rule

_PATH = attrgetter("path")


class Subject(NamedTuple):
    found: WrittenPath
    in_same_value: tuple[str, ...] = ()
    """Every old path of that value, this one included."""


@rule(RuleSet.MIGRATION, Severity.ACTION)
def check(asset: Summary, estate: Estate) -> Iterator[Finding[Subject]]:
    by_value: dict[Address, list[WrittenPath]] = {}
    for found in old_paths(asset, estate):
        by_value.setdefault(found.at.address, []).append(found)
    for address, written in by_value.items():
        paths, keys = (*map(_PATH, written),), set()
        value_set = address[1] if address[0] == "value_sets" else None
        for found in written:
            at, path, place = found
            key, cause, where = _root(path)
            if key not in keys:
                keys.add(key)
                key = key if value_set is None else f"{value_set} {key}"
                message = f"{_holder(at, place, value_set)} names {path}, {where}"
                yield Finding(at, message, Subject(found, paths), None, Scope.ESTATE, cause, key)
    for found in written_paths.of(asset):
        if "\\" in found.path and not is_absolute(found.path):
            message = f"{found.at.owner.stage} has a backslash in {found.path}, which is no separator on Linux"
            yield Finding(found.at, message, Subject(found), key="backslash")


@lru_cache(maxsize=1024)
def _root(path: str) -> tuple[str, str, str]:
    """The directory that holds a path: as a key, as a cause, and in words."""
    root = root_of(path)
    within = "" if identity(path) == identity(root) else f"in {root} "
    where = "a Windows path" if is_windows(path) else f"{within}on the old engine"
    return identity(root), intern(f"directory {root}"), where


def _holder(at: Value, place: Place, value_set: str | None) -> str:
    if place not in PARAMETER_PLACES:
        return at.owner.stage or "the job's subroutine"
    if place is Place.PROJECT_DEFAULT:
        return f"the project default of {at.name}"
    return f"the default of {at.name}" if value_set is None else f"{at.name} in the value set {value_set}"
