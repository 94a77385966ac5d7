"""The jobs that an asset starts by giving their names to a routine, which hands them on to `DSAttachJob`."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dsmigrate.analysis.calls import Target, Use, Via, uses
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.resolution import AT_RUN_TIME, joined, resolver_of
from dsmigrate.analysis.routine_calls import RUN_A_JOB, call_sites, program_of
from dsmigrate.analysis.routines import routine_design
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.language.basic import ParseError, Program, constant, pieces
from dsmigrate.language.basic.calls import equates
from dsmigrate.language.basic.statements import Assign, Command, flatten, written
from dsmigrate.language.expression import Call, Name, Node
from dsmigrate.model import Asset, Routine

MAX_DEPTH = 4
"""Of variables that copy each other."""
MAX_CALLS = 200
MAX_PIECES = 16
MAX_NAME = 256
_JOB_NAME = re.compile(r"\w+")
Template = tuple[str | int, ...]
"""Texts to join. A number is the position of one of the routine's own arguments."""
Arguments = tuple[tuple[str, ...], ...]
"""What each can come to."""


class Handover(NamedTuple):
    routine: str
    """Empty where a job is started: the first argument is then its name."""
    arguments: tuple[Template, ...]

    @property
    def takes_arguments(self) -> bool:
        return any(isinstance(piece, int) for template in self.arguments for piece in template)


@summarised(Asset)
def handovers(asset: Asset) -> Iterator[Handover]:
    sites = [site for site in call_sites(asset) if site.function in RUN_A_JOB or site.routine]
    if not sites or isinstance(program := program_of(asset), ParseError):
        return
    known = _lasting_values(program, asset.arguments if isinstance(asset, Routine) else ())
    for site in sites:
        arguments = tuple([_template(argument, known) for argument in site.arguments])
        if site.function in RUN_A_JOB:
            if (start := Handover("", arguments[:1])).takes_arguments:
                yield start
        elif site.routine:
            yield Handover(site.routine, arguments)


def _lasting_values(program: Program, arguments: Sequence[str]) -> dict[str, Node | int]:
    """The arguments that are never changed, and the variables that are set only once."""
    # A CALL could change what it is given, but a job's name is given to be read.
    statements = [it for it in flatten(program.body) if not (isinstance(it, Command) and it.keyword == "call")]
    writes = Counter([name for statement in statements for name in written(statement)])
    known: dict[str, Node | int] = {name: position for position, name in enumerate(arguments) if not writes[name]}
    for statement in statements:
        known |= equates(statement)
        if isinstance(statement, Assign) and isinstance(target := statement.target, Name):
            known |= {target.name: statement.value} if writes[target.name] == 1 and target.name not in arguments else {}
    return known


def _template(node: Node, known: Mapping[str, Node | int], depth: int = 0) -> Template:
    template: list[str | int] = []
    for piece in pieces(node):
        value = known.get(piece.name) if isinstance(piece, Name) else None
        if isinstance(piece, Call) and piece.function == "trim" and len(piece.arguments) == 1:
            value = piece.arguments[0]
        if len(template) >= MAX_PIECES:
            return (*template[:MAX_PIECES], AT_RUN_TIME)
        if isinstance(value, int):
            template.append(value)
        elif value is not None and depth < MAX_DEPTH:
            template += _template(value, known, depth + 1)
        else:
            template.append(AT_RUN_TIME if (text := constant(piece)) is None else text)
    return tuple(template)


def started_by_routines(asset: Summary, estate: Estate) -> Sequence[Use]:
    """Only where the name resolves. The routine itself counts as starting a job that is not known."""
    return _started(estate).get(asset, ())


def all_users(asset: Summary, estate: Estate) -> Sequence[tuple[Summary, Use]]:
    """As `Estate.users`, with those that start a job through a routine."""
    return [*estate.users(asset), *_starters(estate).get(asset, ())]


@remembered
def _starters(estate: Estate) -> dict[Summary, list[tuple[Summary, Use]]]:
    starters = defaultdict(list)
    for user, found in _started(estate).items():
        for use in found:
            for job in estate.find(user, use.target, use.name):
                starters[job].append((user, use))
    return dict(starters)


@remembered
def _started(estate: Estate) -> dict[Summary, list[Use]]:
    if all(handover.routine for asset in estate.having(handovers) for handover in handovers.of(asset)):
        return {}
    found = {asset: list(_uses(asset, estate)) for asset in estate.having(uses)}
    return {asset: own for asset, own in found.items() if own}


def _uses(asset: Summary, estate: Estate) -> Iterator[Use]:
    for use in uses.of(asset):
        for routine in estate.find(asset, use.target, use.name) if use.target is Target.ROUTINE else ():
            calls = _calls(use, routine, asset, estate) if handovers.of(routine) else ()
            texts = _job_names(routine, calls, estate)
            names = dict.fromkeys(text.partition(".")[0].strip() for text in texts)  # An invocation id follows a dot.
            yield from (Use(use.at, Target.JOB, name, Via.BASIC) for name in names if _JOB_NAME.fullmatch(name))


def _calls(use: Use, routine: Summary, caller: Summary, estate: Estate) -> list[Arguments]:
    if use.via is Via.BASIC:
        return [_filled(call, ()) for call in handovers.of(caller) if call.routine == use.name]
    resolver, design = resolver_of(estate), routine_design(routine)
    resolve = resolver.expand if use.via is Via.SUBROUTINE else resolver.evaluate
    by_name = {argument.name: argument for argument in use.arguments}
    names = design.arguments if design else ()
    given = [by_name.get(name) for name in names] if by_name.keys() <= set(names) else use.arguments
    return [tuple(resolve(caller, argument.text if argument else "").texts for argument in given)]


def _job_names(routine: Summary, calls: Iterable[Arguments], estate: Estate) -> Iterator[str]:
    """Routines can call each other in a circle, so only the first calls that differ are followed."""
    pending = deque([(routine, given) for given in calls])
    seen, limit = set(pending), len(pending) + MAX_CALLS
    while pending:
        routine, given = pending.popleft()
        for call in handovers.of(routine):
            if not call.routine:
                yield from _filled(call, given)[0]
            elif call.takes_arguments:
                for called in estate.find(routine, Target.ROUTINE, call.routine):
                    if len(seen) < limit and (step := (called, _filled(call, given))) not in seen:
                        seen.add(step)
                        pending.append(step)


def _filled(call: Handover, given: Arguments) -> Arguments:
    values = {position: [text[:MAX_NAME] for text in texts] for position, texts in enumerate(given)}
    return tuple(
        tuple(joined([[piece] if isinstance(piece, str) else values.get(piece, [AT_RUN_TIME]) for piece in template]))
        for template in call.arguments
    )
