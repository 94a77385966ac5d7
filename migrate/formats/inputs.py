"""From files to plain sources: gzip, zips of exports, UTF-16 and odd line ends are taken off."""

import codecs
import gzip
import os
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from stat import S_ISREG

from attrs import define, evolve, field

from dsmigrate.formats.archives import ARCHIVE_ERRORS, close_archives, is_whole, open_archive
from dsmigrate.formats.archives.salvage import salvage
from dsmigrate.formats.detection import (
    GZIP,
    HEAD_SIZE,
    ZIP,
    archive_format,
    has_export_name,
    is_unread_export,
    may_be_export,
    text_form,
    why_unrelated,
)
from dsmigrate.formats.limits import check_inflation
from dsmigrate.formats.nextgen_layout import EXECUTABLES
from dsmigrate.formats.paths import PathLike, files_meant, os_cause
from dsmigrate.formats.pieces import Source
from dsmigrate.formats.text import chosen_encoding
from dsmigrate.model import DsmigrateError, ReadError
from dsmigrate.model.places import printable

MAX_NESTING = 4
_BLOCK = 1 << 20


@define(eq=False)
class Input:
    """A file, or a member of a zip of exports. It ends in a `source`, in `contents`, in an `error`, or is skipped.

    A damaged zip has both `contents` and an `error`.
    """

    name: str
    path: Path
    relative: PurePath
    """Its place under the folder that was named, or in its zip."""
    source: Source | None = None
    wrappers: list[str] = field(factory=list)
    """What was taken off, outermost first: `gzip`, `zip`, the name of a UTF-16 or UTF-32 codec, or a line end."""
    contents: list[Input] = field(factory=list)
    error: str | None = None

    def leaves(self) -> Iterator[Input]:
        if self.error or not self.contents:
            yield self
        for content in self.contents:
            yield from content.leaves()


@contextmanager
def open_inputs(paths: Iterable[PathLike], encoding: str | None = None) -> Iterator[list[Input]]:
    """Unwrapped copies live in a private temporary folder until the block ends."""
    encoding = chosen_encoding(encoding) if encoding else None
    inputs: dict[str, Input] = {}
    with tempfile.TemporaryDirectory(prefix="dsmigrate-", ignore_cleanup_errors=True) as scratch:
        opener = _Opener(Path(scratch), encoding)
        try:
            for found in (found for path in paths for found in files_meant(os.fspath(path))):
                item = Input(printable(found.given), Path(found.given), found.relative, error=found.error)
                if inputs.setdefault(found.real, item) is item and not item.error:
                    opener.open_file(item, found.is_named)
            yield list(inputs.values())
        finally:
            close_archives()


class _Unrelated(Exception):
    """Why a file is no export, which is an error only if it was expected to be one."""


