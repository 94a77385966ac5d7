"""Reading zip members within stated limits."""

import lzma
import os
import struct
import zipfile
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from dsmigrate.formats.limits import check_asset_size, check_member_count
from dsmigrate.model import ReadError

ARCHIVE_ERRORS: tuple[type[Exception], ...] = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)
with suppress(ImportError):  # Python can be built without it.
    from compression.zstd import ZstdError

    ARCHIVE_ERRORS += (ZstdError,)
_ZIP64_END, _AFTER_ZIP64_END = struct.Struct("<32xQ16x"), 42


def is_whole(path: Path) -> bool:
    """A zip that is cut short, or joined to another, can end in the directory of a zip that lies within it."""
    _check_stated_count(path)
    try:
        members = open_archive(path).infolist()
    except ReadError:
        return False
    check_member_count(len(members))
    return min((member.header_offset for member in members), default=0) in (0, 4)  # A spanning mark may come first.


def _check_stated_count(path: Path) -> None:
    """Listing millions of members would itself take long. Only a zip64 record can state that many."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _ZIP64_END.size - _AFTER_ZIP64_END))
        tail = file.read()
    if tail.startswith(b"PK\x06\x06") and len(tail) >= _ZIP64_END.size:
        check_member_count(*_ZIP64_END.unpack_from(tail))


def open_archive(path: Path) -> zipfile.ZipFile:
    """Kept open, since listing a large archive is slow; by process, since a forked one shares the file position."""
    status = path.stat()
    return _open(path, status.st_size, status.st_mtime_ns, os.getpid())


@lru_cache(maxsize=2)
def _open(path: Path, size: int, modified: int, process: int) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except ARCHIVE_ERRORS as error:
        raise ReadError(f"the archive is damaged or cut short at byte {size} ({error})") from None
    if any("\\" in name for name in archive.NameToInfo):  # Some Windows tools write backslashes.
        for member in archive.filelist:
            member.filename = member.filename.replace("\\", "/")
        archive.NameToInfo = {member.filename: member for member in archive.filelist}
    return archive


close_archives = _open.cache_clear


def read_member(path: Path, name: str | int, size: int = -1) -> bytes:
    """By name, or by position in the listing."""
    archive = open_archive(path)
    member = archive.getinfo(name) if isinstance(name, str) else archive.filelist[name]
    if size < 0:
        check_asset_size(size := member.file_size)
    try:
        with archive.open(member) as file:
            return file.read(size + 1)[:size]  # Reading to the end checks the CRC; the size stops a lying header.
    except ARCHIVE_ERRORS as error:
        raise ReadError(f"the member cannot be unpacked ({error})") from None
