"""Every place where an asset calls a routine, IBM's own included, and the jobs that BASIC runs."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from dsmigrate.analysis import placeholders
from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.facts import FunctionKind, Place, function
from dsmigrate.analysis.facts.functions import is_builtin
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.summary import summarised
from dsmigrate.language.basic import CallSite, Program, constant, parse_program, pieces
from dsmigrate.language.expression import Call, Expression, Name, Node, ParseError, parse
from dsmigrate.model import Asset, Engine, Generation, Job, Kind, Routine, Stage, Value
from dsmigrate.model.assets import subroutines
from dsmigrate.model.views.activities import CommandActivity, RoutineActivity
from dsmigrate.model.views.transformers import Transformer

_SHIPPED = frozenset({FunctionKind.ROUTINE, FunctionKind.SUBROUTINE, FunctionKind.TRANSFORM})
RUN_A_JOB = frozenset({"dsattachjob", "utilityrunjob", "dsu.utilityrunjob", "dsx.utilityrunjob"})
_ARGUMENTS_MATTER = re.compile(r"subr(?!outine)|dsu\.|dsattachjob|utilityrunjob")
_OWN_JOB = frozenset({"dsj.me", "dsjobname", "dsjobcontroller"})


class Site(StrEnum):
    ACTIVITY = "activity"
    EXPRESSION = "expression"
    BEFORE = "before"
    AFTER = "after"
    BASIC = "BASIC"


class Origin(StrEnum):
    CUSTOM = "custom"
    SHIPPED = "shipped"
    """A routine or transform that comes with the legacy product."""
    FUNCTION = "function"
    """In a sequence, a function that pipelines lack. A custom routine of its name would be meant instead."""


class RoutineCall(NamedTuple):
    at: Value
    name: str
    """Empty when it is known only at run time, or a placeholder does not say."""
    site: Site
    origin: Origin
    arguments: tuple[Value, ...] = ()
    """In an expression, each is named by its position."""


class JobRun(NamedTuple):
    at: Value
    name: str
    """Empty when it is known only at run time."""


@remembered
def basic_code(asset: Asset) -> Value | None:
    return asset.source if isinstance(asset, Routine) else asset.job_control if isinstance(asset, Job) else None


@remembered
def program_of(asset: Asset) -> Program | ParseError:
    code = basic_code(asset)
    try:
        return parse_program(code.text) if code else Program(())
    except ParseError as error:
        return error


@remembered
def call_sites(asset: Asset) -> Sequence[CallSite]:
    code, program = basic_code(asset), program_of(asset)
    if not code or isinstance(program, ParseError):  # The rules on routines and on job control code report it.
        return ()
    return program.calls(follows_values=bool(_ARGUMENTS_MATTER.search(code.text.lower())))


@summarised(Asset)
def routine_calls(asset: Asset) -> Iterator[RoutineCall]:
    if code := basic_code(asset):
        for name in dict.fromkeys(map(_routine_called, call_sites(asset))):
            if name is not None:
                yield _named(code, name, Site.BASIC)
    if isinstance(asset, Job):
        yield from _in_subroutines(asset)
        if asset.engine is Engine.SEQUENCE:
            yield from _in_activities(asset)
        if expressions_of(asset).computed and asset.kind is not Kind.PIPELINE:
            yield from _in_expressions(asset)
        if asset.engine is Engine.PARALLEL:
            yield from _in_triggers(asset)


def job_runs(asset: Asset) -> Iterator[JobRun]:
    """By `DSAttachJob` and `UtilityRunJob`: in code, in an expression, or as an activity's routine."""
    if code := basic_code(asset):
        for site in call_sites(asset):
            if site.arguments and site.function in RUN_A_JOB:
                yield from _job_named(code, site.arguments[0])
    for call in routine_calls(asset):
        if call.name.lower() in RUN_A_JOB and call.arguments:
            with suppress(ParseError):  # The engine reports it.
                yield from _job_named(call.at, parse(call.arguments[0].text).root)


