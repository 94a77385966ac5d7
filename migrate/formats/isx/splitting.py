"""Writes an ISX that holds some of another's assets."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipInfo

from dsmigrate.formats.archives import open_archive, read_member
from dsmigrate.formats.archives.rezip import Content, rezip
from dsmigrate.formats.isx_layout import MANIFEST
from dsmigrate.formats.tags import Tag, parse_tags, unescape

_MEMBER_HEADERS = 160
"""The most that a zip spends on a member, beside its name and extra fields."""
_UTF8_NAME = 0x800


class Splitter:
    """An asset is a design's member, and travels with its executable, its picture and its manifest entry.

    An archive without one sound manifest raises `ValueError`, `ReadError` or `EditError`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._members = open_archive(path).infolist()
        (self._manifest_at,) = (n for n, member in enumerate(self._members) if member.filename.endswith(MANIFEST))
        manifest = self._members[self._manifest_at]
        self._document = parse_tags(read_member(path, manifest.filename).decode(errors="surrogateescape"))
        (self._root,) = self._document.children()
        self._content = self._root.content
        self._asset_at = dict(self._assets())
        spelt = {name: self._asset_at[n] for n in self._asset_at for name in _spellings(self._members[n])}
        above = manifest.filename.removesuffix(MANIFEST)
        self._asset_of = {id(e): spelt.get(above + unescape(e.get("path"))) for e in self._root.children("entries")}
        if None in self._asset_of.values():
            raise ValueError("the manifest lists what the archive lacks")
        self.sizes: defaultdict[str, int] = defaultdict(int)
        """The most bytes that each asset adds to a part."""
        for position, asset in self._asset_at.items():
            self.sizes[asset] += self._members[position].compress_size + _headers(self._members[position])
        for entry in self._root.children("entries"):
            self.sizes[self._asset_of[id(entry)] or ""] += len(str(entry))
        self.empty_size = len(self._manifest(())) + _headers(manifest) + _MEMBER_HEADERS

    def _assets(self) -> Iterator[tuple[int, str]]:
        files = {n: m.filename for n, m in enumerate(self._members) if n != self._manifest_at and not m.is_dir()}
        designs = {name.rpartition(".")[0]: name for name in files.values() if not name.endswith((".bin", ".png"))}
        for position, name in files.items():
            is_executable = name.endswith(".bin")
            yield position, designs.get(name.removesuffix(".bin"), name) if is_executable else name.removesuffix(".png")

    def _manifest(self, assets: Collection[str]) -> bytes:
        kept: list[Tag | str] = []
        for item in self._content:
            if id(item) not in self._asset_of or self._asset_of[id(item)] in assets:
                kept.append(item)
            elif kept and isinstance(kept[-1], str) and kept[-1].isspace():
                kept.pop()
        self._root.content = kept
        content = str(self._document).encode(errors="surrogateescape")
        self._root.content = self._content
        return content

    def write(self, assets: Collection[str], out: BinaryIO) -> None:
        replaced: dict[int, Content | None] = {
            n: None for n in range(len(self._members)) if self._asset_at.get(n) not in assets
        }
        rezip(self.path, out, replaced | {self._manifest_at: self._manifest(assets)}, {})


def _headers(member: ZipInfo) -> int:
    return _MEMBER_HEADERS + 2 * (len(member.filename.encode()) + len(member.extra)) + len(member.comment)


def _spellings(member: ZipInfo) -> Iterator[str]:
    """Some zip tools write UTF-8 without saying so."""
    yield member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            yield member.filename.encode("cp437").decode()
