"""The migration plan of an assessment."""

from collections import Counter
from typing import NamedTuple

from dsmigrate.analysis.facts import Support, stage_type
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.metrics import stage_types
from dsmigrate.model import JOBS, Engine
from dsmigrate.model.findings import READINESS_RANK
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.assumptions import Assumption, described
from dsmigrate.plan.baseline import Baseline
from dsmigrate.plan.causes import causes_of
from dsmigrate.plan.effort import band_of, effort_of, shares_of, tasks_of
from dsmigrate.plan.graph import Graph, graph_of
from dsmigrate.plan.readiness import forecasts, tally
from dsmigrate.plan.records import (
    Band,
    Cause,
    Effort,
    Hours,
    JobPlan,
    Outlook,
    Progress,
    Retirement,
    RollUp,
    StageSupport,
    Wave,
)
from dsmigrate.plan.retirement import retirement_of
from dsmigrate.plan.roll_ups import roll_ups_of
from dsmigrate.plan.totals import totals_of
from dsmigrate.plan.waves import schedule_of

UNKNOWN_SUPPORT = "unknown"


class Plan(NamedTuple):
    readiness: Outlook
    causes: list[Cause]
    """The most rewarding first."""
    bands: dict[Band, int]
    effort: Effort
    assumptions: list[Assumption]
    jobs: dict[str, JobPlan]
    waves: list[Wave]
    retirement: Retirement
    roll_ups: dict[str, list[RollUp]]
    """By `area` and `steward`, which can overlap; without a glossary, by `project` and `folder`."""
    stage_support: list[StageSupport]
    """The least supported first."""
    progress: Progress | None
    graph: Graph


@remembered
def plan_of(assessment: Assessment) -> Plan:
    graph = graph_of(assessment.estate)
    tasks = tasks_of(assessment)
    shares = shares_of(tasks)
    schedule = schedule_of(assessment, graph, tasks)
    fixed, all_fixed = forecasts(assessment)
    causes = causes_of(assessment, tasks)
    jobs = {}
    for asset in assessment.assets:
        if asset.kind in JOBS:
            job, size = asset.id, asset.size
            band = band_of(points := size.points, assessment.assumptions)
            low, high = shares[job]
            hours = Hours(round(low, 2), round(high, 2))
            jobs[job] = JobPlan(
                job, size.stages, points, band, fixed[job], all_fixed[job], hours, *schedule.places[job]
            )
    bands = Counter([job.band for job in jobs.values()])
    return Plan(
        Outlook(
            totals_of(assessment).job_readiness,
            tally([fixed[job] for job in jobs]),
            tally([all_fixed[job] for job in jobs]),
        ),
        causes.ranked,
        {band: bands[band] for band in Band},
        effort_of(tasks),
        described(assessment.assumptions),
        jobs,
        schedule.waves,
        retirement_of(assessment),
        roll_ups_of(assessment, fixed, shares, causes.gravest),
        _stage_support(assessment),
        _progress(assessment, assessment.baseline) if assessment.baseline else None,
        graph,
    )


def _stage_support(assessment: Assessment) -> list[StageSupport]:
    counts = Counter(
        [(pair, asset.engine) for asset in assessment.estate.having(stage_types) for pair in stage_types.of(asset)]
    )
    merged: dict[tuple[str, str, str, bool], list[int]] = {}
    for ((name, stages), engine), assets in counts.items():
        facts = stage_type(name, engine or Engine.PARALLEL)
        known = (facts.label, facts.support, facts.documented) if facts else (name, UNKNOWN_SUPPORT, False)
        merged.setdefault((name, *known), []).extend([stages] * assets)
    order = [UNKNOWN_SUPPORT, *reversed(Support)]
    rows = [StageSupport(*known, sum(found), len(found)) for known, found in merged.items()]
    return sorted(rows, key=lambda row: (order.index(row.support), -row.stages, row))


def _progress(assessment: Assessment, baseline: Baseline) -> Progress:
    before = {job: readiness for job, (kind, readiness) in baseline.assets.items() if kind in JOBS}
    now = {asset.id: asset.readiness for asset in assessment.assets if asset.kind in JOBS}
    steps = [READINESS_RANK[now[job]] - READINESS_RANK[before[job]] for job in now.keys() & before.keys()]
    findings = [*assessment.findings, *[finding for asset in assessment.assets for finding in asset.migration_findings]]
    standing = {finding.fingerprint for finding in findings if not finding.waiver}
    # A rule that did not run this time has resolved nothing.
    gone = [
        asset for key, (rule, asset) in baseline.findings.items() if key not in standing and rule in assessment.rules
    ]
    whole = {asset.id for asset in assessment.estate.assets if not asset.gaps} - {f.asset for f in assessment.failures}
    resolved = sum(asset in whole for asset in gone)
    return Progress(
        tally(before.values()),
        sum(step > 0 for step in steps),
        sum(step < 0 for step in steps),
        len(now.keys() - before.keys()),
        len(before.keys() - now.keys()),
        resolved,
        len(gone) - resolved,
        totals_of(assessment).new,
    )
