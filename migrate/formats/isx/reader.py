"""One member of an ISX, as an asset."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from dsmigrate.formats.isx.canvas import job_records, root_record
from dsmigrate.formats.isx.columns import column
from dsmigrate.formats.isx.vocabulary import all_fields
from dsmigrate.formats.isx_layout import KINDS, NAMESPACE
from dsmigrate.formats.legacy.assets import read_job, read_record_asset
from dsmigrate.formats.legacy.escapes import unescape_isx
from dsmigrate.formats.legacy.records import Record, column_rows, number
from dsmigrate.formats.markup import Node, parse_xml
from dsmigrate.formats.pieces import Damage, Piece, Read, unreadable
from dsmigrate.model import Asset, ReadError

RECORD_TYPES = {
    "Routine": "CRoutine",
    "ParameterSet": "CParameterSet",
    "TableDefinition": "CMetaTable",
    "StageType": "CStageType",
    "DataConnection": "CDataConnection",
    "QSRule": "CQSRuleAssembly",
}
_JOB_TYPES = {"Server": "0", "Mainframe": "1", "Sequence": "2", "Parallel": "3"}
_CONTROL = re.compile(rb"&#x0*([1-8BCEF]|1[0-9A-F]);", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    rb' sDOVersion="[^"]*+"(?: objectID="[^"]*+")?+ lastModificationTimestamp="[^"]*+" optimisticLockID="[^"]*+"'
    rb' createdByUser="[^"]*+" creationTimestamp="[^"]*+" modifiedByUser="[^"]*+"(?: xmetaLockingRoot="[^"]*+")?+'
)
"""Half of all attributes, which are cheaper to cut out than to parse."""


def parse_member(content: bytes) -> Node:
    """lxml knows only XML 1.0, so the characters that need 1.1 are given the escapes that values use anyway."""
    content = content.replace(b'version="1.1"', b'version="1.0"', content.startswith(b'<?xml version="1.1"'))
    return parse_xml(_CONTROL.sub(rb"\\(\1)", _BOOKKEEPING.sub(b"", content)))


def read(piece: Piece, content: bytes) -> Iterator[Read]:
    path = PurePosixPath(piece.member or piece.source.name)
    try:
        if NAMESPACE in content[:2048]:
            yield from _assets(piece, parse_member(content), path)
        elif path.suffix in KINDS:
            raise ReadError("it is not a DataStage design", 1)
    except ReadError as error:
        damage = Damage(error.cause, error.line, piece.member)
        yield (
            unreadable(_in_project(piece, ""), path.stem, KINDS[path.suffix], damage)
            if path.suffix in KINDS
            else damage
        )


def _in_project(piece: Piece, namespace: str) -> Piece:
    folders = (piece.member or "").split("/")
    project = namespace.rpartition(":")[2] or (folders[1] if len(folders) > 2 else "")
    return piece._replace(header=piece.header._replace(project=project))


def _assets(piece: Piece, root: Node, path: PurePosixPath) -> Iterator[Asset]:
    piece = _in_project(piece, root.get("dSNameSpace", ""))
    root_type = str(root.tag).rpartition("}")[2]
    name = unescape_isx(root.get("name", path.stem))
    if root_type == "DSJobDefSDO" or "Container" in root_type or root.find("contains_JobObject") is not None:
        records = job_records(root)
        by_extension = "3" if path.suffix in (".pjb", ".psc") else "0"
        records[0].fields.setdefault("JobType", _JOB_TYPES.get(root.get("jobType", ""), by_extension))
        is_container = root_type != "DSJobDefSDO" or path.suffix in (".psc", ".ssc")
        yield read_job(piece, name, records[0].line, records, is_container=is_container)
    else:
        record_type = next((known for part, known in RECORD_TYPES.items() if part in root_type), root_type)
        yield from read_record_asset(piece, _record(root, name, record_type))


def _record(root: Node, name: str, record_type: str) -> Record:
    record = root_record(root)
    fields = record.fields
    fields |= {"Identifier": name, "OLEType": record_type}
    fields |= {"ShortDesc": fields.get("Description", ""), "Description": fields.pop("FullDescription", "")}
    if record_type == "CRoutine":
        record.collections["Arguments"] = record.collections.pop("Parameters")
    elif record_type == "CMetaTable":
        columns = sorted(root.iterchildren("contains_DataField"), key=lambda field: number(field.get("sequenceNumber")))
        record.columns = column_rows(map(column, columns))
        for settings in root.iterchildren("has_DSTableDefProps"):
            fields |= {re.sub("^SEQ", "SEQ-", key): text for key, text in all_fields(settings).items()}
    return record
