"""One child of `DSExport`, as assets."""

import re
from collections.abc import Iterator

from dsmigrate.formats.legacy.assets import JOB_TYPES, read_job, read_record_asset
from dsmigrate.formats.legacy.escapes import SUBVALUE_MARK, VALUE_MARK, unescape_xml
from dsmigrate.formats.legacy.records import Fields, Item, Record, column_rows
from dsmigrate.formats.markup import Node, parse_xml
from dsmigrate.formats.pieces import Damage, Piece, Read, unreadable
from dsmigrate.formats.text import decode
from dsmigrate.model import Kind, ReadError

CANVAS_ELEMENTS = ("Job", "SharedContainer")
_RECORD = re.compile(r"<Record\s.*?(?:</Record>|\Z)", re.DOTALL)
# A backslash is not doubled here, so only what follows tells a list mark from the one in `C:\Source`.
_VALUE_MARK = re.compile(r"\\V(?=[^\\=]*\\S[\w$]+=)")
_SUBVALUE_MARK = re.compile(r"\\S(?=[\w$]+=)")


def read(piece: Piece, content: bytes) -> Iterator[Read]:
    try:
        section = parse_xml(decode(content, piece.header.encoding, piece.line).encode(), piece.line)
    except ReadError as error:
        yield from _salvage(piece, content.decode(piece.header.encoding, "replace"), Damage(error.cause, error.line))
        return
    canvases = list(section.iter(*CANVAS_ELEMENTS))
    elements = canvases or list(section.iter("Record"))
    if len(section) and not elements:
        yield Damage(f"{section.tag!s} holds no Record, so DataStage did not write it", piece.line)
    for element in elements:
        yield from _asset(piece, element, piece.line - 1)


def _asset(piece: Piece, element: Node, offset: int) -> Iterator[Read]:
    line = _line(element, offset)
    try:
        if element.tag == "Record":
            yield from read_record_asset(piece, _record(element, offset))
        elif name := unescape_xml(element.get("Identifier", "")):
            records = [_record(record, offset) for record in element.iter("Record")]
            yield read_job(piece, name, line, records, is_container=element.tag != "Job")
        else:
            yield Damage(f"{element.tag!s} has no Identifier, so DataStage did not write it", line)
    except ReadError as error:
        yield Damage(error.cause, error.line)


def _salvage(piece: Piece, text: str, damage: Damage) -> Iterator[Read]:
    if job := re.match(r'<(Job|SharedContainer)\s[^>]*?Identifier="([^"]+)"', text):
        job_type = re.search(r'Name="JobType">([0-3])<', text)
        kind = JOB_TYPES[job_type[1]][0] if job_type else Kind.OTHER
        yield unreadable(piece, job[2], kind if job[1] == "Job" else Kind.SHARED_CONTAINER, damage)
        return
    yield damage
    if 'Identifier="ROOT"' in text or "--encoding" in damage.cause:
        return
    line, position = piece.line, 0
    for record in _RECORD.finditer(text):
        line, position = line + text.count("\n", position, record.start()), record.start()
        try:
            yield from _asset(piece, parse_xml(record[0].encode(), line), line - 1)
        except ReadError as error:
            if error.line != damage.line:
                yield Damage(error.cause, error.line)


def _line(element: Node, offset: int) -> int:
    return (element.sourceline or 1) + offset


def _fields(parent: Node, offset: int) -> tuple[Fields, dict[str, int]]:
    fields, lines = {}, {}
    for element in parent.iterchildren("Property"):
        name, text = element.get("Name", ""), element.text or ""
        # Spaces that belong to a one-line value are escaped, so any others came from an editor.
        fields[name] = unescape_xml(text if element.get("PreFormatted") == "1" else text.strip(" \t\n"))
        lines[name] = _line(element, offset)
    return fields, lines


def _item(element: Node, offset: int) -> Item:
    fields, lines = _fields(element, offset)
    return lines.get("Value") or lines.get("Name") or _line(element, offset), fields


def with_list_marks(text: str) -> str:
    return _SUBVALUE_MARK.sub(SUBVALUE_MARK, _VALUE_MARK.sub(VALUE_MARK, text))


def _record(element: Node, offset: int) -> Record:
    fields, lines = _fields(element, offset)
    fields["Identifier"] = unescape_xml(element.get("Identifier", ""))
    fields["OLEType"] = f"C{element.get('Type', '')}"
    if "ParamValues" in fields:
        fields["ParamValues"] = with_list_marks(fields["ParamValues"])
    record = Record(_line(element, offset), fields, {}, lines.get)
    for collection in element.iterchildren("Collection"):
        record.collections[collection.get("Name", "")] = [_item(item, offset) for item in collection]
    record.columns = column_rows(record.collections.pop("Columns", ()))
    return record
