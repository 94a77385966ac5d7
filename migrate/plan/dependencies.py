"""Which asset uses which: by a stage, an expression, BASIC or a `dsjob` command."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dsmigrate.analysis.calls import Target, uses
from dsmigrate.analysis.commands import StartedJob, started_jobs
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.routine_jobs import started_by_routines
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import JOBS


class Dependency(NamedTuple):
    user: Summary
    target: Target
    name: str
    """Empty when it is known only at run time."""
    used: Sequence[Summary]
    """Every design that the name may mean; none if it is not in the input."""


@remembered
def dependencies(estate: Estate) -> list[Dependency]:
    found = []
    for user in estate.assets:
        if own := uses.of(user):
            for target, name in {(use.target, use.name): None for use in (*own, *started_by_routines(user, estate))}:
                found.append(Dependency(user, target, name, estate.find(user, target, name)))
        for started in started_jobs(user, estate):
            found.append(Dependency(user, Target.JOB, started.job, _started(started, user, estate)))
    return found


def _started(started: StartedJob, user: Summary, estate: Estate) -> list[Summary]:
    """A command can reach another project. Where that is known only at run time, the caller's own is likeliest."""
    named = [job for job in jobs_by_name(estate).get(started.job.casefold(), ()) if job.name == started.job]
    project = (started.project or user.project).casefold()
    in_project = [job for job in named if job.project.casefold() in (project, "")]
    return in_project if in_project or started.project else named


@remembered
def jobs_by_name(estate: Estate) -> Mapping[str, Sequence[Summary]]:
    """By the name's `casefold`."""
    named = defaultdict(list)
    for asset in estate.assets:
        if asset.kind in JOBS:
            named[asset.name.casefold()].append(asset)
    return dict(named)


@remembered
def users_by_id(estate: Estate) -> Mapping[str, Sequence[str]]:
    """The ids of the other assets that use each one directly."""
    users: dict[str, dict[str, None]] = defaultdict(dict)
    for dependency in dependencies(estate):
        for used in dependency.used:
            if used is not dependency.user:
                users[used.id][dependency.user.id] = None
    return {used: list(found) for used, found in users.items()}
