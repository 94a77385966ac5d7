"""Edits one member of an ISX, and makes new ones."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from dsmigrate.formats.archives import open_archive, read_member
from dsmigrate.formats.isx.records import LoneRecord, Object, Pin
from dsmigrate.formats.isx.writer import write
from dsmigrate.formats.isx.xmi import PACKAGE, Member, get, markup
from dsmigrate.formats.isx_layout import MANIFEST, NAMESPACE
from dsmigrate.formats.legacy.editor import edit_designs
from dsmigrate.formats.legacy.parts import category_of
from dsmigrate.formats.markup import parse_xml
from dsmigrate.formats.pieces import Piece
from dsmigrate.formats.tags import Tag
from dsmigrate.model import ReadError
from dsmigrate.model.changes import EditError, PlainEdit

__all__ = ["edit", "new_parameter_set", "write"]

_PINS = {"has_InputPin": "isTargetOf_Link", "has_OutputPin": "isSourceOf_Link"}
_RECORDS = ("contains_JobObject", "has_DSCanvasAnnotation", *_PINS)
_ROOT_ID = re.compile(rb' objectID="([^"]+)"')
_NAMESPACES = {
    "xmi:version": "2.0",
    "xmlns:xmi": "http://www.omg.org/XMI",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    f"xmlns:{PACKAGE}": NAMESPACE.decode(),
}


class _Design:
    def __init__(self, member: Member, set_id: Callable[[str], str]) -> None:
        self.member, self.set_id = member, set_id
        self.name = get(member.root, "name")
        self.is_removed = False
        self._tags = [tag for tag in member.root.descendants() if tag.name in _RECORDS]
        self._indexes: dict[str, dict[str, Tag]] = {}
        self.has_canvas = bool(self._tags) or any(kind in member.root.name for kind in ("JobDef", "Container"))
        self.root = (Object if self.has_canvas else LoneRecord)(member, member.root, set_id)

    def record(self, identifier: str) -> Object | None:
        if identifier == "ROOT":
            return self.root if self.has_canvas else None
        tag = self._find("internalID", identifier)
        if tag and tag.name in _PINS:
            return Pin(self.member, tag, self._find("xmi:id", tag.get(_PINS[tag.name])), self.set_id)
        return Object(self.member, tag, self.set_id) if tag else None

    def records(self, word: str) -> Iterator[Object]:
        for tag in self._tags:
            if tag.name == "contains_JobObject" and (word in tag.start or word in str(tag.child("of_DSMetaBag"))):
                yield Object(self.member, tag, self.set_id)

    def remove(self) -> None:
        self.is_removed = True

    def drop_object_code(self) -> None:
        """A routine's object code is a member of its own."""

    def _find(self, attribute: str, value: str) -> Tag | None:
        if attribute not in self._indexes:
            self._indexes[attribute] = {tag.get(attribute): tag for tag in reversed(self._tags)}
        return self._indexes[attribute].get(value) if value else None


def edit(piece: Piece, content: bytes, edits: Mapping[int, Sequence[PlainEdit]]) -> bytes:
    if _listing_of(piece).uses[piece.member or ""] > 1:
        raise EditError("the archive holds two members of its name")
    member = Member(content.decode(errors="surrogateescape"))
    design = _Design(member, partial(_set_id, piece))
    edit_designs([design], edits, tuple)
    return b"" if design.is_removed else str(member).encode(errors="surrogateescape")


class _Listing(NamedTuple):
    uses: Counter[str]
    sets: list[str]
    has_sound_manifest: bool = True


def _listing_of(piece: Piece) -> _Listing:
    path = piece.source.path
    listing = _listing(open_archive(path), path) if piece.source.format == "isx" else _Listing(Counter(), [])
    if not listing.has_sound_manifest:
        raise EditError(f"the manifest of {piece.source.name} is damaged, so it could not be kept true")
    return listing


@lru_cache(maxsize=2)
def _listing(archive: ZipFile, path: Path) -> _Listing:
    names = Counter(archive.namelist())
    try:
        for manifest in (name for name in names if name.endswith(MANIFEST)):
            parse_xml(read_member(path, manifest))
    except ReadError:
        return _Listing(names, [], False)
    return _Listing(names, [name for name in names if name.endswith(".pst")])


def _project_folder(piece: Piece, namespace: str) -> str:
    """`host/project/`, below any folder that repacking has put above it."""
    folder = f"{namespace.replace(':', '/')}/"
    above, found, _ = (piece.member or "").partition(folder)
    if (found and namespace) or not piece.member:
        return above + folder
    return "".join(f"{step}/" for step in piece.member.split("/")[:-1][:2])


def _set_id(piece: Piece, name: str) -> str:
    """The object id of a parameter set in the same archive, if there is one."""
    sets = _listing_of(piece).sets
    project = (piece.member or "").split("/")[:2]
    member = next((m for m in sets if m.endswith(f"/{name}.pst") and m.split("/")[:2] == project), None)
    try:
        found = member and _ROOT_ID.search(read_member(piece.source.path, member, 4096))
    except ReadError:
        return ""
    return found[1].decode() if found else ""


def new_parameter_set(beside: Piece, content: bytes, name: str, description: str, folder: str) -> tuple[Piece, bytes]:
    _listing_of(beside)
    model = Member(content.decode(errors="surrogateescape"))
    namespace, set_id = get(model.root, "dSNameSpace"), model.outside_id("DSParameterSet", name)
    attributes = _NAMESPACES | {"xmi:id": "1"} | model.stamp(set_id) | {"name": name}
    attributes |= {"shortDescription": description} if description else {}
    attributes |= {"isSystem": "false", "paramValues": "", "category": category_of(folder), "dSNameSpace": namespace}
    root = markup(f"{PACKAGE}:DSParameterSetSDO", attributes)
    member = Member(f'<?xml version="1.1" encoding="UTF-8"?>\n{root}\n')
    descriptor = member.root.append('<assetDataDescriptors xmi:id="2"/>')
    details = [tag for parent in model.root.children("assetDataDescriptors") for tag in parent.children("details")]
    for number, detail in enumerate((tag for tag in details if "LinkPointElements" not in tag.start), 3):
        descriptor.append(str(detail)).set("xmi:id", str(number))
    descriptor.append(f"<seedObjectRids>{set_id}</seedObjectRids>")
    spelled = str(member).encode(errors="surrogateescape")
    path = _project_folder(beside, namespace) + f"{folder}/{name}.pst".lstrip("/")
    return Piece(beside.source, beside.header, 0, len(spelled), member=path), spelled
