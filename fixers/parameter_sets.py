"""What the fixers that make parameter sets have in common."""

from collections.abc import Iterator
from functools import lru_cache

from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.connections import SET_PREFIX
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import AS_PREDEFINED, AddParameter, Asset, Edit, Kind, Parameter, ParameterType
from dsmigrate.model.secrets import reveal

FOR_PATHS = "Directories that were written into jobs"
FOR_CONNECTIONS = "Connection details"
"""A set's description also tells the set of an earlier run from another of that name."""
NO_SETS = "version 7 has no parameter sets: import it into a later project, and export it from there"
_BEFORE_SETS = ("5", "6", "7")
PATHS_SET = "MigrationPaths"
_OUR_NAMES = SET_PREFIX, PATHS_SET.lower()


@summarised(Asset)
def names_like_ours(asset: Asset) -> list[Parameter]:
    """The parameters whose names a new set might take."""
    return [parameter for parameter in asset.parameters if parameter.name.lower().startswith(_OUR_NAMES)]


def names_in_the_way(estate: Estate) -> Iterator[tuple[Summary, str]]:
    """In lower case. A set that a job names and the input lacks counts: a second would hide it in the import."""
    for asset in estate.having(names_like_ours):
        for parameter in names_like_ours.of(asset):
            if not (parameter.is_set and estate.find(asset, Target.PARAMETER_SET, parameter.name)):
                yield asset, parameter.name.lower()


def has_sets(asset: Summary) -> bool:
    return asset.version.partition(".")[0] not in _BEFORE_SETS


def is_made(asset: Summary) -> bool:
    return asset.kind is Kind.PARAMETER_SET and asset.description in (FOR_PATHS, FOR_CONNECTIONS)


def meaning(member: Parameter) -> tuple[object, ...]:
    return member.name, member.type, reveal(member.default), member.choices


def sets_environment(member: Parameter) -> bool:
    """Such a member acts on every job that has the set, even one that never names it."""
    return member.is_environment_variable and member.default.strip() not in ("$PROJDEF", "$ENV")


def declare(asset: Summary, set_name: str) -> list[Edit]:
    return [] if asset.parameter(set_name) else [AddParameter(asset.id, _declaration(set_name))]


@lru_cache(maxsize=1024)
def _declaration(set_name: str) -> Parameter:
    return Parameter.new(set_name, ParameterType.PARAMETER_SET, AS_PREDEFINED, f"{set_name} parameters")
