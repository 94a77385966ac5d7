"""A job holds hand-written job control code.

## Why it matters
NextGen does not run BASIC, and a flow has no place for this code. What it did before the stages started, such as
running other jobs or setting variables, no longer happens.

## What to do
Move the logic into a pipeline that runs the flow. Use Run DataStage job nodes for the jobs that the code started, and
Bash nodes with `cpdctl dsjob` for the rest.
"""

from collections.abc import Iterator

from dsmigrate.analysis.routine_calls import Site, basic_code, job_runs, program_of, routine_calls
from dsmigrate.language.basic import ParseError
from dsmigrate.language.basic.statements import Comment, flatten
from dsmigrate.model import Finding, Job, RuleSet, Severity, Unchecked
from dsmigrate.rules import rule


@rule(RuleSet.MIGRATION, Severity.ACTION)
def check(job: Job) -> Iterator[Finding[None] | Unchecked]:
    if not (code := basic_code(job)):
        return
    if isinstance(program := program_of(job), ParseError):
        yield Finding(code, f"{job.name} has job control code", unverified=True)
        yield Unchecked(code, f"the job control code does not parse, so what it calls is not known: {program}")
        return
    statements = sum(not isinstance(statement, Comment) for statement in flatten(program.body))
    if statements:
        jobs = sorted({run.name or "a job named at run time" for run in job_runs(job) if run.at == code})
        routines = sorted({call.name for call in routine_calls(job) if call.site is Site.BASIC and call.name})
        deeds = [f"{verb} {', '.join(names)}" for verb, names in (("attaches", jobs), ("calls", routines)) if names]
        size = f"{statements} statement{'s' * (statements > 1)}"
        yield Finding(code, "; it ".join([f"{job.name} has {size} of job control code", *deeds]), unverified=True)
