"""The work that an estate needs, in hours."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import fsum
from typing import NamedTuple

from dsmigrate.model import JOBS, Kind, Safety, Scope, Severity
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.assumptions import Assumptions
from dsmigrate.plan.records import Band, Effort, Hours

PARTS = TESTING, REBUILDING, REPAIRS, SETUP, REVIEW = "testing", "rebuilding", "repairs", "setup", "review"
NO_HOURS = Hours(0, 0)
_FREE = NO_HOURS, REPAIRS
_Grade = tuple[Severity, Scope, Safety | None, bool]
_BANDS = tuple(Band)
_REBUILT = (Kind.SERVER_JOB, Kind.MAINFRAME_JOB)
_REBUILD_RULE = "unsupported-job-type"
"""Clearing this blocker and rebuilding the job are one piece of work."""


class Task(NamedTuple):
    """One piece of work: a job's test, a finding, or all the findings that share a cause."""

    part: str
    assets: Sequence[str]
    hours: Hours
    """After `fix`."""
    by_hand: Hours
    after_unsafe_fix: Hours
    cause: str = ""


def band_of(points: int, assumptions: Assumptions) -> Band:
    return _BANDS[bisect_right(assumptions.band_points, points)]


def added(hours: Iterable[Hours]) -> Hours:
    lows, highs = zip(NO_HOURS, *hours, strict=True)
    return Hours(round(fsum(lows), 2), round(fsum(highs), 2))


def tasks_of(assessment: Assessment) -> list[Task]:
    return [*_job_tasks(assessment), *_finding_tasks(assessment)]


def _job_tasks(assessment: Assessment) -> Iterator[Task]:
    assumptions = assessment.assumptions
    testing = {band: Hours(*getattr(assumptions, f"{band}_hours")) for band in Band}
    for asset in assessment.assets:
        if asset.kind in JOBS:
            points = asset.size.points
            hours = testing[band_of(points, assumptions)]
            yield Task(TESTING, [asset.id], hours, hours, hours)
            if asset.kind in _REBUILT:
                hours = Hours(*[points * each for each in assumptions.rebuild_hours])
                yield Task(REBUILDING, [asset.id], hours, hours, hours, _REBUILD_RULE)


def _finding_tasks(assessment: Assessment) -> Iterator[Task]:
    weights = assessment.assumptions
    prices = {
        (severity, scope): (Hours(*hours), part)
        for scope in Scope
        for severity, hours, part in [
            (Severity.BLOCKER, weights.blocker_hours, REPAIRS),
            (Severity.ACTION, weights.setup_hours, SETUP)
            if scope is Scope.ESTATE
            else (Severity.ACTION, weights.action_hours, REPAIRS),
            (Severity.REVIEW, weights.review_hours, REVIEW),
        ]
    }
    shared: dict[str, tuple[set[_Grade], dict[str, None]]] = defaultdict(lambda: (set(), {}))
    advice, estate = Severity.ADVICE, Scope.ESTATE
    for asset in assessment.assets:
        for finding in asset.migration_findings:
            if finding.waiver or finding.severity is advice:
                continue
            if finding.cause or finding.scope is estate:
                grades, assets = shared[finding.cause or finding.rule]
                grades.add((finding.severity, finding.scope, finding.fix, finding.fix_applies))
                if not finding.fix_applies:
                    assets[asset.id] = None
                continue
            hours, part = prices[finding.severity, finding.scope]
            part = REBUILDING if finding.rule == _REBUILD_RULE else part
            left = NO_HOURS if finding.fix_applies else hours
            yield Task(part, [finding.asset], left, hours, NO_HOURS if finding.fix else hours, finding.rule)
    for cause, (grades, assets) in shared.items():
        priced = [(prices[severity, scope], fix, applies) for severity, scope, fix, applies in grades]
        by_hand, _ = max([price for price, _, _ in priced])
        left, part = max([price for price, _, applies in priced if not applies], default=_FREE)
        least, _ = max([price for price, fix, _ in priced if not fix], default=_FREE)
        yield Task(part, list(assets), left, by_hand, least, cause)


def effort_of(tasks: Sequence[Task]) -> Effort:
    parts = {part: added([task.hours for task in tasks if task.part == part]) for part in PARTS}
    total = added(parts.values())
    by_hand, least = added([task.by_hand for task in tasks]), added([task.after_unsafe_fix for task in tasks])
    return Effort(total, parts, _less(by_hand, total), _less(total, least))


def _less(hours: Hours, taken: Hours) -> Hours:
    return Hours(max(round(hours.low - taken.low, 2), 0), max(round(hours.high - taken.high, 2), 0))


def shares_of(tasks: Iterable[Task]) -> dict[str, Hours]:
    """Each asset's hours, unrounded, with shared work split evenly."""
    lows: dict[str, float] = defaultdict(float)
    highs: dict[str, float] = defaultdict(float)
    for _, assets, (low, high), _, _, _ in tasks:
        if len(assets) > 1:
            low, high = low / len(assets), high / len(assets)
        for asset in assets:
            lows[asset] += low
            highs[asset] += high
    return {asset: Hours(low, highs[asset]) for asset, low in lows.items()}
