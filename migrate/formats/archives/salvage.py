"""Recovers the members of a zip that was cut short, and so has lost the directory at its end."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from dsmigrate.formats.limits import MAX_MEMBERS, check_inflation
from dsmigrate.formats.pieces import Content, scanning

_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_SIGNATURE = b"PK\x03\x04"
_STEP = 1 << 14


def salvage(damaged: Path, copy: Path) -> None:
    """Write to `copy` each member that is intact, and what there is of the one in which the file stops."""
    member = copy.with_suffix(".member")
    with scanning(damaged) as scan, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in _Walk(scan.content).members(member):
            if name not in archive.NameToInfo and len(archive.filelist) <= MAX_MEMBERS:
                archive.write(member, name)


class _Walk:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.position = 0
        self.inflated = 0

    def members(self, scratch: Path) -> Iterator[str]:
        """Yield each name while `scratch` holds its content."""
        content = self.content
        while 0 <= (start := content.find(_SIGNATURE, self.position)) <= len(content) - _LOCAL_HEADER.size:
            _, flags, method, crc, size, _, name_size, extra_size = _LOCAL_HEADER.unpack_from(content, start)
            start += _LOCAL_HEADER.size
            name = content[start : start + name_size].decode(errors="replace").replace("\\", "/")
            self.position = start + name_size + extra_size
            if method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                self.position += size
                continue
            with scratch.open("wb") as file:
                found = self._copy(self._inflated() if method == zipfile.ZIP_DEFLATED else self._stored(size), file)
            # With flag 8 the checksum follows the data, perhaps after a signature.
            sums = content[self.position : self.position + 8] if flags & 8 else crc.to_bytes(4, "little")
            is_last = self.position + 8 > len(content)
            if name.strip("./\0") and scratch.stat().st_size and (is_last or found.to_bytes(4, "little") in sums):
                yield name

    def _copy(self, blocks: Iterator[bytes], file: BinaryIO) -> int:
        crc = 0
        for block in blocks:
            self.inflated += file.write(block)
            check_inflation(self.inflated, len(self.content))
            crc = zlib.crc32(block, crc)
        return crc

    def _stored(self, size: int) -> Iterator[bytes]:
        start, self.position = self.position, min(self.position + size, len(self.content))
        return (self.content[at : min(at + _STEP, self.position)] for at in range(start, self.position, _STEP))

    def _inflated(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        while not inflater.eof and (block := self.content[self.position : self.position + _STEP]):
            try:
                yield inflater.decompress(block)
            except zlib.error:
                return
            self.position += len(block) - len(inflater.unused_data)
