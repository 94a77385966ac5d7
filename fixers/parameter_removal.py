"""Takes a parameter out of a job or set, and out of every sequence that passes it."""

from collections.abc import Iterable

from dsmigrate.analysis.arguments import arguments_read_back
from dsmigrate.analysis.calls import Via
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered_in_estate
from dsmigrate.analysis.parameter_uses import ParameterUse, parameter_uses
from dsmigrate.analysis.routine_jobs import all_users
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Declined, Edit, Fix, Kind, Remove, Safety, Value


def remove_parameter(asset: Summary, name: str, estate: Estate) -> Fix | Declined:
    edits: list[Edit] = [Remove(asset.id, ("parameters", name))]
    edits += [Remove(asset.id, (*values.address, name)) for values in asset.value_sets if name in values.texts]
    is_set = asset.kind is Kind.PARAMETER_SET
    written = f"{asset.name}.{name}" if is_set else name
    for job in [user for user, _ in estate.users(asset)] if is_set else [asset]:
        if job.gaps:
            return Declined(f"{job.name} could not be fully read, and may use {written}")
        for use in _uses_by_name(job, estate).get(written, ()):
            if use.at.steps[0] != "arguments" or use.at.name.rpartition(".")[2] != name:
                return Declined(f"{use.at.owner.stage or job.name} uses its value")
            edits.append(Remove(job.id, use.at.address))  # A sequence only hands it on.
        for caller, via, passed in _calls(job, estate):
            if via is not Via.STAGE:
                return Declined(f"{caller.name} starts {job.name} from code, which may set {written}")
            for argument in passed.get(written, ()):
                if argument.address in arguments_read_back.of(caller):
                    return Declined(f"{caller.name} reads the value that it passes")
                if any(other is not asset and other.parameter(name) for other in estate.designs(asset)):
                    return Declined(f"another design of {asset.name} has it too, and {caller.name} may mean either")
                edits.append(Remove(caller.id, argument.address))
    return Fix(f"Remove {name}", edits, Safety.UNSAFE)


@remembered_in_estate
def _uses_by_name(job: Summary, estate: Estate) -> dict[str, list[ParameterUse]]:
    return _by_name(parameter_uses.of(job))


@remembered_in_estate
def _calls(job: Summary, estate: Estate) -> list[tuple[Summary, Via, dict[str, list[Value]]]]:
    """Each caller, how it calls, and its arguments."""
    return [(caller, call.via, _by_name(call.arguments)) for caller, call in all_users(job, estate)]


def _by_name[Named: (ParameterUse, Value)](items: Iterable[Named]) -> dict[str, list[Named]]:
    found: dict[str, list[Named]] = {}
    for item in items:
        found.setdefault(item.name, []).append(item)
    return found
