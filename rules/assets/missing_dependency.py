"""A job, container, parameter set or routine that an asset uses is not in the input.

## Why it matters
The importer needs an asset's dependencies in the same ISX, or already in the project. Without them the reference is
left unbound. Nothing is known of the missing asset either: it may hold blockers of its own.

## What to do
Export again with dependent items included, or add the export that holds the asset. The import kit lists all that is
missing.
"""

from collections.abc import Iterator

from attrs import evolve

from dsmigrate.analysis.calls import Target, Use, Via, uses
from dsmigrate.analysis.commands import shell_commands, started_jobs
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.routine_jobs import started_by_routines
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Finding, Generation, RuleSet, Severity, Unchecked
from dsmigrate.rules import rule

PROJECT_DEFAULTS = "PROJDEF"


@rule(RuleSet.MIGRATION, Severity.ACTION, needs=[uses, shell_commands])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None] | Unchecked]:
    missing: dict[tuple[str | None, Target, str], Use] = {}
    for use in (*uses.of(asset), *started_by_routines(asset, estate), *_started_in_project(asset, estate)):
        if (use.name and estate.find(asset, use.target, use.name)) or not _is_exported(use, asset):
            continue
        if not use.name:
            yield Unchecked(use.at, f"it calls a {use.target} whose name is known only at run time")
        else:
            missing.setdefault((use.at.owner.stage, use.target, use.name), use)
    for (stage, target, name), use in missing.items():
        # A stage can use one name in many expressions, in an order that does not last.
        at = evolve(use.at.anchor, owner=evolve(use.at.owner, link=None), name=name)
        message = f"{stage or asset.name} uses the {target} {name}, which is not in the input"
        yield Finding(at, message, cause=f"missing {target} {name}", key=target)


def _started_in_project(asset: Summary, estate: Estate) -> Iterator[Use]:
    """The rule on commands reports each `dsjob` call, so one whose job is not known needs no further doubt."""
    for started in started_jobs(asset, estate):
        if started.job and started.project == asset.project:
            yield Use(started.at, Target.JOB, started.job, Via.COMMAND)


def _is_exported(use: Use, asset: Summary) -> bool:
    """A legacy stage holds its own copy of a connection, and a NextGen export holds no routine or project default."""
    if asset.generation is Generation.NEXTGEN:
        return use.target not in (Target.ROUTINE, Target.CONNECTION) and use.name != PROJECT_DEFAULTS
    return use.target is not Target.CONNECTION
