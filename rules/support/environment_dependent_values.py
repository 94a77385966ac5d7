"""A job's results depend on the engine's time zone or default character map.

## Why it matters
A new engine usually runs in UTC, and a new project reads and writes text as UTF-8. If the old ones did not, load dates
move by hours, and accented letters are garbled or refused, with no change to the job.

## What to do
Give the new engine the old one's time zone, and the new project the old default map (`cpdctl dsjob
update-ds-settings`). Each is done once, for every job.
"""

from collections.abc import Iterator

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.facts import Trait, has_trait
from dsmigrate.model import Engine, Finding, Generation, Job, RuleSet, Scope, Severity, SqlType, Stage
from dsmigrate.model.columns import STRINGS
from dsmigrate.model.views.extensions import names_character_map
from dsmigrate.rules import rule

TIME_ZONE, CHARACTER_MAP = "time zone", "default character map"
_STARTED = "DSJobStart"
_TEXT_FILES = frozenset({"PxSequentialFile", "PxFileSet", "PxCFF", "PxExternalSource", "PxExternalTarget"})
_UNICODE = frozenset({SqlType.NCHAR, SqlType.NVARCHAR, SqlType.LONGNVARCHAR})


@rule(RuleSet.MIGRATION, Severity.REVIEW, engines=[Engine.PARALLEL, Engine.SEQUENCE], generation=Generation.LEGACY)
def check(job: Job) -> Iterator[Finding[None]]:
    if clocks := _clock_readings(job):
        yield _finding(job, f"{job.name} reads the clock with {', '.join(clocks)}", TIME_ZONE)
    if not names_character_map(job.properties):
        stages = sorted([stage.name for stage in job.stages if stage.type in _TEXT_FILES and _converts_text(stage)])
        if stages:
            yield _finding(job, f"{job.name} has Unicode columns in the files of {', '.join(stages)}", CHARACTER_MAP)


def _finding(job: Job, fact: str, setting: str) -> Finding[None]:
    return Finding(job, f"{fact}, so it depends on the {setting}", scope=Scope.ESTATE, cause=setting, key=setting)


def _clock_readings(job: Job) -> list[str]:
    names = {name for value in job.parameterised if _STARTED in value.text for name in value.references}
    functions = set()
    for _, expression in expressions_of(job).parsed:
        for call in expression.calls:
            functions.add(call.name)
        if "@" in expression.text or _STARTED in expression.text:
            names.update([node.name for node in expression.names])
    if not (names or functions):
        return []
    candidates = functions | {name for name in names if name.startswith("@")}
    macros = [name for name in names if name.startswith(_STARTED)]
    return sorted([*macros, *[name for name in candidates if has_trait(name, Trait.SYSTEM_TIME)]])


def _converts_text(stage: Stage) -> bool:
    """Other string columns are bytes, which pass through whatever the map."""
    for link in stage.inputs + stage.outputs:
        for column in link.columns:
            if column.type in _UNICODE or (column.extended and column.type in STRINGS):
                return not any(map(names_character_map, stage.all_properties))
    return False
