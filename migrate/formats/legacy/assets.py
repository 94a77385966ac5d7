"""Assets, from their records."""

from collections.abc import Iterator, Sequence
from typing import Any

from dsmigrate.formats.legacy.canvas import Canvas
from dsmigrate.formats.legacy.escapes import SUBVALUE_MARK, VALUE_MARK
from dsmigrate.formats.legacy.items import guard_default, read_columns, read_parameters
from dsmigrate.formats.legacy.properties import read_properties
from dsmigrate.formats.legacy.records import Record
from dsmigrate.formats.legacy.secrecy import guard_property
from dsmigrate.formats.pieces import Piece
from dsmigrate.model import (
    Asset,
    DataConnection,
    Engine,
    Job,
    Kind,
    Owner,
    Parameter,
    ParameterSet,
    Properties,
    ReadError,
    Routine,
    RoutineType,
    StageType,
    TableDefinition,
    Value,
    ValueSet,
)
from dsmigrate.model.secrets import mask, mask_prose

JOB_TYPES = {
    "0": (Kind.SERVER_JOB, Engine.SERVER),
    "1": (Kind.MAINFRAME_JOB, Engine.MAINFRAME),
    "2": (Kind.SEQUENCE, Engine.SEQUENCE),
    "3": (Kind.PARALLEL_JOB, Engine.PARALLEL),
}
ROUTINE_TYPES = {"0": RoutineType.FUNCTION, "1": RoutineType.SUBROUTINE, "6": RoutineType.PARALLEL}
CONNECTION_FIELDS = {"ConnectionString": "ConnectionString", "UserName": "Username", "Password": "Password"}
UNLISTED_TYPES = frozenset({"CQSRuleAssembly"})
"""QualityStage rule sets are data for a stage, not designs."""


def _common(piece: Piece, record: Record, short: str, long: str) -> dict[str, Any]:
    get = record.fields.get
    return {
        "project": piece.header.project,
        "version": piece.header.version,
        "folder": get("Category", "").replace("\\", "/").strip("/"),
        "description": mask_prose(get(short, "").strip()),
        "long_description": mask_prose(get(long, "").strip()),
    }


def read_job(piece: Piece, name: str, line: int, records: Sequence[Record], *, is_container: bool) -> Job:
    for root in records:
        if root.fields.get("Identifier") == "ROOT":
            break
    else:
        raise ReadError(f"{name} has no ROOT record, so it holds no design", line)
    job_type = root.fields.get("JobType", "0")
    if job_type not in JOB_TYPES:
        raise ReadError(f"{name} has a JobType that is none of 0 to 3", root.line_of("JobType"))
    kind, engine = JOB_TYPES[job_type]
    owner = piece.owner
    canvas = Canvas(records, root.fields.get("Container") or root.fields.get("View", ""), owner, engine)
    if len(canvas.records) < len(records):
        canvas.gaps.append(Value(owner, line, name, "two of its records have one identifier", ()))
    ignored = {key for key, text in root.fields.items() if text == "0"}  # ISX leaves many of these out.
    ignored |= {"JobType", "JobControlCode"} if engine is Engine.SEQUENCE else {"JobType"}
    properties = read_properties(root, owner, canvas.gaps, ignored=ignored)
    return Job(
        owner,
        line,
        name,
        kind=Kind.SHARED_CONTAINER if is_container else kind,
        engine=engine,
        properties=properties,
        parameters=read_parameters(root, owner),
        stages=tuple(canvas.stages),
        links=tuple(canvas.links),
        annotations=tuple(canvas.annotations),
        gaps=tuple(canvas.gaps),
        **_common(piece, root, "Description", "FullDescription"),
    )


def read_record_asset(piece: Piece, record: Record) -> Iterator[Asset]:
    """The asset, if any, that one record holds whole."""
    record_type = record.fields.get("OLEType")
    if record_type in UNLISTED_TYPES:
        return
    if not (name := record.fields.get("Identifier")):
        raise ReadError("a record has no Identifier", record.line)
    owner = piece.owner
    gaps: list[Value] = []
    properties = _connection(record, owner) if record_type == "CDataConnection" else None
    if record_type == "CStageType":  # Its collections describe the stage's editor.
        record = Record(record.line, record.fields, {}, record.find_field)
    properties = properties or read_properties(record, owner, gaps, ignored=("JobType",))
    place = owner, record.line, name
    common = _common(piece, record, "ShortDesc", "Description")
    common.update(properties=properties, gaps=tuple(gaps))
    match record_type:
        case "CParameterSet":
            members = read_parameters(record, owner)
            value_sets = tuple(_value_sets(record, owner, members))
            yield ParameterSet(*place, kind=Kind.PARAMETER_SET, parameters=members, value_sets=value_sets, **common)
        case "CRoutine":
            routine_type = ROUTINE_TYPES.get(record.fields.get("RoutineType", "0"), RoutineType.OTHER)
            arguments = tuple(fields.get("Name", "") for _, fields in record.items("Arguments"))
            yield Routine(*place, kind=Kind.ROUTINE, type=routine_type, arguments=arguments, **common)
        case "CMetaTable":
            columns = read_columns(record, owner)
            yield TableDefinition(*place, kind=Kind.TABLE_DEFINITION, columns=columns, **common)
        case "CDataConnection":
            stage_type = record.fields.get("StageType", "")
            yield DataConnection(*place, kind=Kind.DATA_CONNECTION, stage_type=stage_type, **common)
        case "CStageType":
            yield StageType(*place, kind=Kind.STAGE_TYPE, **common)
        case _:
            yield Asset(*place, kind=Kind.OTHER, **common)


def _connection(record: Record, owner: Owner) -> Properties:
    details = {name: record.fields.get(field, "") for field, name in CONNECTION_FIELDS.items()}
    details |= {item.get("Name", ""): item.get("Description", "") for _, item in record.items("Parameters")}
    texts = {f"Connection/{name}": guard_property(name, text) for name, text in details.items() if text}
    return Properties(owner, texts, lambda _: record.line)


def _value_sets(record: Record, owner: Owner, members: Sequence[Parameter]) -> Iterator[ValueSet]:
    types = {member.name: member.type for member in members}
    for value_set in filter(None, record.fields.get("ParamValues", "").split(VALUE_MARK)):
        name, *assignments = value_set.split(SUBVALUE_MARK)
        pairs = (assignment.partition("=") for assignment in assignments if "=" in assignment)
        texts = {member: guard_default(member, text, types.get(member)) for member, _, text in pairs}
        yield ValueSet(owner, record.line_of("ParamValues"), mask(name), texts)
