"""Moves the parameters that an asset's connections use into sets, and rewrites all that names them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from dsmigrate.analysis.arguments import arguments_read_back
from dsmigrate.analysis.calls import Target, Use, Via
from dsmigrate.analysis.commands import shell_commands, started_jobs
from dsmigrate.analysis.connections import ResolvedDetail, connections_of, feeds_password, is_set_member
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.parameter_uses import Syntax, parameter_uses
from dsmigrate.analysis.passwords import hidden_references
from dsmigrate.analysis.routine_jobs import all_users
from dsmigrate.analysis.summary import Summary
from dsmigrate.fixers.connection_sets import connection_sets
from dsmigrate.fixers.parameter_sets import NO_SETS, declare, has_sets
from dsmigrate.language.expression import parse
from dsmigrate.model import (
    REFERENCE,
    Declined,
    Edit,
    Kind,
    Parameter,
    ParameterType,
    ProvideParameterSet,
    Remove,
    ReplaceText,
    SetText,
    Value,
)
from dsmigrate.model.secrets import Secret, is_secret_name, reveal


class Move(NamedTuple):
    """It covers every connection of an asset, so that the fixes of its findings are one and the same."""

    targets: dict[str, str]
    """What each parameter becomes, as a property would have it: `#Set.member#`."""
    edits: list[Edit]


class Destination(NamedTuple):
    connection: str
    member: str


class ImmovableError(Exception):
    pass


def is_secret(asset: Summary, detail: ResolvedDetail, name: str) -> bool:
    declared = asset.parameter(name)
    if declared and (declared.type is ParameterType.ENCRYPTED or isinstance(declared.default, Secret)):
        return True
    return feeds_password(detail.role, detail.value, name) or is_secret_name(name)


class Mover:
    def __init__(self, estate: Estate, *, secrets_only: bool) -> None:
        self.estate = estate
        self.secrets_only = secrets_only
        self._moves: dict[str, Move | Declined] = {}

    def move(self, asset: Summary) -> Move | Declined:
        if asset.id not in self._moves:
            plan = self._move_from_container if asset.kind is Kind.SHARED_CONTAINER else self._move_from_job
            try:
                self._moves[asset.id] = plan(asset)
            except ImmovableError as obstacle:
                self._moves[asset.id] = Declined(str(obstacle))
        return self._moves[asset.id]

    def _destinations(self, asset: Summary) -> dict[str, Destination]:
        """A parameter that two connections share goes to the first by name, and so stays one parameter."""
        destinations: dict[str, Destination] = {}
        for _, details, connection in sorted(connections_of(asset, self.estate), key=lambda used: used.connection.name):
            for detail in details:
                for name in detail.references:
                    if not is_set_member(asset, name) and (not self.secrets_only or is_secret(asset, detail, name)):
                        destinations.setdefault(name, Destination(connection.name, name))
        return destinations

    @cached_property
    def _passed_to_containers(self) -> dict[str, dict[str, Destination]]:
        """By job: its parameters that reach a container's connection. They take the container's names."""
        passed: dict[str, dict[str, Destination]] = defaultdict(dict)
        for container in (asset for asset in self.estate.assets if asset.kind is Kind.SHARED_CONTAINER):
            destinations = self._destinations(container)
            for job, use in self.estate.users(container) if destinations else ():
                for argument in use.arguments:
                    for name in argument.references if argument.name in destinations else ():
                        connection, member = destinations[argument.name]
                        keeps_name = "$" in name + member or argument.text.strip() != f"#{name}#"
                        if not is_set_member(job, name):
                            passed[job.id].setdefault(name, Destination(connection, name if keeps_name else member))
        return passed

    def _move_from_job(self, job: Summary) -> Move:
        destinations = self._destinations(job) | self._passed_to_containers.get(job.id, {})
        if destinations and not has_sets(job):
            raise ImmovableError(NO_SETS)
        if destinations and (starter := self._started_by_command.get(job.name)):
            raise ImmovableError(f"{starter} starts {job.name} from a command, which cannot be rewritten")
        if len(set(destinations.values())) < len(destinations):
            raise ImmovableError(f"{job.name} fills one connection's details from several parameters")
        members: dict[str, dict[str, Parameter]] = defaultdict(dict)
        for name, (connection, member) in sorted(destinations.items()):
            if not (parameter := job.parameter(name)):
                raise ImmovableError(f"{job.name} does not declare {name}")
            members[connection][name] = parameter if member == name else evolve(parameter, name=member)
        names: dict[str, str] = {}
        edits: list[Edit] = []
        for connection, moved in members.items():
            set_name, provided = connection_sets(self.estate).provide(job, connection, list(moved.values()))
            names |= {name: f"{set_name}.{member.name}" for name, member in moved.items()}
            edits += provided
        targets = {name: f"#{target}#" for name, target in names.items()}
        edits += _rewritten(job, targets)
        for caller, use in self._calls(job, Target.JOB, targets):
            for argument in (argument for argument in use.arguments if argument.name in names):
                edits.append(Remove(caller.id, argument.address))
                if argument:
                    edits.append(
                        SetText(caller.id, (*argument.address[:-1], names[argument.name]), reveal(argument.text))
                    )
        return Move(targets, edits)

    @cached_property
    def _started_by_command(self) -> dict[str, str]:
        """The names of the jobs that a `dsjob` command starts, each with an asset that does so."""
        assets = self.estate.having(shell_commands)
        return {started.job: asset.name for asset in assets for started in started_jobs(asset, self.estate)}

    def _calls(self, asset: Summary, target: Target, names: Mapping[str, object]) -> Iterator[tuple[Summary, Use]]:
        for caller, use in all_users(asset, self.estate) if names else ():
            if use.via is not Via.STAGE:
                raise ImmovableError(f"{caller.name} starts {asset.name} from {use.via}, which cannot be rewritten")
            passed = [argument.address for argument in use.arguments if argument.name in names]
            if any(address in arguments_read_back.of(caller) for address in passed):
                raise ImmovableError(f"{caller.name} reads a value that it passes to {asset.name}, by its old name")
            if passed and len(self.estate.find(caller, target, use.name)) > 1:
                raise ImmovableError(f"{caller.name} may mean any of several designs of {asset.name}")
            yield caller, use

    def _move_from_container(self, container: Summary) -> Move:
        """A container has no values of its own: it takes on what its callers pass, if they all pass the same."""
        names = self._destinations(container)
        if not names:
            return Move({}, [])
        calls = list(self._calls(container, Target.CONTAINER, names))
        if not calls:
            raise ImmovableError(f"no job in the input calls {container.name}, and its callers must change with it")
        targets: dict[str, str] = {}
        edits: list[Edit] = []
        for job, use in calls:
            if job.kind is Kind.SHARED_CONTAINER:
                raise ImmovableError(f"{container.name} is called from another container, {job.name}")
            if isinstance(move := self.move(job), Declined):
                raise ImmovableError(move.reason)
            arguments = {argument.name: argument for argument in use.arguments if argument.name in names}
            for name in names:
                text = _passed(job, arguments.get(name), name, move)
                if targets.setdefault(name, text) != text:
                    raise ImmovableError(f"the callers of {container.name} give {name} different values")
            edits += [*move.edits, *[Remove(job.id, argument.address) for argument in arguments.values()]]
        sets = dict.fromkeys(name.partition(".")[0] for text in targets.values() for name in REFERENCE.findall(text))
        provided = {e.name: e for e in edits if isinstance(e, ProvideParameterSet) and e.name in sets}
        edits += [evolve(edit, asset=container.id) for edit in provided.values()]
        for set_name in (name for name in sets if not container.parameter(name)):
            edits += declare(container, set_name)
            edits += [
                SetText(j.id, (*use.at.owner.address, "arguments", set_name), f"#{set_name}#") for j, use in calls
            ]
        removed = {(edit.asset, edit.address) for edit in edits if isinstance(edit, Remove)}
        kept = (e for e in edits if not (isinstance(e, ReplaceText) and (e.asset, e.address) in removed))
        return Move(targets, [*dict.fromkeys(kept), *_rewritten(container, targets)])


def _passed(job: Summary, argument: Value | None, name: str, move: Move) -> str:
    if not argument:
        raise ImmovableError(f"{job.name} passes no value for {name}")
    if isinstance(argument.text, Secret):
        raise ImmovableError(f"{job.name} passes a password of its own for {name}")
    return REFERENCE.sub(lambda reference: move.targets.get(reference[1], reference[0]), argument.text.strip())


def _rewritten(asset: Summary, targets: Mapping[str, str]) -> list[Edit]:
    """Remove the parameters, and put their targets wherever the asset names them."""
    if not targets.keys().isdisjoint(hidden_references.of(asset)):
        raise ImmovableError("one of the parameters is also named within a password")
    edits: list[Edit] = [Remove(asset.id, ("parameters", name)) for name in targets if asset.parameter(name)]
    expressions = {}
    for name, at, syntax in parameter_uses.of(asset):
        if name not in targets:
            continue
        if syntax is Syntax.HASHES and at.text.count(f"#{name}#") == at.references.count(name):
            edits.append(ReplaceText(asset.id, at.address, f"#{name}#", targets[name]))
        elif syntax is Syntax.EXPRESSION and REFERENCE.fullmatch(targets[name]):
            expressions[at.address] = at
        else:
            raise ImmovableError(
                f"{name} is also used in {at.name} of {at.owner.stage or asset.name}, which cannot be rewritten"
            )
    return edits + [SetText(asset.id, at.address, _renamed(reveal(at.text), targets)) for at in expressions.values()]


def _renamed(expression: str, targets: Mapping[str, str]) -> str:
    for node in sorted(parse(expression).names, key=lambda node: -node.start):
        if target := targets.get(node.name.strip("#")):
            written = target if node.name.startswith("#") else target.strip("#")
            expression = expression[: node.start] + written + expression[node.end :]
    return expression


@remembered
def movers(estate: Estate) -> tuple[Mover, Mover]:
    """The one that moves all of a connection's parameters, and the one that moves only its secrets."""
    return Mover(estate, secrets_only=False), Mover(estate, secrets_only=True)
