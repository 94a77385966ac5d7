"""A property refers to a `#name#` that the job does not declare.

## Why it matters
Nothing replaces the reference, so the stage is given the text itself as its path, table or password. NextGen checks
references when it compiles the flow.

## What to do
Declare the parameter, add the member to its set, or correct the spelling. Names are case-sensitive.
"""

import re
from collections.abc import Iterable, Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.facts import FunctionKind, function
from dsmigrate.analysis.parameter_uses import ParameterUse, Syntax, parameter_uses
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Engine, Finding, Job, Kind, RuleSet, Severity
from dsmigrate.rules import rule

_FROM_THE_PROJECT = frozenset({"DSProjectARTOptions"})
"""The Designer writes it at the start of a job's advanced run-time options, and the engine fills it in."""


@summarised(Job, Engine.SEQUENCE)
def activities_named(job: Job) -> set[str]:
    """A sequence's properties can read an activity's results, as in `#Loop.$Counter#`."""
    qualifiers = {name.partition(".")[0] for value in job.parameterised for name in value.references if "." in name}
    return qualifiers & ({"vars"} if job.kind is Kind.PIPELINE else {stage.name for stage in job.stages})


@summarised(Job)
def open_references(job: Job) -> Iterable[ParameterUse]:
    """The first use of each name that is no plain parameter of the job."""
    if not (uses := parameter_uses(job)):
        return ()
    declared = {parameter.name for parameter in job.parameters if "." not in parameter.name} | _FROM_THE_PROJECT
    firsts: dict[str, ParameterUse] = {}
    for use in uses:
        if use.name not in declared and use.syntax is Syntax.HASHES and not _is_sed_pattern(use):
            known = firsts.get(use.name)
            firsts[use.name] = min(known, use, key=_place) if known else use
    return firsts.values()


def _place(use: ParameterUse) -> tuple[str, str, str]:
    return use.at.owner.stage or "", use.at.owner.link or "", use.at.name


@rule(RuleSet.MIGRATION, Severity.ACTION, engines=tuple(Engine), needs=[open_references])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for name, first, _ in open_references.of(asset):
        if fault := _fault(name, asset, estate):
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
