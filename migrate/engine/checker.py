"""Reads a piece and checks its assets one at a time, keeping only findings and summaries. This is a worker's job."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.limits import refusals
from dsmigrate.analysis.summary import PARTS, Part, Summary, summarise
from dsmigrate.engine.catalogue import Catalogue, Configured
from dsmigrate.engine.reporting import Outcome
from dsmigrate.engine.settings import Run
from dsmigrate.formats import Damage, Piece
from dsmigrate.formats.pieces import Read
from dsmigrate.model import Asset, Engine, Generation, Job, Kind, ProjectDefaults, ReportedUnchecked

EXPRESSIONS = "expressions"
"""Stands as the rule for an expression that does not parse, since every rule shares the one parse."""


class Checked(NamedTuple):
    summary: Summary
    outcome: Outcome


Scanned = Checked | ProjectDefaults | Damage


class _Work(NamedTuple):
    """What there is to do for one sort of asset."""

    parts: list[Part[Any]]
    rules: list[Configured]
    element_rules: dict[type, list[Configured]]
    """By the view of a stage, or `Link`. Filled as they are met."""


class Checker:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.catalogue = Catalogue(run)
        self._work: dict[tuple[type, Kind, Engine | None, Generation], _Work] = {}
        self._rules: dict[tuple[type, Kind, Engine | None, Generation], list[Configured]] = {}

    def __reduce__(self) -> tuple[type["Checker"], tuple[Run]]:
        return Checker, (self.run,)

    def __call__(self, piece: Piece, held: Iterable[Read]) -> list[Scanned]:
        return [self.check(found) if isinstance(found, Asset) else found for found in held]

    def rules_for(self, subject: type, kind: Kind, engine: Engine | None, generation: Generation) -> list[Configured]:
        key = subject, kind, engine, generation
        if key not in self._rules:
            self._rules[key] = [
                active
                for active in self.catalogue.active.values()
                if issubclass(subject, active.rule.subject_type) and active.rule.applies_to(kind, engine, generation)
            ]
        return self._rules[key]

    def _work_for(self, asset: Asset, engine: Engine | None) -> _Work:
        key = type(asset), asset.kind, engine, asset.generation
        if (work := self._work.get(key)) is None:
            wanted = (part for part in PARTS.values() if self.run.detailed or not part.is_detail)
            work = self._work[key] = _Work([p for p in wanted if p.applies_to(asset)], self.rules_for(*key), {})
        return work

    def check(self, asset: Asset) -> Checked:
        outcome, asset_id = Outcome(), asset.id
        engine = asset.engine if isinstance(asset, Job) else None
        wanted, own_rules, element_rules = self._work_for(asset, engine)
        if type(asset) is not Asset or not asset.gaps:  # The stand-in for a damaged asset has nothing to check.
            run_rules(own_rules, (asset,), asset, asset_id, outcome)
        if isinstance(asset, Job):
            for element in (*asset.stages, *asset.links):
                view = type(element)
                if view not in element_rules:
                    element_rules[view] = self.rules_for(view, asset.kind, engine, asset.generation)
                if rules := element_rules[view]:
                    run_rules(rules, (element, asset), asset, asset_id, outcome)
            for unchecked in expressions_of(asset).unchecked:
                at, reason = unchecked.at, unchecked.reason
                outcome.unchecked.append(
                    ReportedUnchecked(EXPRESSIONS, at.owner.stage, at.owner.link, reason, at.location)
                )
        parts = {}
        for part in wanted:
            try:
                if items := part(asset):
                    parts[part.name] = items
            except Exception as error:
                outcome.fail(part.name, asset, asset_id, error)
        summary = summarise(asset, parts)
        if refused := parts.get(refusals.name):
            summary = evolve(summary, gaps=summary.gaps + refused)
        return Checked(summary, outcome)


def run_rules(
    rules: Sequence[Configured], arguments: tuple[object, ...], asset: Asset | Summary, asset_id: str, outcome: Outcome
) -> None:
    for rule in rules:
        try:
            if results := [*rule.check(*arguments)]:
                outcome.add(rule, asset_id, results)
        except Exception as error:
            outcome.fail(rule.name, asset, asset_id, error)
