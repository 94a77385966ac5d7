"""The work that an estate needs, in hours."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import fsum
from operator import attrgetter
from typing import NamedTuple

from dsmigrate.model import JOBS, Kind, Scope, Severity
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.assumptions import Assumptions
from dsmigrate.plan.records import Band, Effort, Hours

PARTS = TESTING, REBUILDING, REPAIRS, SETUP, REVIEW = "testing", "rebuilding", "repairs", "setup", "review"
NO_HOURS = Hours(0, 0)
_FREE = NO_HOURS, REPAIRS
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
    shared, single = defaultdict(list), []
    for group in assessment.migration_groups:
        if group.severity is Severity.ADVICE:
            continue
        if group.cause or group.scope is Scope.ESTATE:
            shared[group.name].append(group)
        else:
            single.append(group)
    for rule, _, severity, scope, fix, fix_applies, _, assets in sorted(single, key=attrgetter("rule")):
        hours, part = prices[severity, scope]
        part = REBUILDING if rule == _REBUILD_RULE else part
        left, least = NO_HOURS if fix_applies else hours, NO_HOURS if fix else hours
        yield from [Task(part, [asset], left, hours, least, rule) for asset in assets]
    for cause, groups in shared.items():
        priced = [(prices[group.severity, group.scope], group) for group in groups]
        by_hand, _ = max([price for price, _ in priced])
        left, part = max([price for price, group in priced if not group.fix_applies], default=_FREE)
        least, _ = max([price for price, group in priced if not group.fix], default=_FREE)
        remaining = chain.from_iterable([group.assets for group in groups if not group.fix_applies])
        yield Task(part, list(dict.fromkeys(remaining)), left, by_hand, least, cause)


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
