"""Findings gathered by all that totals and the plan ask of them, so that neither has to read millions."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from dsmigrate.model import ReportedFinding, Safety, Scope, Severity


class Group(NamedTuple):
    rule: str
    cause: str
    severity: Severity
    scope: Scope
    fix: Safety | None
    fix_applies: bool
    waiver: str | None
    assets: list[str]
    """An id for each finding."""

    @property
    def name(self) -> str:
        """Of its cause, or else of its rule."""
        return self.cause or self.rule


_SHARED = itemgetter(*map(ReportedFinding._fields.index, Group._fields[:-1]))


class Grouping:
    def __init__(self) -> None:
        self._assets: dict[tuple[Any, ...], list[str]] = defaultdict(list)

    def add(self, asset: str, findings: Iterable[ReportedFinding]) -> None:
        assets = self._assets
        for shared in map(_SHARED, findings):
            assets[shared].append(asset)

    def groups(self) -> list[Group]:
        """In the order in which they were first met."""
        return [Group._make((*shared, assets)) for shared, assets in self._assets.items()]