def _job_named(at: Value, argument: Node) -> Iterator[JobRun]:
    """An invocation id follows the first dot, and is often computed where the name is not."""
    parts = pieces(argument)
    if isinstance(parts[0], Name) and parts[0].name.lower() in _OWN_JOB:
        return
    known = list(itertools.takewhile(lambda text: text is not None, map(constant, parts)))
    name, dot, _ = "".join(filter(None, known)).partition(".")
    yield JobRun(at, name.strip() if dot or len(known) == len(parts) else "")


def _routine_called(site: CallSite) -> str | None:
    if site.function == "subr" and site.arguments:
        name = constant(site.arguments[0])
        return "" if name is None else site._replace(name=name).routine
    return "" if site.name.startswith("@") else site.routine


def _named(at: Value, name: str, site: Site, arguments: tuple[Value, ...] = ()) -> RoutineCall:
    return RoutineCall(at, name, site, origin_of(name), arguments)


def origin_of(routine: str) -> Origin:
    known = function(routine)
    return Origin.SHIPPED if known and known.kind in _SHIPPED and known.name == routine else Origin.CUSTOM


def _in_subroutines(job: Job) -> Iterator[RoutineCall]:
    calls = job.subroutines
    for stage in _basic_stages(job):
        calls += subroutines(stage.properties)
    for call in calls:
        scripts = placeholders.scripts_called(call.argument.text) if job.generation is Generation.NEXTGEN else ()
        for name in scripts or [call.name]:
            yield _named(call.routine, name, Site(call.when), (call.argument,))


def _basic_stages(job: Job) -> Sequence[Stage]:
    return job.stages if job.engine is Engine.SERVER else [s for s in job.stages if s.type == "PxSVTransformer"]


def _in_triggers(job: Job) -> Iterator[RoutineCall]:
    """A trigger calls a C routine, as a derivation does."""
    for stage in job.stages_of(Transformer):
        for routine in () if stage.is_basic else stage.trigger_routines:
            name = routine.text.strip().removeprefix("DSU.")
            if not is_builtin(name, _place(job)):
                yield RoutineCall(routine, name, Site.EXPRESSION, Origin.CUSTOM)


def _in_activities(job: Job) -> Iterator[RoutineCall]:
    for stage in job.stages:
        if isinstance(stage, RoutineActivity):
            yield _named(stage.routine, stage.routine_name, Site.ACTIVITY, stage.arguments)
        elif isinstance(stage, CommandActivity) and job.kind is Kind.PIPELINE:
            script = stage.command
            for name in placeholders.scripts_called(script.text) or placeholders.missing_routines(stage):
                yield _named(script, name, Site.ACTIVITY, stage.arguments)
            yield from (_named(script, name, Site.EXPRESSION) for name in placeholders.stubbed_routines(script.text))


def _in_expressions(job: Job) -> Iterator[RoutineCall]:
    is_sequence = job.engine is Engine.SEQUENCE
    place = _place(job)
    for value, expression in expressions_of(job).computed:
        for call in expression.calls:
            known = function(call.name)
            if known is None or not (place in known.places or _is_in_basic_stage(job, value, known.places)):
                if call.function != "range" or place is Place.BASIC:  # A range lookup's key reads as a call.
                    yield _in_expression(value, expression, call, Origin.CUSTOM)
            elif known.kind in _SHIPPED:
                yield _in_expression(value, expression, call, Origin.SHIPPED)
            elif is_sequence and not known.pipeline:
                yield _in_expression(value, expression, call, Origin.FUNCTION)


def _place(job: Job) -> Place:
    if job.generation is Generation.NEXTGEN:
        return Place.NEXTGEN
    return Place.PARALLEL if job.engine is Engine.PARALLEL else Place.BASIC


def _is_in_basic_stage(job: Job, value: Value, places: frozenset[Place]) -> bool:
    return Place.BASIC in places and value.owner.stage in _basic_transformers(job)


@remembered
def _basic_transformers(job: Job) -> set[str]:
    return {stage.name for stage in _basic_stages(job)}


def _in_expression(value: Value, expression: Expression, call: Call, origin: Origin) -> RoutineCall:
    arguments = tuple(
        Value(value.owner, value.line, str(position), expression.source(argument), value.steps)
        for position, argument in enumerate(call.arguments, 1)
    )
    return RoutineCall(value, call.name, Site.EXPRESSION, origin, arguments)
