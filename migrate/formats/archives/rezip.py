"""A copy of a zip in which some members differ. The others keep their compressed bytes."""

import struct
import zipfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

from dsmigrate.formats.archives import open_archive
from dsmigrate.formats.archives.packing import pack
from dsmigrate.formats.pieces import Piece
from dsmigrate.formats.scratch import Stored
from dsmigrate.formats.splicing import copy_bytes

Content = Stored | Path | bytes
_UTF8_NAME, _TRAILING_SIZES = 0x800, 0x8
_LOCAL_HEADER = struct.Struct("<26xHH")
_ZIP64_FIELD = 1
_BATCH = 32


class _Member(zipfile.ZipInfo):
    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        """`zipfile` would respell a name that is not marked as UTF-8, and the manifest would no longer match it."""
        return self.orig_filename.encode("utf-8" if self.flag_bits & _UTF8_NAME else "cp437"), self.flag_bits


def changed_members(
    changes: Iterable[Piece], names: Iterable[str]
) -> tuple[dict[str, Stored], set[str], dict[str, Stored]]:
    """The new contents by name; the members that are dropped, as they are now empty; and those that `names` lacks."""
    contents = {piece.member or "": piece.replacement for piece in changes if piece.replacement}
    dropped = {name for name, content in contents.items() if not content.size}
    return contents, dropped, {name: contents[name] for name in sorted(contents.keys() - set(names) - dropped)}


def rezip(path: Path, out: BinaryIO, replaced: Mapping[int, Content | None], added: Mapping[str, Content]) -> None:
    """`replaced` goes by position in the archive's listing, since names can repeat. None drops a member."""
    original = open_archive(path)
    listing = original.infolist()
    members = [(_like(member), replaced.get(n)) for n, member in enumerate(listing) if replaced.get(n, b"") is not None]
    for name, content in added.items():
        members.append((member := _Member(name, listing[0].date_time), content))
        member.flag_bits, member.external_attr = _UTF8_NAME, listing[0].external_attr & ~(0o170000 << 16 | 0x10)
    with path.open("rb") as file, zipfile.ZipFile(out, "w") as archive, ThreadPoolExecutor() as threads:
        archive.comment = original.comment
        for start in range(0, len(members), _BATCH):
            batch = members[start : start + _BATCH]
            for (member, _), packed in zip(batch, threads.map(_deflate, *zip(*batch, strict=True)), strict=True):
                _write(member, packed, file, out)
                archive.filelist.append(member)
        archive.start_dir = out.tell()


def _like(original: zipfile.ZipInfo) -> _Member:
    member = _Member()
    for name in zipfile.ZipInfo.__slots__:  # type: ignore[attr-defined,unused-ignore]
        if hasattr(original, name):
            setattr(member, name, getattr(original, name))
    if not member.flag_bits & 1:  # An encrypted member's check byte depends on this flag.
        member.flag_bits &= ~_TRAILING_SIZES
    extra, member.extra = member.extra, b""
    while len(extra) >= 4:  # The old sizes and offset go; `zipfile` adds the new ones where they are needed.
        kind, size = struct.unpack_from("<HH", extra)
        member.extra += b"" if kind == _ZIP64_FIELD else extra[: 4 + size]
        extra = extra[4 + size :]
    return member


def _deflate(member: _Member, content: Content | None) -> bytes | None:
    if content is None:
        return None
    packed = pack(content if isinstance(content, bytes) else content.read_bytes())
    member.compress_type, member.flag_bits = zipfile.ZIP_DEFLATED, member.flag_bits & _UTF8_NAME
    member.CRC, member.file_size, member.compress_size = packed.crc, packed.size, len(packed.deflated)
    return packed.deflated


def _write(member: _Member, packed: bytes | None, file: BinaryIO, out: BinaryIO) -> None:
    if packed is None:
        file.seek(member.header_offset)
        file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size, b"\0"))), 1)
    member.header_offset = out.tell()
    out.write(member.FileHeader())
    if packed is not None:
        out.write(packed)
        return
    copy_bytes(file, out, member.compress_size)
    if member.flag_bits & _TRAILING_SIZES:
        out.write(struct.pack("<4sLLL", b"PK\x07\x08", member.CRC, member.compress_size, member.file_size))
