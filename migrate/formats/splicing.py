"""Changing a part and keeping the rest: of a value's spelling, and of a file's bytes."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import BinaryIO

from dsmigrate.formats.pieces import Piece, Source

BLOCK_SIZE = 1 << 20


def respell(
    raw: str, text: str, unit: re.Pattern[str], decode: Callable[[str], str], encode: Callable[[str], str]
) -> str:
    """Spell `text`, keeping the spelling that `raw` has for their common start and end. A `unit` is one character's.

    One character often has several spellings, such as a line break's, and DataStage tells some of them apart.
    """
    if not raw or encode(old := decode(raw)) == raw:  # As a rule, there is nothing special to keep.
        return encode(text)
    head = _common_length(old, text)
    tail = _common_length(old[head:][::-1], text[head:][::-1])
    if raw.startswith(encode(text[:head])) and raw.endswith(encode(text[len(text) - tail :])):
        return encode(text)
    if len(units := unit.findall(raw)) == len(old):
        spelled = "".join([*units[:head], encode(text[head : len(text) - tail]), *units[len(units) - tail :]])
        if decode(spelled) == text:
            return spelled
    return encode(text)


def _common_length(one: str, other: str) -> int:
    return bisect_left(range(min(len(one), len(other))), True, key=lambda at: one[: at + 1] != other[: at + 1])


def line_end(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def write_ranges(source: Source, changes: Sequence[Piece], out: BinaryIO) -> None:
    """`Format.write`, where pieces are byte ranges."""
    with source.path.open("rb") as file:
        for piece in sorted(changes, key=lambda piece: (piece.start, piece.end)):
            assert piece.replacement
            copy_bytes(file, out, piece.start - file.tell())
            out.write(piece.replacement.read_bytes())
            file.seek(piece.end)
        copy_bytes(file, out, source.path.stat().st_size - file.tell())


def copy_bytes(file: BinaryIO, out: BinaryIO, count: int) -> None:
    for left in range(count, 0, -BLOCK_SIZE):
        out.write(file.read(min(left, BLOCK_SIZE)))
