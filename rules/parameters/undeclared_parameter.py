"""A property refers to a `#name#` that the job does not declare.

## Why it matters
Nothing replaces the reference, so the stage is given the text itself as its path, table or password. NextGen checks
references when it compiles the flow.

## What to do
Declare the parameter, add the member to its set, or correct the spelling. Names are case-sensitive.
"""

import re
from collections.abc import Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.facts import FunctionKind, function
from dsmigrate.analysis.parameter_uses import ParameterUse, Syntax, parameter_uses
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Engine, Finding, Job, Kind, RuleSet, Severity, Value
from dsmigrate.rules import rule

_FROM_THE_PROJECT = frozenset({"DSProjectARTOptions"})
"""The Designer writes it at the start of a job's advanced run-time options, and the engine fills it in."""


@summarised(Job, Engine.SEQUENCE)
def activities_named(job: Job) -> set[str]:
    """A sequence's properties can read an activity's results, as in `#Loop.$Counter#`."""
    qualifiers = {name.partition(".")[0] for value in job.parameterised for name in value.references if "." in name}
    return qualifiers & ({"vars"} if job.kind is Kind.PIPELINE else {stage.name for stage in job.stages})


@summarised(Job)
def open_references(job: Job) -> list[ParameterUse]:
    """Those that name no plain parameter of the job."""
    if not (uses := parameter_uses(job)):
        return []
    declared = {parameter.name for parameter in job.parameters if "." not in parameter.name} | _FROM_THE_PROJECT
    return [
        use for use in uses if use.name not in declared and use.syntax is Syntax.HASHES and not _is_sed_pattern(use)
    ]


@rule(RuleSet.MIGRATION, Severity.ACTION, engines=tuple(Engine), needs=[open_references])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    places: dict[str, list[Value]] = {}
    for name, at, _ in open_references.of(asset):
        places.setdefault(name, []).append(at)
    for name, values in places.items():
        if fault := _fault(name, asset, estate):
            first = min(values, key=lambda value: (value.owner.stage or "", value.owner.link or "", value.name))
            yield Finding(first, f"{first.owner.stage or asset.name} refers to #{name}#, but {fault}", key=name)


def _is_sed_pattern(use: ParameterUse) -> bool:
    """`sed 's#a#b#'` only looks like a reference."""
    return f"s#{use.name}#" in use.at.text and bool(re.search(rf"""['"\s;]s#{re.escape(use.name)}#.*#""", use.at.text))


def _fault(name: str, asset: Summary, estate: Estate) -> str | None:
    group, dot, member = name.partition(".")
    if not (parameter := asset.parameter(group)):
        is_macro = (known := function(name)) and known.kind is FunctionKind.MACRO
        is_known = is_macro or (dot and group in activities_named.of(asset))
        return None if is_known else f"{asset.name} has no {'parameter set' if dot else 'parameter'} {group}"
    if not parameter.is_set:
        return f"{group} is no parameter set" if dot else None
    return f"the set {group} has no member {member}" if dot and estate.lacks_member(asset, group, member) else None
