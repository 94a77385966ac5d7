"""Finds the members of an export, and what one member needs to know of the others."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

import orjson

from dsmigrate.formats.archives import open_archive, read_member
from dsmigrate.formats.limits import check_asset_size
from dsmigrate.formats.nextgen.document import Json, at
from dsmigrate.formats.nextgen_layout import EXECUTABLES, FOLDERS, INDEX, KINDS, METADATA, member_of
from dsmigrate.formats.pieces import Damage, Header, Piece, Source, byte_range
from dsmigrate.model import Kind, ReadError

_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_UNREADABLE = (ReadError, OSError, KeyError, ValueError, AttributeError, TypeError, IndexError)


class Export:
    """One project's tree, in an archive or on disk. A neighbour that is damaged is reported where it is read itself."""

    def __init__(self, archive: Path | None, root: str) -> None:
        self.archive = archive
        self.root = root

    def document(self, member: str) -> Json:
        path = self.root + member
        with suppress(*_UNREADABLE):
            content = read_member(self.archive, path) if self.archive else Path(path).read_bytes()
            found: Any = orjson.loads(content.removeprefix(b"\xef\xbb\xbf"))
            return dict(found[0] if isinstance(found, list) else found)
        return {}

    def _documents(self, folder: str) -> Iterator[tuple[str, Json]]:
        if self.archive:
            paths = [name for name in open_archive(self.archive).namelist() if name.startswith(f"{self.root}{folder}/")]
        else:
            paths = [path.as_posix() for path in Path(self.root, folder).glob("*.json")]
        for path in sorted(map(PurePosixPath, paths)):
            yield path.stem, self.document(f"{folder}/{path.name}")

    @cached_property
    def project(self) -> str:
        index, project = self.document(INDEX), self.document("project.json")
        with suppress(*_UNREADABLE):
            name = index.get("project_name") or index.get("project") or (at(project, "entity") or project).get("name")
            ids = (at(document, "metadata").get("project_id") for _, document in self._documents(METADATA))
            return str(name or next(filter(None, ids), ""))
        return ""

    @cached_property
    def names(self) -> dict[str, str]:
        """By id or file name: an asset's name, or for a job that of the flow that it runs."""
        names, runs = {}, {}
        for _, document in (*self._documents("job"), *self._documents(METADATA)):
            with suppress(*_UNREADABLE):
                asset, job = document["metadata"], at(document, "entity", "job")
                names[asset["asset_id"]] = str(job.get("flow_name") or flow_of_job(asset["name"]))
                for attachment in document.get("attachments") or ():
                    names[attachment.get("object_key", "").rpartition("/")[2]] = asset["name"]
                runs[asset["asset_id"]] = job.get("asset_ref")
        for name, document in self._documents(FOLDERS[Kind.SUBFLOW]):
            names[str(document.get("primary_pipeline"))] = name
        names.pop("", "")
        return names | {job: names[flow] for job, flow in runs.items() if isinstance(flow, str) and flow in names}


def flow_of_job(job: str) -> str:
    return re.sub(r"\.DataStage (?:job|sequence)\b.*", "", job)


@lru_cache(maxsize=16)
def _export(archive: Path | None, root: str, modified: int) -> Export:
    return Export(archive, root)


def place_of(source: Source, member: str | None) -> tuple[Export | None, PurePosixPath]:
    """The export that a file or member is part of, if any, and its path within that."""
    archive = source.path if source.format == "nextgen" else None
    path = Path(source.name.replace("!", "/")).absolute().as_posix().removesuffix(".gz")
    if member:  # Outside an archive, that is a new file beside this one.
        path = member if archive else posixpath.normpath(posixpath.join(path, "..", member))
    if not (found := member_of(path)):
        return None, PurePosixPath(PurePosixPath(path).name)
    root = found["root"]
    changed = source.path if archive or not Path(root).is_dir() else Path(root)
    return _export(archive, root, changed.stat().st_mtime_ns), PurePosixPath(path[len(root) :])


def name_of(export: Export | None, path: PurePosixPath) -> str:
    if export and path.parts[0] == "assets":
        known = (export.names.get(key) for key in (path.name, *_ID.findall(path.name)))
        return next(filter(None, known), path.name)
    return path.stem if path.suffix.lower() == ".json" else path.name


def index(source: Source) -> Iterator[Piece | Damage]:
    if source.format == "nextgen-file":
        check_asset_size(size := source.path.stat().st_size)
        yield _piece(source, None, size)
        return
    members = [member for member in open_archive(source.path).infolist() if not member.is_dir()]
    names = Counter(member.filename for member in members)
    for member in members:
        if member_of(member.filename):
            yield _piece(source, member.filename, member.file_size)
        if member.filename.endswith(INDEX):
            yield from _missing(source, member.filename, names)
    yield from (Damage("the archive holds it twice", member=name) for name, uses in names.items() if uses > 1)


def _piece(source: Source, member: str | None, size: int) -> Piece:
    export, path = place_of(source, member)
    compiled = None
    if path.parts[0] == EXECUTABLES:
        compiled = path.parts[1].removesuffix(".zip")
    elif path.name.endswith(EXECUTABLES):
        compiled = name_of(export, path)
    return Piece(source, Header(export.project if export else ""), 0, size, member=member, executable_of=compiled)


def _missing(source: Source, member: str, names: Counter[str]) -> Iterator[Damage]:
    export, _ = place_of(source, member)
    present = {_letters(name) for name in names}  # A file name may spell the other characters in its own way.
    with suppress(*_UNREADABLE):
        for asset in export.document(INDEX).get("assets", ()) if export else ():
            path = f"{member.removesuffix(INDEX)}{asset['type']}/{asset['name']}.json"
            if asset["type"] in KINDS and _letters(path) not in present:
                yield Damage("the index lists it, but the archive lacks it", member=path)


def _letters(name: str) -> str:
    return re.sub(r"%[0-9A-F]{2}|[^A-Za-z0-9]", "", name)


def load(piece: Piece) -> bytes:
    return read_member(piece.source.path, piece.member) if piece.member else byte_range(piece)