@define
class _Opener:
    scratch: Path
    encoding: str | None
    copies: int = 0
    packed: int = 0
    inflated: int = 0
    """All that came out of the present file, so that nesting cannot multiply the ratio."""

    def open_file(self, item: Input, is_named: bool) -> None:
        with _noting_faults(item, is_named):
            try:
                status = item.path.stat()
            except OSError as error:
                raise _Unrelated(os_cause(error)) if item.path.is_symlink() else error from None
            if not S_ISREG(status.st_mode):
                raise _Unrelated("it is not a regular file")
            self.packed, self.inflated = status.st_size, 0
            self._unwrap(item, item.path, 0)

    def _unwrap(self, item: Input, path: Path, depth: int) -> None:
        if depth > MAX_NESTING:
            raise ReadError(f"archives are nested over {MAX_NESTING} deep, which is the limit")
        with path.open("rb") as file:
            head = file.read(HEAD_SIZE)
        if head.startswith(GZIP):
            item.wrappers.append("gzip")
            with gzip.open(path) as stream:
                self._inflate(item, stream.read1, depth)
        elif head.startswith(ZIP) and EXECUTABLES not in re.split(r"[/\\!]", item.name):
            self._unzip(item, path, depth)
        else:
            self._open_text(item, path, head)

    def _open_text(self, item: Input, path: Path, head: bytes) -> None:
        if not (form := text_form(head, item.name)):
            raise _refusal(item, head)
        if form.wide_codec:
            item.wrappers.append(form.wide_codec)
            path = self._copy(_as_utf8(path, form.wide_codec))
        if form.odd_line_end:
            item.wrappers.append(form.odd_line_end)
            path = self._copy(_with_line_feeds(path, form.odd_line_end.encode()))
        item.source = Source(item.name, path, form.format, "utf-8" if form.wide_codec else self.encoding)

    def _inflate(self, item: Input, read: Callable[[int], bytes], depth: int) -> Path:
        """Only the head of an unrelated stream is inflated. One that is cut short is read as far as it goes."""
        is_cut = False

        def blocks() -> Iterator[bytes]:
            nonlocal is_cut
            try:
                yield from iter(partial(read, HEAD_SIZE), b"")
            except EOFError:
                is_cut = True
            except ARCHIVE_ERRORS as error:
                raise ReadError(f"it is damaged and cannot be unpacked ({error})") from None

        head, rest = b"", blocks()
        while len(head) < HEAD_SIZE and (block := next(rest, b"")):
            head += block
        if not may_be_export(head[:HEAD_SIZE], item.name):
            raise _Unrelated("it is damaged or cut short at its start") if is_cut else _refusal(item, head)
        path = self._copy(self._counted(chain([head], rest)))
        self._unwrap(item, path, depth + 1)
        if is_cut:
            _note_damage(item, f"it is damaged or cut short after byte {path.stat().st_size} of its content")
        return path

    def _unzip(self, item: Input, path: Path, depth: int) -> None:
        damage = None
        if not is_whole(path):
            damage = f"the archive is damaged or cut short at byte {path.stat().st_size}"
            damaged, path = path, self._new_path()
            with self._writing():
                salvage(damaged, path)
        if name := archive_format(path):
            check_inflation(sum(member.file_size for member in open_archive(path).infolist()), path.stat().st_size)
            item.source = Source(item.name, path, name)
        else:
            item.wrappers.append("zip")
            members = [member for member in open_archive(path).infolist() if not member.is_dir()]
            contents = [self._open_member(item, path, member, depth) for member in members]
            if not any(leaf.source or leaf.error for content in contents for leaf in content.leaves()):
                if damage and item.name.lower().endswith(".zip"):  # What is lost may have been exports.
                    raise ReadError(damage)
                raise _Unrelated(damage or "the archive holds no DataStage export")
            item.contents = contents
        if damage:
            _note_damage(item, damage)

    def _open_member(self, item: Input, path: Path, member: zipfile.ZipInfo, depth: int) -> Input:
        content = Input(f"{item.name}!{member.filename}", path, PurePath(member.filename))
        check_inflation(self.inflated, self.packed)  # Once past the limit, no further member is tried.
        with _noting_faults(content, is_named=False):
            try:
                stream = open_archive(path).open(member)
            except ARCHIVE_ERRORS as error:
                cause = "it has a password; unpack it first" if member.flag_bits & 1 else error
                is_plausible = member.filename.lower().endswith((".xml", ".json", ".zip", ".gz"))
                raise (ReadError if is_plausible else _Unrelated)(f"it cannot be unpacked ({cause})") from None
            with stream:
                content.path = self._inflate(content, stream.read, depth)
        return content

    def _counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.inflated += len(block)
            check_inflation(self.inflated, self.packed)
            yield block

    def _new_path(self) -> Path:
        self.copies += 1
        return self.scratch / str(self.copies)

    def _copy(self, blocks: Iterable[bytes]) -> Path:
        path = self._new_path()
        with self._writing(), path.open("wb") as copy:
            copy.writelines(blocks)
        return path

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"{error.strerror or error}; set TMPDIR to a folder with more room"
            raise DsmigrateError(f"{self.scratch.parent}: an input cannot be unpacked here ({cause})") from None


@contextmanager
def _noting_faults(item: Input, is_named: bool) -> Iterator[None]:
    try:
        yield
    except _Unrelated as cause:
        item.error = str(cause) if is_named or has_export_name(item.relative.name) else None
    except ReadError as error:
        item.error = str(error)
    except OSError as error:
        item.error = os_cause(error)


def _refusal(item: Input, head: bytes) -> Exception:
    return (ReadError if is_unread_export(head, item.name) else _Unrelated)(why_unrelated(head))


def _note_damage(item: Input, damage: str) -> None:
    for leaf in item.leaves():
        leaf.source = leaf.source and evolve(leaf.source, is_salvaged=True)
    if item.source:
        item.source = evolve(item.source, damage=damage)
    else:
        item.error = damage


def _as_utf8(path: Path, codec: str) -> Iterator[bytes]:
    """A last character that is cut in two is dropped: the reader then reports where the text stops."""
    decoder, line = codecs.getincrementaldecoder(codec)(), 1
    with path.open("rb") as file:
        for block in iter(partial(file.read, _BLOCK), b""):
            try:
                text = decoder.decode(block)
            except UnicodeDecodeError as error:
                line += error.object[: error.start].decode(codec).count("\n")
                raise ReadError(f"the text is not valid {codec}", line) from None
            line += text.count("\n")
            yield text.encode()


def _with_line_feeds(path: Path, line_end: bytes) -> Iterator[bytes]:
    """Empty lines, and an export that was joined on, may end in the ordinary way."""
    any_end = re.compile(rb"\r\n|" + line_end)
    with path.open("rb") as file:
        for block in iter(partial(file.read, _BLOCK), b""):
            block += file.readline(_BLOCK)  # So that no line end is cut in two.
            yield any_end.sub(b"\n", block)
