"""One top-level block of a DSX, as assets."""

import re
from collections.abc import Iterator

from dsmigrate.formats.dsx.blocks import CANVAS_BLOCKS
from dsmigrate.formats.dsx.fields import FOLD, count_lines, fold
from dsmigrate.formats.dsx.grammar import parse_records
from dsmigrate.formats.legacy.assets import JOB_TYPES, read_job, read_record_asset
from dsmigrate.formats.legacy.escapes import unescape_dsx
from dsmigrate.formats.pieces import Damage, Piece, Read, unreadable
from dsmigrate.formats.text import characters
from dsmigrate.model import Asset, Kind, ReadError

_ODD_LINE_END = re.compile(rb"\r\r+\n|\r(?!\n)")


def read(piece: Piece, content: bytes) -> Iterator[Read]:
    """An odd line end among ordinary ones is slow to find, so it is sought only in a block that seems damaged."""
    try:
        found = [*_assets(piece, content)]
    except ReadError as error:
        found = [Damage(error.cause, error.line)]
    if any(not isinstance(it, Asset) or it.gaps for it in found) and _ODD_LINE_END.search(content):
        return read(piece, _ODD_LINE_END.sub(b"\n", content))
    return iter(found)


def _assets(piece: Piece, content: bytes) -> Iterator[Read]:
    block_type = content[:64].split()[1].decode()
    if block_type in CANVAS_BLOCKS:
        try:
            yield _job(piece, block_type, content)
        except ReadError as error:
            yield _damaged_job(piece, block_type, content, Damage(error.cause, error.line))
        return
    text, is_whole = _body(piece, block_type, content)
    _, records, errors = parse_records(text, piece.line + 1)
    for record in records:
        try:
            yield from read_record_asset(piece, record)
        except ReadError as error:
            errors.append(error)
    yield from (Damage(error.cause, error.line) for error in errors)
    if not is_whole:
        yield Damage(f"{block_type} is cut short", piece.line + count_lines(text))


def _body(piece: Piece, block_type: str, content: bytes) -> tuple[str, bool]:
    """The folded lines between BEGIN and END, and whether the END is there."""
    text = characters(content, piece.header.encoding, piece.line)
    if FOLD in text:
        raise ReadError("the text holds a zero byte", piece.line + text.count("\n", 0, text.index(FOLD)))
    text = fold(text)
    start, end = text.find("\n") + 1 or len(text), text.rfind(f"END {block_type}")
    is_whole = end > 0 and text[end:].rstrip(" \t\r\n\x1a") == f"END {block_type}"
    return text[start : end if is_whole else None], is_whole


def _job(piece: Piece, block_type: str, content: bytes) -> Read:
    text, is_whole = _body(piece, block_type, content)
    if not is_whole:
        raise ReadError(f"it is cut short: END {block_type} is missing", piece.line + count_lines(text))
    head, records, errors = parse_records(text, piece.line + 1)
    if errors:
        raise errors[0]
    if not (name := head.get("Identifier")):
        raise ReadError(f"{block_type} has no Identifier", piece.line)
    is_container = block_type == "DSSHAREDCONTAINER"
    return read_job(piece, name, piece.line, records, is_container=is_container)


def _damaged_job(piece: Piece, block_type: str, content: bytes, damage: Damage) -> Read:
    name = re.match(rb'[^\n]*\n\s*Identifier "(.+)"', content)
    if name is None:
        return damage
    job_type = re.search(rb'\n\s*JobType "([0-3])"', content)
    kind = JOB_TYPES[job_type[1].decode()][0] if job_type else Kind.OTHER
    kind = kind if block_type == "DSJOB" else Kind.SHARED_CONTAINER
    return unreadable(piece, unescape_dsx(name[1].decode(piece.header.encoding, "replace")), kind, damage)
