"""Zip members that are compressed in one process and written in another, the same on every run."""

import zipfile
import zlib
from typing import NamedTuple

_LEVEL = 3
"""Three times as fast as the default, for a tenth more bytes."""


class Packed(NamedTuple):
    deflated: bytes
    crc: int
    size: int


def pack(content: bytes) -> Packed:
    return Packed(zlib.compress(content, _LEVEL, -zlib.MAX_WBITS), zlib.crc32(content), len(content))


def unpack(packed: Packed) -> bytes:
    return zlib.decompress(packed.deflated, -zlib.MAX_WBITS, packed.size)


def add_packed(archive: zipfile.ZipFile, name: str, packed: Packed) -> None:
    assert archive.fp
    member = zipfile.ZipInfo(name)
    member.compress_type, member.create_system, member.external_attr = zipfile.ZIP_DEFLATED, 3, 0o644 << 16
    member.CRC, member.file_size, member.compress_size = packed.crc, packed.size, len(packed.deflated)
    member.header_offset = archive.fp.tell()
    archive.fp.write(member.FileHeader() + packed.deflated)
    archive.filelist.append(member)
    archive.start_dir = archive.fp.tell()
