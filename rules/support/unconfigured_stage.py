"""A stage has no links, or lacks a setting that it needs.

## Why it matters
The job was saved unfinished, or a stage was left behind. It does not compile on either engine, and an import that
compiles its flows reports it as failed.

## What to do
Complete or delete the stage. If the job is not in use, leave it out of the export.
"""

from collections.abc import Iterator

from dsmigrate.model import Engine, Finding, Job, Kind, RuleSet, Severity, Stage
from dsmigrate.model.views import activities, databases, extensions, files, processing
from dsmigrate.rules import rule

_WORK_ALONE = frozenset({"PxSurrogateKeyGeneratorN", "STPPX", "STP", "CContainerStage", "CCommandStage", "JavaStagePX"})
_NEED_KEYS = frozenset({"PxJoin", "PxMerge", "PxSort", "PxRemDup"})
_NEED_FILES = (files.SequentialFile, files.DataSet, files.FileSet)
# For other products, a missing table may be one under a key that has not been seen.
_KNOWN_DATABASES = frozenset({"oracle", "db2", "odbc", "jdbc", "netezza", "snowflake"})


@rule(RuleSet.MIGRATION, Severity.ACTION, engines=[Engine.PARALLEL, Engine.SEQUENCE])
def check(job: Job) -> Iterator[Finding[None]]:
    if job.gaps:  # What could not be read may be what seems to be missing.
        return
    is_sequence = job.engine is Engine.SEQUENCE
    for stage in job.stages:
        if lack := _lack_of_activity(stage, job) if is_sequence else _lack_of_stage(stage):
            yield Finding(stage, f"{stage.name} has no {lack}")


def _lack_of_stage(stage: Stage) -> str:
    if not stage.inputs and not stage.outputs:
        return "" if stage.type in _WORK_ALONE else "links"
    if isinstance(stage, _NEED_FILES):
        return "" if stage.files or extensions.is_on_connection(stage) else "file"
    if stage.type in _NEED_KEYS and isinstance(stage, processing.KeyedStage):
        return "" if stage.key_names else "key"
    if isinstance(stage, extensions.Generic) and not stage.operator:
        return "operator"
    if type(stage) is databases.Connector and stage.product in _KNOWN_DATABASES:
        is_set = (transfer.table or transfer.row_statements or transfer.procedure for transfer in stage.transfers)
        return "" if all(is_set) else "table or SQL"
    return ""


def _lack_of_activity(stage: Stage, job: Job) -> str:
    """An activity without links simply starts with its sequence."""
    match stage:
        case activities.JobActivity() if not stage.job and not stage.is_computed(stage.job):
            return "job"
        case activities.CommandActivity() if not stage.command and not stage.is_computed(stage.command):
            return "script" if job.kind is Kind.PIPELINE else "command"
        case activities.WaitForFile() if not stage.path and not stage.is_computed(stage.path):
            return "file to wait for"
        case _:
            return ""
