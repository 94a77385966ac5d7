"""Finds the top-level blocks of a DSX without decoding them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dsmigrate.formats.dsx.grammar import fields_between_records
from dsmigrate.formats.limits import MAX_LINE_BYTES, check_asset_size, check_section_size
from dsmigrate.formats.pieces import Content, Damage, Header, Piece, Scan, Source, scanning
from dsmigrate.formats.text import export_encoding
from dsmigrate.model import ReadError

DELIMITER = b"=+=+=+="
CANVAS_BLOCKS = ("DSJOB", "DSSHAREDCONTAINER")
_INNER = rb"(?!DSRECORD|DSSUBRECORD|DSBP|DSSCRIPT|DSUBINARY|DSQSRUNTIME)"
_BEGIN = re.compile(rb"BEGIN " + _INNER + rb"(HEADER|DS[A-Z]+)[ \t]*(?![^\r\n])")
_MARK = re.compile(
    rb"\n(?:END|BEGIN) " + _INNER + rb"(HEADER|DS[A-Z]+?)(?:[ \t\x1a]*(?![^\r\n])|(?=(?:...)?BEGIN HEADER))"
)
_JOB_MARK = re.compile(rb"JOB(?:(?<=(\nEND DSJOB))|(?<=BEGIN DSJOB))")
"""Leads straight to the end of an intact job: a rare letter is found twice as fast as the start of every line."""
_FILLER = re.compile(rb"(?:\s+|\x1a|\xef\xbb\xbf|COMMENT[^\n]*)*+")
_IDENTIFIER = re.compile(rb'\s*Identifier "(.*)"')
_CHARACTER_SET = re.compile(rb'CharacterSet "([\w-]+)"')


class _Block(NamedTuple):
    type: str
    start: int
    end: int
    line: int


def index(source: Source) -> Iterator[Piece | Damage]:
    """Several exports may be joined in one file, each with its own header and encoding."""
    with scanning(source.path) as scan:
        blocks: list[_Block] = []
        sampled, has_design = 0, False
        for block in _blocks(scan):
            if isinstance(block, Damage):
                has_design = True  # It may have been one.
                yield block
                continue
            if block.type == "HEADER" and blocks:
                yield from _pieces(source, scan.content, blocks, bytes(scan.sample[:sampled]))
                del scan.sample[:sampled]
                blocks = []
            blocks.append(block)
            sampled = len(scan.sample)
            has_design |= block.type not in ("HEADER", "DSEXECJOB")
        yield from _pieces(source, scan.content, blocks, bytes(scan.sample))
        if blocks and not has_design and not source.name.lower().endswith(".bin"):
            if blocks[-1].type == "DSEXECJOB":
                yield Damage("it holds compiled jobs but no design; export again with job designs", blocks[-1].line)
            elif scan.content.find(b"COMMENT", blocks[-1].end) < 0:  # A section that found nothing says so.
                yield Damage("it is cut short: nothing follows the header", scan.line)


def _pieces(source: Source, content: Content, blocks: list[_Block], sample: bytes) -> Iterator[Piece | Damage]:
    head = content[blocks[0].start : blocks[0].end] if blocks and blocks[0].type == "HEADER" else b""
    declared = _CHARACTER_SET.search(head)
    encoding = source.encoding or export_encoding(sample, declared[1].decode().upper() if declared else "ENGLISH")
    header = Header(encoding=encoding)
    for block_type, start, end, line in blocks:
        try:
            if block_type == "HEADER":
                header = _header(head.decode(encoding, "replace"), line, encoding)
            elif block_type == "DSEXECJOB" and (name := _IDENTIFIER.match(content, start + len("BEGIN DSEXECJOB"))):
                yield Piece(source, header, start, end, line, executable_of=name[1].decode(encoding, "replace"))
            else:
                (check_asset_size if block_type in CANVAS_BLOCKS else check_section_size)(end - start, line)
                yield Piece(source, header, start, end, line)
        except ReadError as error:
            yield Damage(error.cause, error.line)


def _header(text: str, line: int, encoding: str) -> Header:
    lines = text.splitlines()
    if not lines[-1].startswith("END HEADER"):
        raise ReadError("the header is cut short", line + len(lines) - 1)
    fields, _ = fields_between_records("".join(f"{field}\n" for field in lines[1:-1]), line + 1)
    return Header(fields.get("ToolInstanceID", ""), fields.get("ServerVersion", ""), encoding)


def _blocks(scan: Scan) -> Iterator[_Block | Damage]:
    """A block that has no end stops at the next, and its reader reports it."""
    content = scan.content
    while True:
        filler = _FILLER.match(content, scan.position)
        assert filler  # It can be empty.
        start = filler.end()
        marked = content[scan.position : start]
        scan.line, scan.position = scan.line + marked.count(b"\n"), start  # A byte order mark is no sample of text.
        if start == len(content):
            return
        line = scan.line
        begin = _BEGIN.match(content, start)
        if begin is None:
            yield Damage("there is text outside any block", line)
            resume = _BEGIN.search(content, start)
            scan.advance(resume.start() if resume else len(content))
            scan.overlong_line = None
            continue
        end = _block_end(content, begin)
        scan.advance(end)
        if scan.overlong_line:
            yield Damage(f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MB", scan.overlong_line)
            scan.overlong_line = None
            continue
        yield _Block(begin[1].decode(), start, end, line)
        if begin[1] == b"DSEXECJOB" and b"END DSEXECJOB" not in content[max(start, end - 32) : end]:
            yield Damage("an executable is cut short", scan.line)


def _block_end(content: Content, begin: re.Match[bytes]) -> int:
    position = begin.end()
    if begin[1] == b"DSJOB" and (job := _JOB_MARK.search(content, position)) and job[1]:
        position = job.start(1)
    while mark := _MARK.search(content, position):
        position = mark.end()
        is_next = mark[0].startswith(b"\nBEGIN")
        if not is_next and mark[1] != begin[1]:
            continue
        if _in_body(content, begin.end(), mark.start() + 1):
            if (position := content.find(DELIMITER, position)) < 0:
                break
        elif is_next:
            return mark.start() + 1
        else:
            line_end = content[position : position + 2]
            return position + (2 if line_end == b"\r\n" else line_end.startswith(b"\n"))
    return len(content)


def _in_body(content: Content, start: int, position: int) -> bool:
    """Whether a position is within a multi-line value, where BASIC and SQL may say BEGIN and END."""
    while (position := content.rfind(DELIMITER, start, position)) >= 0:
        before, after = content[position - 1], content[position + len(DELIMITER)]
        if after in b"\r\n" and before in b" \n":
            return before == ord(" ")
    return False
