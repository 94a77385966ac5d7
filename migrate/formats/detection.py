"""Tells a file's format by its content."""

import json
import re
from pathlib import Path, PurePath
from typing import NamedTuple

from dsmigrate.formats.archives import open_archive
from dsmigrate.formats.isx_layout import KINDS, MANIFEST, NAMESPACE
from dsmigrate.formats.markup import PROLOG
from dsmigrate.formats.nextgen_layout import is_export_archive, is_export_file

HEAD_SIZE = 1 << 16
GZIP, ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
ODD_LINE_ENDS = ("\r", "\r\r\n", " \n", " \r\n", "\r \n")
"""From an old Mac, from sending a Windows file as text once more, and from a tool that pads every line."""

_EXTENSIONS = frozenset({".dsx", ".isx", *KINDS})
_TEXT_FORMATS = {
    "dsx": re.compile(rb"\A(?:\xef\xbb\xbf|\s|COMMENT[^\r\n]*)*+BEGIN (?:HEADER|DS[A-Z]+)\b"),
    "xml": re.compile(rb"\A" + PROLOG + rb"<DSExport\b"),
    "isx-member": re.compile(rb"\A" + PROLOG + rb"<[^>]*" + re.escape(NAMESPACE)),
    "isx-manifest": re.compile(rb"\A" + PROLOG + rb"<com\.ibm\.iis\.istools[\w.]*:Manifest\b"),
    "dsparams": re.compile(rb"\[(?<![^\s\xbf]\[)(?<![^\s\xbf][ \t]\[)(?i:EnvVar(?:Defns|Values))\][ \t]*[\r\n]"),
}
_WITH_DAMAGED_START = {
    "dsx": re.compile(rb'BEGIN DS(?:JOB|RECORD)\s+Identifier "'),
    "xml": re.compile(rb'<Record Identifier="[^"]*" Type="\w+" Readonly='),
}
_PLAIN_EXTENSIONS = (".dsx", ".xml", ".txt", "")
"""Other files, such as scripts and manuals, may quote an export."""
_LINE_END = re.compile(rb"\r[\r ]\n| ?\r?\n|\r")
_UNPADDED_LINE = re.compile(rb"[^ \r\n]\r?\n")
_EXPORT_NAME = re.compile(rb"(?i)\w\.[di]sx\b")
_NOT_READ = {
    re.compile(rb"(?s).{257}ustar"): "tar",
    re.compile(rb"7z\xbc\xaf"): "7z",
    re.compile(rb"Rar!\x1a"): "RAR",
    re.compile(rb"BZh\d1AY"): "bzip2",
    re.compile(rb"\xfd7zXZ"): "xz",
    re.compile(rb"\x28\xb5\x2f\xfd"): "Zstandard",
    re.compile(rb"\x04\x22\x4d\x18"): "LZ4",
    re.compile(rb"\x1f\x9d"): "compress",
}


class TextForm(NamedTuple):
    format: str
    wide_codec: str | None
    odd_line_end: str | None


def text_form(head: bytes, file: str = "") -> TextForm | None:
    if _foreign_archive(head):
        return None
    codec: str | None = json.detect_encoding(head)
    if codec in ("utf-16", "utf-32"):  # Name the byte order, so that the mark stays part of the text.
        codec += "-le" if head.startswith(b"\xff") else "-be"
    if codec in ("utf-8", "utf-8-sig") or (b"\0" not in head[4:16] and len(head) > 4):
        codec = None
    text = head.decode(codec, "ignore").encode() if codec else head
    if not (name := text_format(text, file)):
        return None
    return TextForm(name, codec, _odd_line_end(text) if name in ("dsx", "xml", "dsparams") else None)


def _odd_line_end(head: bytes) -> str | None:
    end = first[0].decode() if (first := _LINE_END.search(head)) else ""
    return end if end in ODD_LINE_ENDS and not (end[0] == " " and _UNPADDED_LINE.search(head)) else None


def text_format(head: bytes, file: str = "") -> str | None:
    if legacy := next((name for name, pattern in _TEXT_FORMATS.items() if pattern.search(head)), None):
        return legacy
    if is_export_file(file, head):
        return "nextgen-file"
    if file and _plain_name(file).suffix in _PLAIN_EXTENSIONS:
        return next((name for name, pattern in _WITH_DAMAGED_START.items() if pattern.search(head)), None)
    return None


def may_be_export(head: bytes, file: str) -> bool:
    return "!__MACOSX/" not in file and (head.startswith((GZIP, *ZIP)) or text_form(head, file) is not None)


def has_export_name(file: str) -> bool:
    """In a folder, a file that is no export is an error only if it is named like one. macOS adds `._` files."""
    path = _plain_name(file)
    return (path.suffix in _EXTENSIONS or path.name == "dsparams") and not path.name.startswith("._")


def is_unread_export(head: bytes, file: str) -> bool:
    """What a failed export leaves, and exports in an archive of another kind, must not be skipped as unrelated."""
    path = _plain_name(file)
    if _foreign_archive(head):
        return not _EXTENSIONS.isdisjoint(path.suffixes) or bool(_EXPORT_NAME.search(head))
    return not head and path.suffix in (".xml", ".zip")


def why_unrelated(head: bytes) -> str:
    if kind := _foreign_archive(head):
        return f"it is packed with {kind}, and only zip and gzip are read; unpack it first"
    if not head.strip():
        return "line 1: the file is empty"
    return "line 1: this is not a DataStage export (DSX, XML, ISX or NextGen) or a DSParams file"


def _plain_name(file: str) -> PurePath:
    return PurePath(file.rpartition("!")[2].lower().removesuffix(".gz"))


def _foreign_archive(head: bytes) -> str | None:
    return next((kind for pattern, kind in _NOT_READ.items() if pattern.match(head)), None)


def archive_format(path: Path) -> str | None:
    """None for a zip that may hold exports but is not one itself."""
    names = open_archive(path).namelist()
    if any(name.endswith(MANIFEST) for name in names) or _is_isx_without_manifest(names):
        return "isx"
    return "nextgen" if is_export_archive(names) else None


def _is_isx_without_manifest(names: list[str]) -> bool:
    designs = [name for name in names if not name.endswith((".bin", ".png", "/"))]
    return bool(designs) and all(name.endswith(tuple(KINDS)) for name in designs)
