"""A read-only index of every asset's summary."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import field, frozen

from dsmigrate.analysis.calls import TARGET_KINDS, Target, Use, uses
from dsmigrate.analysis.summary import Part, Summary
from dsmigrate.model import Location, Parameter, ProjectDefaults


class Verdict(NamedTuple):
    """Whether a routine, with all that it calls, translates to a script."""

    translates: bool
    reason: str = ""
    line: int = 0
    """In the routine's source; 0 if the reason concerns all of it."""


@frozen(slots=False, eq=False)
class Estate:
    assets: Sequence[Summary]
    """One for each distinct design, in the order of their ids."""
    copies: Mapping[str, Sequence[Location]] = field(factory=dict)
    """By id, for a design that the input holds more than once: every place where it stands."""
    project_defaults: Sequence[ProjectDefaults] = ()
    paths: Mapping[str, str] = field(factory=dict)
    """The settings' `[paths]`: where each old directory is on NextGen."""
    connections: Mapping[str, Mapping[str, str]] = field(factory=dict, repr=False)
    """The settings' `[connections]`: the details that exports lack, for each connection."""
    judge: Callable[[Estate, Summary], Verdict] | None = field(default=None, kw_only=True, repr=False)
    """Supplied by the engine, as rules cannot import the translator."""
    _found: dict[tuple[str, ...], list[Summary]] = field(factory=dict, init=False, repr=False)
    _lacking: dict[tuple[str, ...], bool] = field(factory=dict, init=False, repr=False)

    def verdict(self, routine: Summary) -> Verdict:
        return self.judge(self, routine) if self.judge else Verdict(False, "no translation was tried")

    @cached_property
    def by_id(self) -> dict[str, Summary]:
        return {asset.id: asset for asset in self.assets}

    @cached_property
    def _by_part(self) -> dict[str, list[Summary]]:
        holders = defaultdict(list)
        for asset in self.assets:
            for name in asset.parts:
                holders[name].append(asset)
        return dict(holders)

    def having(self, part: Part[Any]) -> Sequence[Summary]:
        """The assets for which the part holds anything, in order."""
        return self._by_part.get(part.name, ())

    @cached_property
    def _by_name(self) -> dict[str, list[Summary]]:
        named = defaultdict(list)
        for asset in self.assets:
            named[asset.name].append(asset)
        return dict(named)

    def find(self, user: Summary, target: Target, name: str) -> list[Summary]:
        """Every design that `user` may mean by a name. A call never leaves its project, if both have a known one."""
        key = name, target, user.project, user.generation
        if (found := self._found.get(key)) is None:
            found = self._found[key] = [
                asset
                for asset in self._by_name.get(name, ())
                if asset.kind in TARGET_KINDS[target]
                and asset.generation is user.generation
                and (asset.project == user.project or not asset.project or not user.project)
            ]
        return [*found]

    def lacks_member(self, user: Summary, group: str, member: str) -> bool:
        """Whether the parameter set is in the input, and surely no design of it has this member."""
        key = group, member, user.project, user.generation
        if key not in self._lacking:
            sets = self.find(user, Target.PARAMETER_SET, group)
            self._lacking[key] = bool(sets) and not any(found.gaps or found.parameter(member) for found in sets)
        return self._lacking[key]

    def designs(self, asset: Summary) -> list[Summary]:
        """The differing designs that share this asset's name, itself among them."""
        if len(named := self._by_name[asset.name]) == 1:
            return [asset]
        return [other for other in named if other.kind is asset.kind and other.project == asset.project]

    def locations(self, asset: Summary) -> Sequence[Location]:
        return self.copies.get(asset.id) or [asset.location]

    @cached_property
    def _users(self) -> dict[str, list[tuple[Summary, Use]]]:
        users = defaultdict(list)
        for user in self.having(uses):
            for use in uses.of(user):
                for used in self.find(user, use.target, use.name):
                    users[used.id].append((user, use))
        return dict(users)

    def users(self, asset: Summary) -> Sequence[tuple[Summary, Use]]:
        return self._users.get(asset.id, ())

    @cached_property
    def environment(self) -> dict[str, list[Parameter]]:
        """What the DSParams files say of each `$NAME`. Such a file does not name its project."""
        variables = defaultdict(list)
        for defaults in self.project_defaults:
            for parameter in defaults.parameters:
                variables[parameter.name].append(parameter)
        return dict(variables)
