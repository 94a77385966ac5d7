"""An expression of a sequence may not mean the same in a pipeline.

## Why it matters
The importer rewrites BASIC as CEL. A function that it cannot map silently gives "1". CEL also has types: it drops the
remainder when it divides integers, and it does not take text for a number, as BASIC does. IBM's list of pipeline
functions is not complete, so a function that is reported here may still work.

## What to do
After the import, read each of these expressions in the pipeline and test it. Import with
`--migrate-to-datastage-division` to keep BASIC's division, and add `int()` or `string()` where types meet. Replace a
job control function with a Bash node that calls `cpdctl dsjob`.
"""

from collections.abc import Iterator

from dsmigrate.analysis.coercions import Types
from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.facts import FunctionKind, Place, function
from dsmigrate.language.expression import Expression
from dsmigrate.model import Finding, Job, Kind, RuleSet, Severity, Value
from dsmigrate.model.views.activities import expression_label
from dsmigrate.rules import rule


@rule(RuleSet.MIGRATION, Severity.REVIEW, kinds=[Kind.SEQUENCE])
def check(job: Job) -> Iterator[Finding[None]]:
    if computed := [parsed for parsed in expressions_of(job).computed if len(parsed.expression.nodes) > 1]:
        types = Types(job)
        for value, expression in computed:
            yield from _functions(value, expression)
            risks = sorted(set(types.coercions(expression)))
            if expression.divides:
                risks.insert(0, "divides, which drops the remainder in a pipeline")
            yield from (Finding(value, f"{expression_label(value)} {risk}", key=risk) for risk in risks)


def _functions(value: Value, expression: Expression) -> Iterator[Finding[None]]:
    for known in dict.fromkeys(function(call.name) for call in expression.calls):
        if known is None or known.pipeline or Place.BASIC not in known.places:
            continue
        calls, cause = f"{expression_label(value)} calls {known.name}", f"function {known.name}"
        if known.kind is FunctionKind.JOB_CONTROL:
            message = f"{calls}, a job control function that pipelines lack"
            yield Finding(value, message, severity=Severity.ACTION, cause=cause, key=known.name)
        elif known.kind is FunctionKind.FUNCTION:
            yield Finding(value, f"{calls}, which has no known pipeline equivalent", cause=cause, key=known.name)
