"""Writes an ISX whose manifest matches its members."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePosixPath
from typing import BinaryIO
from urllib.parse import quote

from dsmigrate.formats.archives import open_archive, read_member
from dsmigrate.formats.archives.rezip import Content, changed_members, rezip
from dsmigrate.formats.isx_layout import MANIFEST
from dsmigrate.formats.pieces import Piece, Source
from dsmigrate.formats.splicing import write_ranges
from dsmigrate.formats.tags import Tag, escape, parse_tags, unescape

_SERVICES = re.compile(r"@([^/]*)/")


def write(source: Source, changes: Sequence[Piece], out: BinaryIO) -> None:
    if source.format == "isx-member":
        return write_ranges(source, changes, out)
    names = open_archive(source.path).namelist()
    contents, dropped, added = changed_members(changes, names)
    replaced: dict[int, Content | None] = {}
    for position, name in enumerate(names):
        if name in dropped or name.removesuffix(".png") in dropped:
            replaced[position] = None
        elif name in contents:
            replaced[position] = contents[name]
        elif name.endswith(MANIFEST) and (added or dropped):
            root = name.removesuffix(MANIFEST)
            gone, new = (
                [path.removeprefix(root) for path in paths if path.startswith(root)] for paths in (dropped, added)
            )
            replaced[position] = updated_manifest(read_member(source.path, name), set(gone), new)
    return rezip(source.path, out, replaced, added)


def updated_manifest(content: bytes, dropped: Collection[str], new_sets: Iterable[str]) -> bytes:
    document = parse_tags(content.decode(errors="surrogateescape"))
    for root in document.children():
        for path in new_sets:
            _add_set(root, path)
        for entry in root.children("entries") if dropped else ():
            if unescape(entry.get("path")) in dropped:
                entry.remove()
            elif unescape(entry.get("path")).rpartition(".")[0] + ".bin" in dropped:
                _drop_executable(entry)
    return str(document).encode(errors="surrogateescape")


def _drop_executable(entry: Tag) -> None:
    for detail in entry.children("additionalInfo"):
        if detail.get("key") == "executablepath":
            detail.remove()
        elif detail.get("key") == "includeexecutable":
            detail.set("value", "false")


def _add_set(root: Tag, path: str) -> None:
    """The entry takes its services host, dates and user from another of the manifest."""
    host, _, place = path.removesuffix(".pst").partition("/")
    model = root.child("entries") or Tag("entries", "")
    details = {detail.get("key"): detail.get("value") for detail in model.children()}
    services = found[1] if (found := _SERVICES.search(details.get("uri", ""))) else host
    origin = " ".join(f'{name}="{model.get(name)}"' for name in ("createdBy", "createdOn"))
    names = f'name="{escape(PurePosixPath(path).stem)}" path="{escape(path)}"'
    entry = root.append(f'<entries {names} {origin} description="" product="DataStage"/>')
    entry.append(
        f'<id key="uri" value="istp://DataStageParameterSet@{services}/{quote(place)}?server={escape(host)}"/>'
    )
    for key, value in {
        "version": details.get("version", "850"),
        "modificationtimestamp": details.get("modificationtimestamp", "0"),
        "path": escape(path),
        "includeexecutable": "false",
        "includedesigns": "true",
    }.items():
        entry.append(f'<additionalInfo key="{key}" value="{value}"/>')
