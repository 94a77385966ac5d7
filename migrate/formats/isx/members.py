"""Finds the assets in an ISX, or takes one member of an unpacked ISX."""

import html
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from dsmigrate.formats.archives import open_archive, read_member
from dsmigrate.formats.isx_layout import KINDS, MANIFEST
from dsmigrate.formats.limits import check_asset_size
from dsmigrate.formats.pieces import Damage, Header, Piece, Source, byte_range
from dsmigrate.model import ReadError

_NO_DESIGN = ("/", ".png", "manifest.json", MANIFEST, ".DS_Store")
_OTHER_EXPORTS = (".dsx", ".isx", ".zip", ".gz")
_ENTRY = re.compile(r'<entries\b[^>]*? path="([^"]*)"')
_VERSION = re.compile(rb'ServerVersion "([\w.]+)"')


def index(source: Source) -> Iterator[Piece | Damage]:
    if source.format == "isx-member":
        check_asset_size(size := source.path.stat().st_size)
        yield Piece(source, Header(), 0, size)
        return
    if source.format == "isx-manifest":
        yield from _missing_on_disk(source)
        return
    members = open_archive(source.path).infolist()
    names = Counter(member.filename for member in members)
    header = Header(version=_version(source, names))
    for position, member in enumerate(members):
        name = member.filename
        if name.endswith(_NO_DESIGN) or name.startswith("__MACOSX/"):
            continue
        if name.lower().endswith(_OTHER_EXPORTS):
            yield Damage("an export that lies within an ISX is not read; unpack it first", member=name)
            continue
        job = PurePosixPath(name).stem if name.endswith(".bin") else None
        repeated = position if names[name] > 1 else None
        yield Piece(source, header, 0, member.file_size, member=name, executable_of=job, position=repeated)
    yield from (Damage("the archive holds it twice", member=name) for name, uses in names.items() if uses > 1)
    yield from _missing(source, names)


def _version(source: Source, names: Counter[str]) -> str:
    """Only an executable says which version made the export."""
    executable = next((name for name in names if name.endswith(".bin")), None)
    with suppress(ReadError):
        if executable and (version := _VERSION.search(read_member(source.path, executable, 1024))):
            return version[1].decode()
    return ""


def _missing(source: Source, names: Collection[str]) -> Iterator[Damage]:
    for manifest in (name for name in names if name.endswith(MANIFEST)):
        try:  # A repacked ISX may have a folder above it.
            yield from _absent(read_member(source.path, manifest), manifest.removesuffix(MANIFEST), names)
        except ReadError as error:
            yield Damage(error.cause, member=manifest)


def _missing_on_disk(source: Source) -> Iterator[Damage]:
    check_asset_size(source.path.stat().st_size)
    if source.path.as_posix().endswith(MANIFEST):
        root = source.path.parent.parent
        names = {path.relative_to(root).as_posix() for path in root.rglob("*")}
        yield from _absent(source.path.read_bytes(), "", names)


def _absent(manifest: bytes, root: str, names: Collection[str]) -> Iterator[Damage]:
    paths = map(html.unescape, _ENTRY.findall(manifest.decode(errors="replace")))
    if absent := [path for path in paths if root + path not in names]:
        present = {_ascii(name) for name in names}  # A zip tool may spell a name that is not ASCII in its own way.
        for path in absent:
            if _ascii(root + path) not in present and PurePosixPath(path).suffix in KINDS:
                yield Damage("the manifest lists it, but the export lacks it", member=path)


def _ascii(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]", "", name).lower()


def load(piece: Piece) -> bytes:
    if not piece.member:
        return byte_range(piece)
    return read_member(piece.source.path, piece.member if piece.position is None else piece.position)
