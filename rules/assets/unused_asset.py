"""Nothing in the input uses a routine, container, parameter set or table definition, or reads a data set.

## Why it matters
Whatever is migrated must be converted, tested and kept. Most estates carry assets that no job has needed for years.

## What to do
Make sure that the input holds the whole project, and that no script or other project needs the asset. Then leave it
out of the migration, or stop writing the data set.
"""

from collections.abc import Iterator

from dsmigrate.analysis.data_uses import Access, FileUse, Storage
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.files import file_uses
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.metrics import tables_loaded
from dsmigrate.analysis.path_text import file_name
from dsmigrate.analysis.resolution import resolver_of
from dsmigrate.analysis.routine_calls import Origin, origin_of
from dsmigrate.analysis.routines import callers
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import CONTAINERS, JOBS, REFERENCE, Finding, Job, Kind, RuleSet
from dsmigrate.rules import rule

_SHIPPED_TABLES = ("Built-In\\", "Database\\Distributed Transaction\\", "Real Time\\WebSphere MQ Connector\\")


@summarised(Job)
def data_set_uses(job: Job) -> list[FileUse]:
    return [use for use in file_uses(job) if use.storage is Storage.DATA_SET]


@rule(RuleSet.STYLE)
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    if asset.kind not in JOBS and _is_unused(asset, estate):
        yield Finding(asset, f"nothing in the input uses the {asset.kind.replace('_', ' ')} {asset.name}")
    for use in data_set_uses.of(asset):
        if use.access is not Access.READ and not _may_be_read(use, asset, estate):
            yield Finding(use.at, f"the data set {use.path} is written, and nothing in the input reads it")


def _is_unused(asset: Summary, estate: Estate) -> bool:
    if asset.kind is Kind.ROUTINE:
        return origin_of(asset.name) is Origin.CUSTOM and all(user is asset for user, _ in callers(estate, asset))
    if asset.kind is Kind.TABLE_DEFINITION:
        return asset.name not in _tables(estate) and not asset.name.startswith(_SHIPPED_TABLES)
    if asset.kind in CONTAINERS or (asset.kind is Kind.PARAMETER_SET and asset.name != "PROJDEF"):
        return not estate.users(asset)
    return False


@remembered
def _tables(estate: Estate) -> set[str]:
    return {table for asset in estate.having(tables_loaded) for table in tables_loaded.of(asset)}


def _may_be_read(use: FileUse, asset: Summary, estate: Estate) -> bool:
    """Directories differ by environment and caller, so the file's name decides; one that is not known may be read."""
    names = _file_names(use, asset, estate)
    return any(REFERENCE.search(name) for name in names) or not names.isdisjoint(_data_sets_read(estate))


@remembered
def _data_sets_read(estate: Estate) -> set[str]:
    return {
        name
        for asset in estate.having(data_set_uses)
        for use in data_set_uses.of(asset)
        if use.access is Access.READ
        for name in _file_names(use, asset, estate)
    }


def _file_names(use: FileUse, asset: Summary, estate: Estate) -> set[str]:
    paths = resolver_of(estate).expand(asset, use.path).texts
    # A parameter that opens a name is a directory with its own separator.
    names = map(file_name, paths)
    return {name[lead.end() :] or name if (lead := REFERENCE.match(name)) else name for name in names}
