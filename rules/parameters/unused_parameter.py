"""Nothing in a job uses one of its parameters.

## Why it matters
Every caller and operator must still supply it, and may believe that it has an effect. Environment variables and
parameter sets, which can hold them, act without being named and are left aside.

## What to do
Remove it, unless a schema file, a SQL file or a routine that is not in the input reads it.
"""

import re
from collections.abc import Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.flow import reached
from dsmigrate.analysis.parameter_uses import parameter_uses
from dsmigrate.analysis.routine_calls import routine_calls
from dsmigrate.analysis.routines import routine_design, routines_named
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Finding, Job, Kind, RuleSet
from dsmigrate.rules import rule

_WORD = re.compile(r"\w+")


@summarised(Job)
def unnamed_parameters(job: Job) -> list[str]:
    if not job.parameters or job.gaps:
        return []
    used = {use.name for use in parameter_uses(job)}
    unused = [p.name for p in job.parameters if not (p.name in used or p.is_set or p.is_environment_variable)]
    mentioned = set(_WORD.findall(_searched_text(job))) if unused else ()
    return [name for name in unused if name not in mentioned]


@rule(RuleSet.QUALITY, needs=[unnamed_parameters])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    if names := set(unnamed_parameters.of(asset)):
        looked_up = _words_in_routines(asset, estate)
        for parameter in asset.parameters:
            if parameter.name in names and parameter.name not in looked_up:
                yield Finding(parameter, f"{asset.name} does not use its parameter {parameter.name}")


def _words_in_routines(asset: Summary, estate: Estate) -> set[str]:
    """A routine can read the parameters of the job that calls it, with `DSGetParamInfo`."""

    def called(user: Summary) -> Iterator[Summary]:
        return (routine for call in routine_calls.of(user) for routine in routines_named(estate, user, call.name))

    sources = (design.source.text for design in map(routine_design, reached(called(asset), called)) if design)
    return {word for source in sources if "dsgetparaminfo" in source.lower() for word in _WORD.findall(source)}


def _searched_text(job: Job) -> str:
    """Some properties take a bare name, and so do a Bash node's script and the calls that look a parameter up."""
    texts = [text for properties in job.all_properties for text in properties.texts.values()]
    if job.kind is not Kind.PIPELINE:
        texts += [value.text for value in job.expressions if '"' in value.text or "'" in value.text]
    return " ".join(texts)
