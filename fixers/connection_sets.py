"""The parameter sets that fixers make for connections."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from dsmigrate.analysis.connections import SET_PREFIX
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.summary import Summary
from dsmigrate.fixers.parameter_sets import (
    FOR_CONNECTIONS,
    declare,
    is_made,
    meaning,
    names_in_the_way,
    sets_environment,
)
from dsmigrate.model import Edit, Parameter, ProvideParameterSet


class ConnectionSets:
    """One set for each connection in a project. Jobs that disagree on a member's default get numbered ones."""

    def __init__(self, estate: Estate) -> None:
        self._members: dict[tuple[str, str], dict[str, Parameter]] = defaultdict(dict)
        self._placed: dict[tuple[object, ...], str] = {}
        self._numbers: dict[tuple[str, str], count[int]] = defaultdict(lambda: count(2))
        self._taken = {(asset.project, name) for asset, name in names_in_the_way(estate)}
        for asset in estate.assets:
            if asset.name.lower().startswith(SET_PREFIX):
                self._note(asset)

    def _note(self, asset: Summary) -> None:
        """A job that joins a set must not come to connect elsewhere, by a value set or by another design of it."""
        known = self._members[asset.project, asset.name]
        if not is_made(asset) or asset.value_sets or asset.gaps or not _agrees(known, asset.parameters):
            self._taken.add((asset.project, asset.name.lower()))
        known |= {member.name: member for member in asset.parameters}

    def provide(self, asset: Summary, connection: str, members: Sequence[Parameter]) -> tuple[str, list[Edit]]:
        """The name of a set that holds these members, and the edits that give it to the asset."""
        key = asset.project, connection, frozenset(map(meaning, members))
        if key not in self._placed:
            self._placed[key] = self._place(asset.project, SET_PREFIX + connection, members)
        name = self._placed[key]
        known = self._members[asset.project, name]
        shared = tuple(known[member.name] for member in members)
        return name, [ProvideParameterSet(asset.id, name, shared, FOR_CONNECTIONS), *declare(asset, name)]

    def _place(self, project: str, plain_name: str, members: Sequence[Parameter]) -> str:
        name = plain_name
        while (project, name.lower()) in self._taken or not _agrees(self._members[project, name], members):
            name = f"{plain_name}_{next(self._numbers[project, plain_name])}"
        for member in members:
            self._members[project, name].setdefault(member.name, member)
        return name


def _agrees(known: dict[str, Parameter], members: Sequence[Parameter]) -> bool:
    if known and _environment(known.values()) != _environment(members):
        return False
    return all(meaning(known.get(member.name, member)) == meaning(member) for member in members)


def _environment(members: Iterable[Parameter]) -> set[str]:
    return {member.name for member in members if sets_environment(member)}


@remembered
def connection_sets(estate: Estate) -> ConnectionSets:
    return ConnectionSets(estate)
