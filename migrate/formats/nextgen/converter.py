"""One legacy asset, as the members of a NextGen export.

`draft` does all that needs only the asset. `connect` adds the connections, which are decided from the whole estate.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import orjson
from attrs import define, evolve, field

from dsmigrate.formats.archives.packing import Packed, pack, unpack
from dsmigrate.formats.nextgen.connections import PREFIX, Destination, details_for
from dsmigrate.formats.nextgen.connector_tables import CONNECTORS
from dsmigrate.formats.nextgen.document import Json
from dsmigrate.formats.nextgen.parameters import PROJECT_DEFAULT, write_set
from dsmigrate.formats.nextgen.review import Review, is_encrypted_whole
from dsmigrate.formats.nextgen.tables import Unconvertible
from dsmigrate.formats.nextgen.writer import ConnectorUse, FlowWriter, Texts, write_connection
from dsmigrate.model import (
    AS_PREDEFINED,
    Asset,
    DataConnection,
    Job,
    Kind,
    Owner,
    Parameter,
    ParameterSet,
    Stage,
)
from dsmigrate.model.secrets import Secret, hidden_parts, is_encrypted, reveal

ENCRYPTED = "it was encrypted with the old server's key, and is left blank"
_SPECIAL_DEFAULTS = {
    PROJECT_DEFAULT: "it takes the project's value: load DSParams with `cpdctl dsjob create-dsparams`",
    "$ENV": "its default was $ENV, which has no known NextGen form, and is left blank",
    "$UNSET": "its default was $UNSET, which has no known NextGen form, and is left blank",
}
_CIPHER = re.compile(rb"\{iisenc\}[\w+/=]*")


@define
class Output:
    name: str
    kind: Kind
    packed: Packed = field(default=pack(b""), repr=False)
    to_enter: list[tuple[str, str]] = field(factory=list)
    """Each place, and why."""
    holds_secret: bool = False

    def passed(self, text: str, place: str) -> str:
        """The text to write. NextGen's key is not ours, so what is encrypted cannot be carried over."""
        if is_encrypted_whole(text):
            self.to_enter.append((place, ENCRYPTED))
            return ""
        self.note(text, place)
        return reveal(text)

    def note(self, text: str, place: str) -> None:
        if type(text) is Secret:
            self.holds_secret |= not all(map(is_encrypted, hidden_parts(text)))
            if "{iisenc}" in reveal(text):
                self.to_enter.append((place, f"part of {ENCRYPTED}"))

    def finish(self, document: Json) -> Output:
        return self.holding(orjson.dumps(document))

    def holding(self, content: bytes) -> Output:
        self.packed = pack(_CIPHER.sub(b"", content) if b"{iisenc}" in content else content)
        return self


class _User(NamedTuple):
    """A data connection, or a connector stage."""

    name: str
    op: str
    details: Texts
    stage_id: str = ""
    use: ConnectorUse | None = None


@define
class Result:
    outputs: list[Output] = field(factory=list)
    """The asset itself, then the connections that it names."""
    reasons: list[str] = field(factory=list)
    unconnected: list[_User] = field(factory=list)


class _DraftWriter(FlowWriter):
    def connection(self, stage: Stage) -> object:
        return [stage.id]


def draft(asset: Asset) -> Result:
    if isinstance(asset, Job):
        return _flow(asset)
    result = Result(reasons=[gap.text for gap in asset.gaps])
    if isinstance(asset, ParameterSet):
        result.outputs.append(_parameter_set(asset))
    elif isinstance(asset, DataConnection) and asset.stage_type in CONNECTORS:
        result.unconnected.append(_User(asset.name, asset.stage_type, asset.properties.texts))
    return result


def connect(result: Result, destinations: Mapping[str, Destination]) -> None:
    """`destinations` is by the name of the stage, or of the data connection itself."""
    connections = {}
    for user in result.unconnected:
        if destination := destinations.get(user.name):
            texts = _connection(user, destination, result)
            if user.use and not result.reasons:
                connections[user.stage_id] = user.use.document(texts)
        elif user.use:
            result.reasons.append(f"stage {user.name} has no connection details")
    if connections and not result.reasons:
        content = unpack(result.outputs[0].packed)
        for stage_id, connection in connections.items():
            content = content.replace(_as_member([stage_id]), _as_member(connection))
        result.outputs[0].holding(content)


def _as_member(connection: object) -> bytes:
    """Its quotes are bare, so no text of a user's reads the same."""
    return b'"connection":' + orjson.dumps(connection)


