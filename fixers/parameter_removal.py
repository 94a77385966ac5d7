"""Takes a parameter out of a job or set, and out of every sequence that passes it."""

from dsmigrate.analysis.arguments import arguments_read_back
from dsmigrate.analysis.calls import Via
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.parameter_uses import parameter_uses
from dsmigrate.analysis.routine_jobs import all_users
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Declined, Edit, Fix, Kind, Remove, Safety


def remove_parameter(asset: Summary, name: str, estate: Estate) -> Fix | Declined:
    edits: list[Edit] = [Remove(asset.id, ("parameters", name))]
    edits += [Remove(asset.id, (*values.address, name)) for values in asset.value_sets if name in values.texts]
    is_set = asset.kind is Kind.PARAMETER_SET
    written = f"{asset.name}.{name}" if is_set else name
    for job in [user for user, _ in estate.users(asset)] if is_set else [asset]:
        if job.gaps:
            return Declined(f"{job.name} could not be fully read, and may use {written}")
        for use in (use for use in parameter_uses.of(job) if use.name == written):
            if use.at.steps[0] != "arguments" or use.at.name.rpartition(".")[2] != name:
                return Declined(f"{use.at.owner.stage or job.name} uses its value")
            edits.append(Remove(job.id, use.at.address))  # A sequence only hands it on.
        for caller, call in all_users(job, estate):
            if call.via is not Via.STAGE:
                return Declined(f"{caller.name} starts {job.name} from code, which may set {written}")
            for argument in (argument for argument in call.arguments if argument.name == written):
                if argument.address in arguments_read_back.of(caller):
                    return Declined(f"{caller.name} reads the value that it passes")
                if any(other is not asset and other.parameter(name) for other in estate.designs(asset)):
                    return Declined(f"another design of {asset.name} has it too, and {caller.name} may mean either")
                edits.append(Remove(caller.id, argument.address))
    return Fix(f"Remove {name}", edits, Safety.UNSAFE)
