"""A macro gives another value on NextGen, or no longer exists.

## Why it matters
`DSJobName` gains the suffix `.DataStage job`, `DSHostName` is a pod's name, `DSProjectDirectory` holds the project's
id, and `DSJobInvocationId` reads `job run` when none is given. The job still runs, but file names, audit rows and keys
made from them change. A macro that is gone is an `action`.

## What to do
Use `DSFlowName` for the job's own name, and pass the others as parameters. Redesign what reads one that is gone.
"""

from collections.abc import Iterator
from functools import cache

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.facts import Function, Outcome, macros
from dsmigrate.analysis.parameter_uses import ParameterUse, Syntax, parameter_uses
from dsmigrate.model import Engine, Finding, Job, RuleSet, Severity
from dsmigrate.rules import rule


@cache
def _changed() -> dict[str, Function]:
    return {
        name.lower(): macro
        for macro in macros()
        for name in (macro.name, macro.pipeline)
        if name and macro.outcome is not Outcome.SAME
    }


@rule(RuleSet.MIGRATION, Severity.REVIEW, engines=(Engine.PARALLEL, Engine.SEQUENCE))
def check(job: Job) -> Iterator[Finding[ParameterUse]]:
    changed = _changed()
    found = {}
    for name, value, syntax in parameter_uses(job):
        if name.lower() in changed and syntax is Syntax.HASHES:
            found[value.address, name.lower()] = ParameterUse(name, value, syntax)
    for value, expression in expressions_of(job).parsed:
        for node in expression.names if "ds" in value.text.lower() else ():
            if node.name.lower() in changed:
                found[value.address, node.name.lower()] = ParameterUse(node.name, value, Syntax.EXPRESSION)
    variables = {variable.name for stage in job.stages for variable in stage.variables} if found else ()
    for use in found.values():
        if use.name in variables or job.parameter(use.name):
            continue
        macro = changed[use.name.lower()]
        is_gone = macro.outcome is Outcome.GONE
        fate = "does not exist on NextGen" if is_gone else "has another value on NextGen"
        yield Finding(
            use.at,
            f"{use.at.owner.stage or job.name} uses {macro.name}, which {fate}",
            use,
            Severity.ACTION if is_gone else None,
            key=macro.name,
        )
