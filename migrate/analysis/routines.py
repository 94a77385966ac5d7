"""The routines of an estate: their designs, who calls them, and what a call comes to on NextGen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.routine_calls import Origin, RoutineCall, Site, routine_calls
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Engine, Finding, Generation, Job, Kind, ParameterType, Routine, RoutineType, Severity, Value
from dsmigrate.model.secrets import MASK, Secret, is_secret_name
from dsmigrate.model.views.activities import RoutineActivity


class RoutineDesign(NamedTuple):
    type: RoutineType
    arguments: tuple[str, ...]
    source: Value


@summarised(Routine)
def routine_designs(routine: Routine) -> Iterator[RoutineDesign]:
    yield RoutineDesign(routine.type, routine.arguments, routine.source)


def routine_design(routine: Summary) -> RoutineDesign | None:
    """None for a routine that could not be read."""
    return next(iter(routine_designs.of(routine)), None)


@summarised(Job, Engine.SEQUENCE)
def arguments_read(job: Job) -> Iterator[tuple[str, str]]:
    """Each routine, with an argument that a later step reads as `Activity.Argument`."""
    if routines := {activity.name: activity.routine_name for activity in job.stages_of(RoutineActivity)}:
        names = [name for value in job.parameterised for name in value.references]
        names += [node.name.strip("#") for _, expression in expressions_of(job).parsed for node in expression.names]
        for activity, _, argument in sorted({name.partition(".") for name in names}):
            if activity in routines and argument and not argument.startswith("$"):
                yield routines[activity], argument


def read_back(estate: Estate, routine: Summary) -> set[str]:
    """The arguments whose final values some caller uses."""
    users = {user for user, _ in callers(estate, routine)}
    return {argument for user in users for name, argument in arguments_read.of(user) if name == routine.name}


def given_secrets(estate: Estate, routine: Summary, design: RoutineDesign) -> Iterator[str]:
    """The arguments that some caller fills with a password."""
    for user, call in callers(estate, routine):
        for position, argument in enumerate(call.arguments):
            if _may_pass_secret(argument.text, user, estate):
                if call.site is Site.ACTIVITY:
                    yield argument.name.removeprefix(f"{routine.name}_")  # As a pipeline's node names it.
                else:
                    yield from design.arguments[position : position + 1]


def _may_pass_secret(text: str, user: Summary, estate: Estate) -> bool:
    words = set(re.findall(r"\$?\w+", text))
    sets = (found for word in words for found in estate.find(user, Target.PARAMETER_SET, word))
    named = (parameter for asset in (user, *sets) for parameter in asset.parameters if parameter.name in words)
    return (
        MASK in text
        or any(map(is_secret_name, words))
        or any(it.type is ParameterType.ENCRYPTED or isinstance(it.default, Secret) for it in named)
    )


def routines_named(estate: Estate, user: Summary, name: str) -> list[Summary]:
    """As `Estate.find`, but a NextGen asset can mean the legacy routine that it was imported without."""
    is_imported = user.generation is Generation.NEXTGEN
    return [
        routine
        for routine in _by_name(estate).get(name, ())
        if is_imported or routine.project == user.project or not routine.project or not user.project
    ]


def callers(estate: Estate, routine: Summary) -> Sequence[tuple[Summary, RoutineCall]]:
    return _callers(estate).get(routine.id, ())


def is_routine(call: RoutineCall, user: Summary, estate: Estate) -> bool:
    return call.origin is not Origin.FUNCTION or bool(routines_named(estate, user, call.name))


def call_finding(what: str, call: RoutineCall, user: Summary, estate: Estate) -> Finding[None]:
    """A blocker, or an action if every design that the call may mean translates. `what` opens the message."""
    severity, outlook = _outlook(call, routines_named(estate, user, call.name), estate)
    cause = f"routine {call.name}" if call.name else ""
    return Finding(call.at, f"{what}; {outlook}", severity=severity, cause=cause, key=call.name)


def _outlook(call: RoutineCall, designs: list[Summary], estate: Estate) -> tuple[Severity, str]:
    if not designs:
        shipped = "it comes with the legacy product, and must be rewritten"
        return Severity.BLOCKER, shipped if call.origin is Origin.SHIPPED else "its source is not in the input"
    for verdict in map(estate.verdict, designs):
        if not verdict.translates:
            place = f"line {verdict.line}: " if verdict.line else ""
            return Severity.BLOCKER, f"it does not translate ({place}{verdict.reason})"
    return Severity.ACTION, "its source translates, so deploy and test the script"


@remembered
def _by_name(estate: Estate) -> dict[str, list[Summary]]:
    named = defaultdict(list)
    for asset in estate.assets:
        if asset.kind is Kind.ROUTINE:
            named[asset.name].append(asset)
    return dict(named)


@remembered
def _callers(estate: Estate) -> dict[str, list[tuple[Summary, RoutineCall]]]:
    found = defaultdict(list)
    for user in estate.having(routine_calls):
        for call in routine_calls.of(user):
            for routine in routines_named(estate, user, call.name):
                found[routine.id].append((user, call))
    return dict(found)
