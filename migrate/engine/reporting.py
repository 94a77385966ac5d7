"""What a rule yields, as the engine reports it."""

from collections.abc import Iterable
from functools import partial
from hashlib import blake2b
from typing import Any

from attrs import define, evolve, field

from dsmigrate.engine.catalogue import Configured
from dsmigrate.model import Asset, Element, Finding, Link, ReportedFinding, ReportedUnchecked, Stage, Unchecked
from dsmigrate.model.errors import fault_of
from dsmigrate.plan.assessment import Failure

_HEAVY = Asset, Stage, Link
_UNGRADED = tuple(ReportedFinding._field_defaults.values())[2:]
_as_finding = partial(tuple.__new__, ReportedFinding)
"""Twice as fast as calling the class."""
_new_digest = blake2b(digest_size=10).copy
"""Likewise."""


@define
class Outcome:
    """All that the rules said of one asset."""

    findings: list[ReportedFinding] = field(factory=list)
    for_fixers: dict[int, Finding[Any]] = field(factory=dict)
    """By position in `findings`."""
    unchecked: list[ReportedUnchecked] = field(factory=list)
    failures: list[Failure] = field(factory=list)

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain tuples cross between processes several times faster than named ones."""
        return _unpickle, ([*map(tuple, self.findings)], self.for_fixers, self.unchecked, self.failures)

    def copy(self) -> "Outcome":
        return Outcome([*self.findings], {**self.for_fixers}, [*self.unchecked], [*self.failures])

    def add(self, rule: Configured, asset_id: str, results: Iterable[Finding[Any] | Unchecked]) -> None:
        name, findings, fixer, forced, usual = rule.name, self.findings, rule.fixer, rule.severity, rule.rule.severity
        for result in results:
            at = result.at
            owner = at.owner
            stage, link = owner.stage, owner.link
            if isinstance(result, Unchecked):
                self.unchecked.append(ReportedUnchecked(name, stage, link, result.reason, at.location))
                continue
            if fixer:
                self.for_fixers[len(findings)] = evolve(result, at=at.anchor) if isinstance(at, _HEAVY) else result
            fields = (
                name,
                forced or result.severity or usual,
                result.scope,
                asset_id,
                stage,
                link,
                result.message,
                owner.file,
                owner.member,
                at.line,
                fingerprint(f"{name}\0{asset_id}\0{stage}\0{link}\0{at.name}\0{result.key}"),
                result.cause,
                result.unverified,
            )
            findings.append(_as_finding(fields + _UNGRADED))

    def fail(self, name: str, asset: Element, asset_id: str, error: Exception) -> None:
        self.failures.append(Failure(name, asset_id, fault_of(error), asset.location))


def _unpickle(findings: list[tuple[Any, ...]], *rest: Any) -> Outcome:
    return Outcome([*map(_as_finding, findings)], *rest)


def fingerprint(identity: str) -> str:
    digest = _new_digest()
    digest.update(identity.encode("utf-8", "replace"))
    return digest.hexdigest()
