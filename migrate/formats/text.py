"""Bytes into text."""

import codecs
import io
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from dsmigrate.formats.lazy import postponed
from dsmigrate.model import DsmigrateError, ReadError

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

_CHARACTER_SETS = {"ENGLISH": "cp1252", "UNICODE": "utf-8", "SHIFT-JIS": "cp932", "SHIFT_JIS": "cp932", "GB2312": "gbk"}
"""Windows writes more than the last three standards hold."""


def chosen_encoding(name: str) -> str | None:
    """What `--encoding` means for files that keep ASCII as it is. UTF-16 and UTF-32 are always told by content."""
    try:
        codec = codecs.lookup(name).name.removesuffix("-sig")
        if codec.startswith(("utf-16", "utf-32")):
            return None
        if b'BEGIN\n"<'.decode(codec) == 'BEGIN\n"<':
            return codec
    except LookupError, ValueError:
        raise DsmigrateError(f"--encoding: there is no encoding called {name!r}") from None
    raise DsmigrateError(f"--encoding: DataStage writes no export in {name}")


def export_encoding(sample: bytes, character_set: str) -> str:
    try:
        declared = codecs.lookup(_CHARACTER_SETS.get(character_set) or re.sub("^MS", "cp", character_set)).name
    except LookupError:
        declared = "cp1252"
    return encoding_of(sample, declared)


def encoding_of(sample: bytes, declared: str) -> str:
    """A header's character set can be wrong, and files get saved again as UTF-8. What fits neither fails to decode."""
    if sample.isascii():
        return "ascii"
    # Any bytes are Latin-1, so the library never goes on to guess.
    found = _decoder()(sample, known_definite_encodings=["utf-8", declared, "latin-1"]).original_encoding
    return "utf-8" if found == "utf-8" else declared


def characters(content: bytes, encoding: str, first_line: int) -> str:
    try:
        return content.decode("ascii" if content.isascii() else encoding)  # A code page takes ten times as long.
    except UnicodeDecodeError as error:
        line = first_line + content.count(b"\n", 0, error.start)
        raise ReadError(f"the text is not valid {encoding}; name its encoding with --encoding", line) from None


def decode(content: bytes, encoding: str, first_line: int = 1) -> str:
    """Every line end becomes a line feed."""
    return io.IncrementalNewlineDecoder(None, translate=True).decode(characters(content, encoding, first_line), True)


def read_text(path: Path) -> str:
    """A small file that a person typed or a spreadsheet saved: settings, a glossary, a list of runs."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DsmigrateError(f"{path}: it cannot be read ({error.strerror})") from None
    text = _decoder()(content, user_encodings=["utf-8", "cp1252"]).unicode_markup if content else ""
    return io.StringIO(text or "", newline=None).read().rstrip("\x1a")


@cache
def _decoder() -> type[UnicodeDammit]:
    with postponed("soupsieve"):  # Beautiful Soup's CSS selectors would take a tenth of a small run to load.
        from bs4.dammit import UnicodeDammit
    return UnicodeDammit
