"""A job depends on state that lives on the old engine.

## Why it matters
A surrogate key file records the keys given out so far: with a new one, keys start again and collide with those in the
warehouse. A data set or file set that is read or appended to, and that no job in the input creates, has no other source
either. Its rows lie in segment files on the old engine's resource disks, so copying the named file is not enough.

## What to do
At the cut-over, copy each key file, or create it again from the highest key in use. Unload each data set to a
sequential file and load it on NextGen, or export the job that creates it.

Two paths count as one file if they resolve alike, or if both are written alike and differ only by parameters that have
no value in the export. Where a path cannot be matched for want of such a value, it is listed as unchecked.
"""

from collections.abc import Iterator
from typing import NamedTuple

from dsmigrate.analysis.data_uses import Access, FileUse, Storage
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.files import file_uses
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.path_text import file_name, identity
from dsmigrate.analysis.resolution import resolver_of
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import REFERENCE, Finding, Job, RuleSet, Scope, Severity, Unchecked
from dsmigrate.rules import rule

_SETS = (Storage.DATA_SET, Storage.FILE_SET)
_KEPT = (*_SETS, Storage.KEY_FILE)


class Created(NamedTuple):
    paths: set[str]
    names: set[str]
    loose_names: set[str]
    """Of files whose directory is not known."""


@summarised(Job)
def kept_files(job: Job) -> list[FileUse]:
    return [use for use in file_uses(job) if use.storage in _KEPT]


@rule(RuleSet.MIGRATION, Severity.ACTION, needs=[kept_files])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None] | Unchecked]:
    for use in kept_files.of(asset):
        if use.access is Access.WRITE:
            continue
        if use.storage is Storage.KEY_FILE:
            yield _finding(use, use.path, f"continues from the surrogate key file {use.path}")
        else:
            yield from _uncreated(use, asset, estate)


def _uncreated(use: FileUse, asset: Summary, estate: Estate) -> Iterator[Finding[None] | Unchecked]:
    created = _created(estate)
    paths, unresolved = resolver_of(estate).expand(asset, use.path)
    if unresolved and identity(use.path) in created.paths:
        return
    # One file under several directories is one file in several environments.
    found = {_name(path) for path in paths if identity(path) in created.paths}
    missing = [path for path in paths if _name(path) not in found]
    if certain := next((path for path in missing if not _may_be_created(path, created)), None):
        verb = "reads" if use.access is Access.READ else "appends to"
        yield _finding(use, certain, f"{verb} the {use.storage} {certain}, which no job in the input creates")
    elif missing:
        reason = f"a parameter has no known value, so it is not known whether a job creates {missing[0]}"
        yield Unchecked(use.at, reason)


def _finding(use: FileUse, path: str, what: str) -> Finding[None]:
    cause = f"{use.storage} {file_name(path)}"
    return Finding(use.at, f"{use.at.owner.stage} {what}", scope=Scope.ESTATE, cause=cause)


def _name(path: str) -> str:
    """A parameter that opens the name may be its directory: `#Dir#orders.ds`."""
    name = file_name(path).lower()
    while reference := REFERENCE.match(name):
        name = name[reference.end() :]
    return name


def _may_be_created(path: str, created: Created) -> bool:
    name = _name(path)
    if not REFERENCE.search(path):
        return name in created.loose_names
    return name in created.names or (bool(created.names) and (not _has_stem(name) or "#" in name))


def _has_stem(name: str) -> bool:
    return bool(REFERENCE.sub("", name).partition(".")[0])


@remembered
def _created(estate: Estate) -> Created:
    created = Created(set(), set(), set())
    for asset in estate.having(kept_files):
        for use in kept_files.of(asset):
            if use.storage in _SETS and use.access is Access.WRITE:
                paths, unresolved = resolver_of(estate).expand(asset, use.path)
                for path in (*paths, use.path) if unresolved else paths:
                    name = _name(path)
                    created.names.add(name)
                    if _has_stem(name):
                        created.paths.add(identity(path))
                    if REFERENCE.search(path):
                        created.loose_names.add(name)
    return created
