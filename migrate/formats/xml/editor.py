"""One child of `DSExport`, open to change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from dsmigrate.formats.legacy.editor import edit_designs
from dsmigrate.formats.legacy.escapes import SUBVALUE_MARK, VALUE_MARK, unescape_xml
from dsmigrate.formats.legacy.parts import ITEM_TYPES, new_set_fields, place_of
from dsmigrate.formats.legacy.records import Fields
from dsmigrate.formats.pieces import Piece
from dsmigrate.formats.splicing import line_end, respell
from dsmigrate.formats.splicing import write_ranges as write
from dsmigrate.formats.tags import CDATA, Tag, escape, parse_tags, unescape
from dsmigrate.formats.xml.reader import CANVAS_ELEMENTS, read, with_list_marks
from dsmigrate.model.changes import EditError, PlainEdit

__all__ = ["edit", "new_parameter_set", "write"]

_UNIT = re.compile(r"&#?\w+;|\\\([0-9A-Fa-f]{1,5}\)|\r\n|.", re.DOTALL)
_NOT_XML = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|\\(?=\([0-9A-Fa-f]{1,5}\))"
_IN_BODY, _IN_LINE = re.compile(_NOT_XML), re.compile(rf"{_NOT_XML}|\n|\A[ \t]|[ \t]\Z")


class _Part:
    """A `Record` or a `SubRecord`."""

    def __init__(self, tag: Tag, line_end: str) -> None:
        self.tag, self.line_end = tag, line_end

    def get(self, field: str) -> str:
        if field == "OLEType":
            return f"C{self.tag.get('Type')}"
        element = self._child("Property", field)
        text = _decode(element.get("PreFormatted") == "1", element.text) if element else ""
        return with_list_marks(text) if field == "ParamValues" else text

    def set(self, field: str, text: str) -> None:
        element = self._child("Property", field)
        if not text:
            return element.remove() if element else None
        if field == "ParamValues":
            text = text.replace(VALUE_MARK, "\\V").replace(SUBVALUE_MARK, "\\S")
        element = element or self._insert(field, f'<Property Name="{escape(field)}"></Property>')
        if "\n" in text and "\\(A)" not in element.text and "\n" not in element.text.strip():
            element.set("PreFormatted", "1")
        is_body = element.get("PreFormatted") == "1"
        decode, encode = partial(_decode, is_body), partial(_encode, is_body, self.line_end)
        if element.text.startswith(CDATA) and text.isascii() and "]]>" not in text:
            element.text = f"{CDATA}{unescape(encode(text))}]]>"
        else:
            element.text = respell(element.text, text, _UNIT, decode, encode)
        return None

    def items(self, collection: str) -> list[_Part]:
        element = self._child("Collection", collection)
        return [_Part(item, self.line_end) for item in element.children()] if element else []

    def add(self, collection: str, fields: Fields) -> None:
        element = self._child("Collection", collection) or self._insert(
            collection, f'<Collection Name="{collection}" Type="{ITEM_TYPES[collection]}"/>'
        )
        _Part(element.append("<SubRecord/>"), self.line_end).fill(fields)

    def fill(self, fields: Fields) -> None:
        for field, text in fields.items():
            self.set(field, text)

    def remove(self) -> None:
        self.tag.remove()
        if (parent := self.tag.parent) and parent.name == "Collection" and not parent.children():
            parent.remove()

    def _child(self, kind: str, name: str) -> Tag | None:
        return next(
            (child for child in self.tag.children(kind) if name in child.start and child.get("Name") == name), None
        )

    def _insert(self, name: str, markup: str) -> Tag:
        children = self.tag.children()
        place = place_of(name, [child.get("Name") for child in children])
        return self.tag.insert(markup, children[place - 1] if place else None)


def _decode(is_body: bool, raw: str) -> str:
    text = unescape(raw.replace("\r\n", "\n"))
    return unescape_xml(text if is_body else text.strip(" \t\n"))


def _encode(is_body: bool, line_end: str, text: str) -> str:
    marked = (_IN_BODY if is_body else _IN_LINE).sub(lambda found: f"\\({ord(found[0]):X})", text)
    return escape(marked).replace("\n", line_end)


class _Design:
    def __init__(self, tag: Tag, line_end: str) -> None:
        self.tag, self.name = tag, unescape_xml(unescape(tag.get("Identifier")))
        self._records = {record.get("Identifier"): _Part(record, line_end) for record in tag.children("Record")}
        self.root = self._records.get("ROOT") or _Part(tag, line_end)

    def record(self, identifier: str) -> _Part | None:
        return self._records.get(identifier)

    def records(self, word: str) -> Iterator[_Part]:
        return iter(self._records.values())

    def remove(self) -> None:
        self.tag.remove()

    def drop_object_code(self) -> None:
        """An XML export holds none beside a routine."""


def edit(piece: Piece, content: bytes, edits: Mapping[int, Sequence[PlainEdit]]) -> bytes:
    encoding = piece.header.encoding
    text = content.decode(encoding, "replace")
    if text.encode(encoding, "replace") != content:
        raise EditError(f"its bytes would not survive being read and written as {encoding}")
    document = parse_tags(text)
    designs = [_Design(tag, line_end(text)) for tag in _assets(document)]
    edit_designs(designs, edits, lambda: read(piece, content))
    return str(document).encode(encoding, "xmlcharrefreplace") if _assets(document) else b""


def _assets(parent: Tag) -> list[Tag]:
    is_asset = (*CANVAS_ELEMENTS, "Record").__contains__
    return [asset for child in parent.children() for asset in ([child] if is_asset(child.name) else _assets(child))]


def new_parameter_set(beside: Piece, content: bytes, name: str, description: str, folder: str) -> tuple[Piece, bytes]:
    end = line_end(content[:4096].decode("latin-1"))
    document = parse_tags(f"{end}  <ParameterSets/>")
    record = document.children()[0].append(f'<Record Identifier="{escape(name)}" Type="ParameterSet" Readonly="0"/>')
    _Part(record, end).fill(new_set_fields(description, folder))
    piece = Piece(beside.source, beside.header, beside.end, beside.end, beside.line)
    return piece, str(document).encode(beside.header.encoding, "xmlcharrefreplace")
