"""What a rule yields, as the engine reports it."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import repeat
from typing import Any

from attrs import define, evolve, field

from dsmigrate.engine.catalogue import Configured
from dsmigrate.model import Asset, Element, Finding, Link, ReportedFinding, ReportedUnchecked, Stage, Unchecked
from dsmigrate.model.errors import fault_of
from dsmigrate.plan.assessment import Failure

_HEAVY = Asset, Stage, Link
_GIVEN = ReportedFinding._fields.index("fix")
"""How many of a finding's fields come from its rule."""
_UNGRADED = [repeat(ReportedFinding._field_defaults[name]) for name in ReportedFinding._fields[_GIVEN:]]
_new_digest = blake2b(digest_size=10).copy
"""A copy is quicker to make than a new one."""


@define
class Outcome:
    """All that the rules said of one asset."""

    _findings: list[ReportedFinding] = field(factory=list)
    for_fixers: dict[int, Finding[Any]] = field(factory=dict)
    """By position in `findings`."""
    unchecked: list[ReportedUnchecked] = field(factory=list)
    failures: list[Failure] = field(factory=list)
    _pending: list[Any] = field(factory=list, init=False)
    """The fields of the latest findings, end to end. They cross between processes far faster than named tuples."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._findings, self._pending, self.for_fixers, self.unchecked, self.failures)

    @property
    def findings(self) -> list[ReportedFinding]:
        if self._pending:
            self._findings += _assembled(self._pending)
            self._pending = []
        return self._findings

    def copy(self) -> Outcome:
        return Outcome([*self.findings], {**self.for_fixers}, [*self.unchecked], [*self.failures])

    def add(self, rule: Configured, asset_id: str, results: Iterable[Finding[Any] | Unchecked]) -> None:
        name, pending = rule.name, self._pending
        for result in results:
            at = result.at
            owner = at.owner
            stage, link = owner.stage, owner.link
            if not isinstance(result, Finding):
                self.unchecked.append(ReportedUnchecked(name, stage, link, result.reason, at.location))
                continue
            if rule.fixer:
                position = len(self._findings) + len(pending) // _GIVEN
                self.for_fixers[position] = evolve(result, at=at.anchor) if isinstance(at, _HEAVY) else result
            pending += (
                name,
                rule.severity or result.severity or rule.rule.severity,
                result.scope,
                asset_id,
                stage,
                link,
                result.message,
                owner.file,
                owner.member,
                at.line,
                fingerprint(f"{name}\0{asset_id}\0{stage!s}\0{link!s}\0{at.name}\0{result.key}"),
                result.cause,
                result.unverified,
            )

    def fail(self, name: str, asset: Element, asset_id: str, error: Exception) -> None:
        self.failures.append(Failure(name, asset_id, fault_of(error), asset.location))


def _assembled(fields: list[Any]) -> Iterator[ReportedFinding]:
    rows = zip(*[iter(fields)] * _GIVEN, *_UNGRADED, strict=False)
    return map(tuple.__new__, repeat(ReportedFinding), rows)


def _unpickle(findings: list[ReportedFinding], pending: list[Any], *rest: Any) -> Outcome:
    return Outcome([*findings, *_assembled(pending)], *rest)


def fingerprint(identity: str) -> str:
    digest = _new_digest()
    digest.update(identity.encode("utf-8", "replace"))
    return digest.hexdigest()
