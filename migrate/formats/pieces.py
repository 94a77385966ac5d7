"""What every format shares: a source is cut into pieces, and each piece is read by itself, in any process."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from dsmigrate.formats.limits import MAX_LINE_BYTES
from dsmigrate.formats.scratch import Stored
from dsmigrate.model import Asset, Generation, Kind, Owner, ProjectDefaults, Properties, Value

Content = bytes | mmap.mmap
RELEASE_EVERY = 16 << 20


@frozen
class Source:
    """One export, unwrapped: a plain file whose encoding keeps ASCII as it is."""

    name: str
    """As shown to users. A member of a zip of exports is `archive.zip!member`."""
    path: Path
    format: str
    encoding: str | None = None
    """From `--encoding`, or UTF-8 once a UTF-16 file has been unwrapped."""
    damage: str | None = None
    """Why `path` holds only what could be salvaged of an archive."""
    is_salvaged: bool = False
    """It came out of a damaged archive, so a corrected copy would pass for a whole one."""


class Header(NamedTuple):
    project: str = ""
    version: str = ""
    encoding: str = "utf-8"


class Piece(NamedTuple):
    """A byte range of a text export, or a member of an archive, where `end` is its size."""

    source: Source
    header: Header
    start: int
    end: int
    line: int = 1
    member: str | None = None
    executable_of: str | None = None
    """The job whose compiled form this is. Such a piece is never read."""
    replacement: Stored | None = None
    """What to read instead, once a fix has changed the piece."""
    passwords: frozenset[str] = frozenset()
    """The names that other assets show to hold passwords, as `assignments` qualifies them."""
    position: int | None = None
    """In the archive's listing, if several members have its name."""

    @property
    def owner(self) -> Owner:
        return Owner(self.source.name, self.member)


class Damage(NamedTuple):
    """Something that could not be read."""

    cause: str
    line: int | None = None
    member: str | None = None

    def __str__(self) -> str:
        place = ", ".join(filter(None, (self.member, f"line {self.line}" if self.line else None)))
        return f"{place}: {self.cause}" if place else self.cause


Read = Asset | ProjectDefaults | Damage


def unreadable(
    piece: Piece, name: str, kind: Kind, damage: Damage, generation: Generation = Generation.LEGACY
) -> Asset:
    """A stand-in for a damaged asset, so that it and its callers are unknown, not missing or clean."""
    owner, line = piece.owner, damage.line or piece.line
    return Asset(
        owner,
        piece.line,
        name,
        kind=kind,
        project=piece.header.project,
        properties=Properties(owner, {}, lambda _: line),
        generation=generation,
        gaps=(Value(owner, line, name, damage.cause, ()),),
    )


def byte_range(piece: Piece) -> bytes:
    with piece.source.path.open("rb", buffering=0) as file:
        file.seek(piece.start)
        return file.read(piece.end - piece.start)


class Scan:
    """A forward pass over a file of any size, which counts lines and samples the text that is not ASCII."""

    SAMPLE_SIZE = 1 << 20

    def __init__(self, content: mmap.mmap) -> None:
        self.content = content
        self.position = 0
        self.line = 1
        self.sample = bytearray()
        self.overlong_line: int | None = None
        self._released = 0

    def advance(self, position: int) -> None:
        while (start := self.position) < position:
            end = position
            if end - start > MAX_LINE_BYTES:  # Steps end with a line, so that no character is cut in two.
                end = self.content.rfind(b"\n", start, start + MAX_LINE_BYTES) + 1
            if not end:
                self.overlong_line, self.position = self.line, start + MAX_LINE_BYTES
            else:
                passed, self.position = self.content[start:end], end
                self.line += passed.decode("latin-1").count("\n")  # Text is counted four times as fast as bytes.
                if len(self.sample) < self.SAMPLE_SIZE and not passed.isascii():
                    self.sample += b"\n".join([line for line in passed.split(b"\n")[:-1] if not line.isascii()]) + b"\n"
            self._release()

    def _release(self) -> None:
        if self.position - self._released > RELEASE_EVERY:  # Mapped pages count as memory until let go.
            self._released = self.position
            with suppress(AttributeError):
                self.content.madvise(mmap.MADV_DONTNEED)


@contextmanager
def scanning(path: Path) -> Iterator[Scan]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield Scan(content)
