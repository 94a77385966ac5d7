"""What may not need to move at all."""

from collections import defaultdict
from datetime import date

from dsmigrate.analysis.metrics import signatures
from dsmigrate.model import CONTAINERS, JOBS, Kind
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.dependencies import users_by_id
from dsmigrate.plan.records import Idle, Retirement
from dsmigrate.plan.runs import jobs_named, last_runs

_CALLABLE = JOBS | CONTAINERS | {Kind.ROUTINE, Kind.PARAMETER_SET}


def retirement_of(assessment: Assessment) -> Retirement:
    estate = assessment.estate
    designs = defaultdict(list)
    for asset in estate.having(signatures):
        for signature in signatures.of(asset):
            designs[signature].append(asset.id)
    # From the file and not the clock: an old file would otherwise make every job look idle.
    latest = max([run.last_run for run in assessment.runs if run.last_run], default=None)
    ran = last_runs(assessment)
    running = {job for job, day in ran.items() if day and latest and not _is_a_year_before(day, latest)}
    users = users_by_id(estate)
    return Retirement(
        [copies for copies in designs.values() if copies[1:]],
        [a.id for a in assessment.assets if a.kind in _CALLABLE and a.id not in users and a.id not in running],
        [Idle(job, ran[job]) for job in sorted(ran.keys() - running)],
        latest,
        _idle_note(latest) if assessment.runs else "",
        sorted({run.job for run in assessment.runs if not jobs_named(run.job, run.project, estate)}),
    )


def _is_a_year_before(day: date, latest: date) -> bool:
    return (day.year + 1, day.month, day.day) <= (latest.year, latest.month, latest.day)


def _idle_note(latest: date | None) -> str:
    if latest is None:
        return "The runs file gives no date to count a year back from."
    return f"The year counts back from {latest}, the latest run in the runs file."
