"""Checks the assets of a batch of pieces, keeping only findings and summaries. This is a worker's job."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.limits import refusals
from dsmigrate.analysis.summary import Summary, summarise
from dsmigrate.engine.catalogue import Catalogue, Configured
from dsmigrate.engine.discovery import parts_with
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


_Call = tuple[tuple[object, ...], Asset | Summary, str, Outcome]
"""A rule's arguments, then the asset, its id and its outcome."""


class Checker:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.catalogue = Catalogue(run)
        self._parts = [part for part in parts_with(run.plugins) if run.detailed or not part.is_detail]
        self._rules: dict[tuple[type, Kind, Engine | None, Generation], list[Configured]] = {}

    def __reduce__(self) -> tuple[type[Checker], tuple[Run]]:
        return type(self), (self.run,)

    def __call__(self, pieces: Sequence[Piece], held: Sequence[Sequence[Read]]) -> list[list[Scanned]]:
        checked = iter(self.check([found for each in held for found in each if isinstance(found, Asset)]))
        return [[next(checked) if isinstance(found, Asset) else found for found in each] for each in held]

    def rules_for(self, subject: type, kind: Kind, engine: Engine | None, generation: Generation) -> list[Configured]:
        key = subject, kind, engine, generation
        if key not in self._rules:
            self._rules[key] = [
                active
                for active in self.catalogue.active.values()
                if issubclass(subject, active.rule.subject_type) and active.rule.applies_to(kind, engine, generation)
            ]
        return self._rules[key]

    def check(self, assets: Sequence[Asset]) -> list[Checked]:
        """Each rule runs on all the assets in turn, which a processor does faster than all rules on each asset."""
        outcomes = [Outcome(unchecked=_unparsed(asset)) for asset in assets]
        summaries = self._summaries(assets, outcomes)
        for rule, calls in self._calls(assets, outcomes).items():
            run_rule(rule, calls)
        return [*map(Checked, summaries, outcomes, strict=True)]

    def _calls(self, assets: Sequence[Asset], outcomes: Sequence[Outcome]) -> dict[Configured, list[_Call]]:
        calls: dict[Configured, list[_Call]] = {rule: [] for rule in self.catalogue.active.values()}
        for asset, outcome in zip(assets, outcomes, strict=True):
            if type(asset) is Asset and asset.gaps:  # The stand-in for a damaged asset has nothing to check.
                continue
            asset_id, kind, generation, engine = asset.id, asset.kind, asset.generation, None
            subjects: list[tuple[object, ...]] = [(asset,)]
            if isinstance(asset, Job):
                engine = asset.engine
                subjects += [(element, asset) for element in (*asset.stages, *asset.links)]
            for arguments in subjects:
                call = arguments, asset, asset_id, outcome
                for rule in self.rules_for(type(arguments[0]), kind, engine, generation):
                    calls[rule].append(call)
        return calls

    def _summaries(self, assets: Sequence[Asset], outcomes: Sequence[Outcome]) -> list[Summary]:
        gathered: list[dict[str, tuple[Any, ...]]] = [{} for _ in assets]
        for part in self._parts:
            for asset, outcome, parts in zip(assets, outcomes, gathered, strict=True):
                try:
                    if items := part(asset):
                        parts[part.name] = items
                except Exception as error:
                    outcome.fail(part.name, asset, asset.id, error)
        return [*map(_summary, assets, gathered, strict=True)]


def _summary(asset: Asset, parts: dict[str, tuple[Any, ...]]) -> Summary:
    summary = summarise(asset, parts)
    return evolve(summary, gaps=summary.gaps + parts[refusals.name]) if refusals.name in parts else summary


def _unparsed(asset: Asset) -> list[ReportedUnchecked]:
    return [
        ReportedUnchecked(EXPRESSIONS, each.at.owner.stage, each.at.owner.link, each.reason, each.at.location)
        for each in (expressions_of(asset).unchecked if isinstance(asset, Job) else ())
    ]


def run_rule(rule: Configured, calls: Iterable[_Call]) -> None:
    check = rule.check
    for arguments, asset, asset_id, outcome in calls:
        try:
            if results := [*check(*arguments)]:
                outcome.add(rule, asset_id, results)
        except Exception as error:
            outcome.fail(rule.name, asset, asset_id, error)
