"""The way back from `inputs`: each input with its changes, in the wrappers that it came in."""

import codecs
import gzip
import os
import posixpath
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from attrs import define

from dsmigrate.formats import format_of
from dsmigrate.formats.archives import open_archive
from dsmigrate.formats.archives.rezip import Content, rezip
from dsmigrate.formats.detection import ODD_LINE_ENDS
from dsmigrate.formats.inputs import Input
from dsmigrate.formats.isx.writer import updated_manifest
from dsmigrate.formats.isx_layout import MANIFEST
from dsmigrate.formats.nextgen_layout import INDEX
from dsmigrate.formats.pieces import Piece, Source
from dsmigrate.model import DsmigrateError
from dsmigrate.model.changes import EditError


class Output(NamedTuple):
    item: Input
    """The input, or the one beside which a new file stands."""
    path: str
    """Relative to the folder, or the zip, that holds the input."""
    is_changed: bool
    new: Piece | None = None
    manifest: bytes | None = None
    root: str | None = None
    """The folder of the unpacked ISX that it is part of."""


def is_loose(source: Source) -> bool:
    """Whether the file holds one asset, so that another can only be a file beside it."""
    return source.format not in ("dsx", "xml") and not zipfile.is_zipfile(source.path)


def unpacked_roots(inputs: Sequence[Input]) -> list[Path]:
    """The folders among the inputs that are unpacked ISX files."""
    return [item.path.parent.parent for item in inputs if item.relative.as_posix().endswith(MANIFEST)]


