"""A job from an old release relies on behaviour that the engine has since changed.

## Why it matters
Before 8.5, a Transformer dropped or rejected a row when an expression met a null; now the row passes, with a null
result. Before 9.1, one month after 31 January was 3 March; now it is 28 February. The job runs, with other output.

## What to do
Compare the output of both engines on data that holds nulls and month ends. Handle the nulls in the expression, or turn
on the Transformer's legacy null processing. Set `APT_DATE_ADD_ROLLOVER` to keep the old month arithmetic.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.facts import Trait, has_trait
from dsmigrate.language.expression import Call, Name, Number
from dsmigrate.model import Engine, Finding, Generation, Job, RuleSet, Severity
from dsmigrate.rules import rule

NEW_NULLS, NEW_MONTHS = (8, 5), (9, 1)
MAX_NAMED = 3
_OFFSETS = frozenset({"dateoffsetbycomponents", "timestampoffsetbycomponents"})


@rule(RuleSet.MIGRATION, Severity.REVIEW, engines=[Engine.PARALLEL], generation=Generation.LEGACY)
def check(job: Job) -> Iterator[Finding[None]]:
    if (version := _release(job.version)) and version < NEW_MONTHS and expressions_of(job).computed:
        if version < NEW_NULLS:
            yield from _null_handling(job)
        yield from _month_arithmetic(job)


@lru_cache(maxsize=64)
def _release(version: str) -> tuple[int, int] | None:
    return (int(found[1]), int(found[2])) if (found := re.match(r"(\d+)\.(\d+)", version)) else None


def _null_handling(job: Job) -> Iterator[Finding[None]]:
    transformers = {stage.name: stage for stage in job.stages if stage.type == "CTransformerStage"}
    inputs = (link for stage in transformers.values() for link in stage.inputs)
    nullable = {f"{link.name}.{column.name}" for link in inputs for column in link.columns if column.nullable}
    exposed: dict[str | None, set[str]] = defaultdict(set)
    for value, expression in expressions_of(job).computed:
        guards = (call.arguments[0] for call in expression.calls if call.arguments and _guards(call))
        names = {node.name for node in expression.names} - {node.name for node in guards if isinstance(node, Name)}
        exposed[value.owner.stage] |= names & nullable
    for name, stage in transformers.items():
        if columns := sorted(exposed[name]):
            more = f" and {len(columns) - MAX_NAMED} more" if len(columns) > MAX_NAMED else ""
            listed = ", ".join(columns[:MAX_NAMED]) + more
            message = f"{name} computes with nullable {listed}; in {job.version} a null dropped the row, now it passes"
            yield Finding(stage, message, cause="null handling before 8.5", key="nulls")


def _guards(call: Call) -> bool:
    return has_trait(call.name, Trait.NULL_TEST) or has_trait(call.name, Trait.NULL_HANDLER)


def _month_arithmetic(job: Job) -> Iterator[Finding[None]]:
    for value, expression in expressions_of(job).computed:
        if any(call.function in _OFFSETS and _moves_months(call) for call in expression.calls):
            message = f"{value.name} adds months or years; in {job.version} the 31st ran over into the next month"
            yield Finding(value, message, cause="month arithmetic before 9.1", key="months")


def _moves_months(call: Call) -> bool:
    return not all(isinstance(offset, Number) and not offset.value.strip("0.") for offset in call.arguments[1:3])