def _parameters(parameters: Iterable[Parameter], output: Output) -> tuple[Parameter, ...]:
    kept = []
    for parameter in parameters:
        place, text = f"parameter {parameter.name}", parameter.default
        if parameter.is_set and text.strip() not in ("", AS_PREDEFINED):
            output.to_enter.append((place, f"choose the value set {text} in the job that runs this flow"))
        choices = tuple(output.passed(choice, place) for choice in parameter.choices)
        kept.append(evolve(parameter, default=_default(text, place, output), choices=choices))
    return tuple(kept)


def _default(text: str, place: str, output: Output) -> str:
    if reason := _SPECIAL_DEFAULTS.get(text):
        output.to_enter.append((place, reason))
        return text if text == PROJECT_DEFAULT else ""
    return output.passed(text, place)


def _parameter_set(asset: ParameterSet) -> Output:
    output = Output(asset.name, Kind.PARAMETER_SET)
    members = _parameters(asset.parameters, output)
    value_sets = [
        evolve(it, texts={key: _default(text, f"value set {it.name}: {key}", output) for key, text in it.texts.items()})
        for it in asset.value_sets
    ]
    description = "\n\n".join(
        output.passed(it, "description") for it in (asset.description, asset.long_description) if it
    )
    return output.finish(write_set(asset.name, description, members, value_sets))


def united_set(name: str, description: str, members: Iterable[Parameter]) -> Output:
    output = Output(name, Kind.PARAMETER_SET)
    return output.finish(write_set(name, output.passed(description, "description"), _parameters(members, output)))


def stand_in_set(name: str, members: Iterable[Parameter]) -> Output:
    output, members = Output(name, Kind.PARAMETER_SET), list(members)
    reason = "the set is not in the input, so its members are blank strings: give each its type and value"
    output.to_enter.append((", ".join(f"parameter {member.name}" for member in members) or "its parameters", reason))
    return output.finish(write_set(name, "", members))


def _connection(user: _User, destination: Destination, result: Result) -> Texts:
    """The properties by which a stage reaches its connection. An asset, if it is to be one, joins the result."""
    details = details_for(user.op, user.details, destination)
    where = f"stage {user.name}: " if user.use else ""
    result.reasons += [where + problem for problem in details.problems]
    if destination.name:
        result.outputs.append(Output(destination.name + details.variant, Kind.CONNECTION))
    output, where = (result.outputs[-1], "") if destination.name else (result.outputs[0], where)
    texts = {key: output.passed(text, where + key.rpartition("/")[2].lower()) for key, text in details.texts.items()}
    output.to_enter += [(where + place, reason) for place, reason in details.missing]
    if not destination.name:
        return texts
    output.finish(write_connection(output.name, user.op, texts))
    return {"DataConnection": output.name}


def _flow(job: Job) -> Result:
    review = Review(job)
    output = Output(job.name, Kind.SUBFLOW if job.kind is Kind.SHARED_CONTAINER else Kind.FLOW)
    result = Result([output], review.reasons)
    _note_secrets(job, review, output)
    for stage in (stage for stage in job.stages if stage.type in CONNECTORS):
        details = {key: text for key, text in stage.properties.texts.items() if key.startswith(PREFIX)}
        use = ConnectorUse.of(stage, review.texts_of(stage.properties))
        result.unconnected.append(_User(stage.name, stage.type, details, stage.id, use))
    if result.reasons:
        return result
    job = evolve(job, parameters=_parameters((*job.parameters, *review.added_parameters), output))
    try:
        output.finish(_DraftWriter(job, review.texts_of).document())
    except Unconvertible as error:
        result.reasons.append(str(error))
    return result


def _note_secrets(job: Job, review: Review, output: Output) -> None:
    """Encrypted properties are blanked here; within other text, `Output.finish` takes them out."""
    if review.reasons:
        return
    for properties in job.all_properties:
        kept = review.texts_of(properties)
        for key in kept:
            if isinstance(text := properties.texts.get(key), Secret):
                kept[key] = output.passed(text, f"{_place(properties.owner)}: {key}")
    for stage in job.stages:
        output.note(stage.description, f"stage {stage.name}: description")
        for value in (
            *stage.arguments,
            *(it for variable in stage.variables for it in (variable.expression, variable.initial)),
        ):
            if is_encrypted_whole(value.text) and "{iisenc}" not in reveal(value.text):
                review.reasons.append(f"stage {stage.name} passes {value.name} in the old encrypted form")
            output.note(value.text, f"stage {stage.name}: {value.name}")
    for link in job.links:
        for column in link.columns:
            for text in (column.derivation, column.lookup_key, column.description):
                if type(text) is Secret:
                    output.note(text, f"link {link.name}: column {column.name}")
    for text in (job.description, job.long_description, *(note.text for note in job.annotations)):
        output.note(text, "description or annotation")


def _place(owner: Owner) -> str:
    return f"stage {owner.stage}" if owner.stage else "the flow"