@define
class Outputs:
    changes: Mapping[Source, Sequence[Piece]]
    scratch: Path

    def of(self, inputs: Sequence[Input]) -> Iterator[Output]:
        """What the inputs become. Unrelated files are left out, unless they are part of an unpacked ISX."""
        roots = set(unpacked_roots(inputs))
        root_of = {item: next((r for r in item.path.parents if r in roots), None) if roots else None for item in inputs}
        for root in sorted(roots):
            yield from self._unpacked(root, [item for item in inputs if root_of[item] == root and item.path.is_file()])
        for item in inputs:
            if not root_of[item] and (item.source or item.contents or item.error) and _is_readable(item.path):
                yield from self._index(item, inputs) or self._with_neighbours(item)

    def _index(self, item: Input, inputs: Sequence[Input]) -> list[Output]:
        """The index of an unpacked NextGen export, if that gains parameter sets."""
        if item.path.name != INDEX or item.wrappers:
            return []
        within = (other for other in inputs if other.path.parent.parent == item.path.parent)
        new = {(piece.member or "").removeprefix("../") for other in within for piece in self._pieces(other)[1]}
        if not new:
            return []
        from dsmigrate.formats.nextgen.export import updated_index  # Legacy estates never need it imported.

        index = updated_index(item.name, item.path.read_bytes(), sorted(new))
        return [Output(item, item.relative.as_posix(), True, manifest=index)]

    def write(self, output: Output, target: Path) -> None:
        if output.manifest is not None:
            target.write_bytes(output.manifest)
        elif output.new and output.new.replacement:
            target.write_bytes(output.new.replacement.read_bytes())
        elif output.is_changed:
            self._wrap(output.item, output.item.wrappers, output.item.path, target)
        else:
            shutil.copyfile(output.item.path, target)

    def _pieces(self, item: Input) -> tuple[Sequence[Piece], Sequence[Piece]]:
        """Those that change the file, and those that become files beside it."""
        pieces = self.changes.get(item.source, ()) if item.source and not item.source.is_salvaged else ()
        if item.source and pieces and is_loose(item.source):
            return [piece for piece in pieces if not piece.member], [piece for piece in pieces if piece.member]
        return pieces, ()

    def _is_changed(self, item: Input) -> bool:
        return bool(self._pieces(item)[0]) or any(any(self._pieces(leaf)) for leaf in item.leaves() if leaf is not item)

    def _with_neighbours(self, item: Input) -> Iterator[Output]:
        own, beside = self._pieces(item)
        path = item.relative.as_posix()
        if not (own and own[0].end - own[0].start == own[0].source.path.stat().st_size and _is_dropped(own[0])):
            yield Output(item, path, self._is_changed(item))
        for piece in beside:
            member = PurePosixPath(piece.member or "")
            new = posixpath.normpath(PurePosixPath(path).parent / member)
            if piece.source.format == "isx-member" or new.startswith(("../", "/")):
                new = PurePosixPath(path).with_name(member.name).as_posix()
            yield Output(item, new, True, piece)

    def _unpacked(self, root: Path, items: Sequence[Input]) -> Iterator[Output]:
        members = {item.path.relative_to(root).as_posix(): item for item in items}
        above = members[MANIFEST].relative.as_posix().removesuffix(MANIFEST) if MANIFEST in members else ""
        changed = {name for name, item in members.items() if self._pieces(item)[0]}
        dropped = {name.rpartition(".")[0] + ".bin" for name in changed} & members.keys()
        new = {piece.member or "": (item, piece) for item in items for piece in self._pieces(item)[1]}
        for name, item in members.items():
            if name == MANIFEST and (dropped or new):
                try:
                    manifest = updated_manifest(item.path.read_bytes(), dropped, sorted(new))
                except EditError:
                    raise DsmigrateError(f"{item.name}: it is damaged, so it cannot be corrected") from None
                yield Output(item, above + name, True, manifest=manifest, root=str(root))
            elif name not in dropped:
                yield Output(item, above + name, self._is_changed(item), root=str(root))
        for name, (item, piece) in new.items():
            is_within = not name.startswith("/") and ".." not in PurePosixPath(name).parts
            yield Output(item, above + (name if is_within else PurePosixPath(name).name), True, piece, root=str(root))

    def _wrap(self, item: Input, wrappers: Sequence[str], original: Path, target: Path) -> None:
        """`original` is the input with the outer wrappers taken off, and `wrappers` are the rest."""
        if not wrappers:
            assert item.source
            with target.open("wb") as out:
                return format_of(item.source).write(item.source, self._pieces(item)[0], out)
        if wrappers[0] == "zip":
            return self._rezip(item, original, target)
        inner = self._temporary()
        if "zip" in wrappers:
            with gzip.open(original) as inflated, (original := self._temporary()).open("wb") as copy:
                shutil.copyfileobj(inflated, copy)
        self._wrap(item, wrappers[1:], original, inner)
        with inner.open("rb") as file, target.open("wb") as out:
            if wrappers[0] == "gzip":
                with gzip.GzipFile("", "wb", 6, out, mtime=0) as packed:
                    shutil.copyfileobj(file, packed)
            elif wrappers[0] in ODD_LINE_ENDS:
                out.writelines(line.replace(b"\n", wrappers[0].encode()) for line in file)
            else:
                out.writelines(codecs.iterencode(codecs.iterdecode(file, "utf-8"), wrappers[0]))
        return inner.unlink()

    def _rezip(self, item: Input, original: Path, target: Path) -> None:
        listing = open_archive(original).infolist()
        positions = (position for position, member in enumerate(listing) if not member.is_dir())
        replaced: dict[int, Content | None] = {}
        added: dict[str, Content] = {}
        for position, content in zip(positions, item.contents, strict=True):
            outputs = list(self._with_neighbours(content))
            if all(output.new for output in outputs):
                replaced[position] = None
            for output in (output for output in outputs if output.is_changed):
                self.write(output, path := self._temporary())
                if output.new:
                    added[output.path] = path
                else:
                    replaced[position] = path
        with target.open("wb") as out:
            rezip(original, out, replaced, added)

    def _temporary(self) -> Path:
        return self.scratch / f"wrapped-{os.urandom(8).hex()}"


def _is_dropped(piece: Piece) -> bool:
    return bool(piece.replacement and not piece.member and not piece.replacement.size)


def _is_readable(path: Path) -> bool:
    return path.is_file() and os.access(path, os.R_OK)
