"""The fields that an export holds and the model does not, so that none is dropped unseen.

They are sought in the export's bytes, so that reading, which every command needs, does not pay for them.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from dsmigrate.formats.nextgen.known_fields import (
    CASELESS,
    COLLECTIONS,
    KNOWN,
    KNOWN_IN_ISX,
    KNOWN_PACKED,
    PACKED_CASELESS,
    Holder,
)
from dsmigrate.formats.pieces import Piece
from dsmigrate.formats.tags import unescape
from dsmigrate.model import Asset, Job, LinkType


class _Syntax(NamedTuple):
    """Patterns for the parts of a run of fields."""

    field: str
    """With places for `{name}` and `{value}`."""
    anything: str
    unset: str
    between: str


_ANY_NAME = r"""[^ \t\r\n="'<>/]++"""
_DSX = _Syntax(
    r"{name} {value}\s++",
    r'(?:"[^\r\n]*+|=\+=\+=\+=(?s:.*?)[\r\n]=\+=\+=\+=)',
    r'"0?"(?=\s)',
    r"END DSSUBRECORD\s++BEGIN DSSUBRECORD\s++|COMMENT[^\r\n]*+\s++",
)
_XML = _Syntax(
    r"<Property\s++Name=[\"']{name}[\"'][^>/]*+{value}",
    r"(?:/>|>(?:[^<]++|<!\[CDATA\[(?s:.*?)\]\]>)*+</Property>)",
    r"(?:/>|>\s*+0?\s*+</Property>)",
    r"\s++|</?SubRecord[^>]*+>|<!--(?s:.*?)-->",
)
_ISX = _Syntax(
    r"\s++{name}\s*+=\s*+{value}",
    r"(?:\"[^\"]*+\"|'[^']*+')",
    r"[\"'](?:0|false|)[\"'](?=[\s/>])",
    r"\s*+/?>[^<]*+|</?[\w:]++|<!--(?s:.*?)-->[^<]*+",
)

_DSX_HEAD = re.compile(rb'"C(?:Annotation"\s++|\w++"\s++BEGIN DSSUBRECORD\s++)')
_XML_HEAD = re.compile(rb"<(?:Collection\s++Name=[\"'](\w++)|Record\s[^>]*?Type=[\"']Annotation)[\"'][^>]*+>")
_ISX_HEAD = re.compile(rb"<(contains_JobObject|contains_FlowVariable|has_ParameterDef|has_DSCanvasAnnotation)\b")
_ISX_HOLDERS = {b"has_ParameterDef": Holder.PARAMETER, b"has_DSCanvasAnnotation": Holder.ANNOTATION}
_ISX_START_TAG = re.compile(rb"""(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>""")
_ISX_PACKED = re.compile(rb"""dSFlowVar(Names|Props)=(["'])(.*?)\2""", re.DOTALL)
_DSX_NAME = re.compile(rb'\sName "([^\r\n]*)"')
_XML_NAME = re.compile(rb"Name=[\"']Name[\"']>\s*([^<]*?)\s*<")
_ISX_NAME = re.compile(rb"\sname=[\"']([^\"']*)")


class Stray(NamedTuple):
    holder: Holder
    name: bytes
    """Of the column, variable or the like."""
    field: bytes


@cache
def _up_to_stray(syntax: _Syntax, known: str) -> re.Pattern[bytes]:
    """Passes over what is unset or known, and then takes one more field if the run goes on."""
    names = "|".join(name for name in known.split() if "=" not in name)
    limited = [name.split("=") for name in known.split() if "=" in name]
    harmless = [
        syntax.field.format(name=_ANY_NAME, value=syntax.unset),
        syntax.field.format(name=f"(?:{names})", value=syntax.anything),
        *(
            syntax.field.format(name=name, value=rf"(?=[\"'>]\s*(?:{values})\s*[\"'<]){syntax.anything}")
            for name, values in limited
        ),
    ]
    stray = syntax.field.format(name=f"({_ANY_NAME})", value=syntax.anything)
    return re.compile(f"(?:{'|'.join([*harmless, syntax.between])})*+(?:{stray})?".encode())


def _fields(syntax: _Syntax, known: str, content: bytes, start: int, end: int) -> Iterator[re.Match[bytes]]:
    pattern = _up_to_stray(syntax, known)
    while (found := pattern.match(content, start, end)) and found[1]:
        yield found
        start = found.end()


def _name(pattern: re.Pattern[bytes], content: bytes, start: int) -> bytes:
    return found[1] if (found := pattern.search(content, start)) else b""


def _in_dsx(content: bytes) -> Iterator[Stray]:
    for head in _DSX_HEAD.finditer(content):
        start = head.start()
        collection = b"".join(content[max(0, start - 20) : start].split()[-1:]).decode("latin-1")
        if holder := Holder.ANNOTATION if collection == "OLEType" else COLLECTIONS.get(collection):
            for found in _fields(_DSX, KNOWN[holder], content, head.end(), len(content)):
                item = content.rfind(b"BEGIN DS", 0, found.start(1))
                yield Stray(holder, _name(_DSX_NAME, content, item), found[1])


def _in_xml(content: bytes) -> Iterator[Stray]:
    for head in _XML_HEAD.finditer(content):
        if holder := COLLECTIONS.get(head[1].decode()) if head[1] else Holder.ANNOTATION:
            for found in _fields(_XML, KNOWN[holder], content, head.end(), len(content)):
                item = max(head.start(), content.rfind(b"<SubRecord", 0, found.start(1)))
                yield Stray(holder, _name(_XML_NAME, content, item), found[1])


def _in_isx(content: bytes) -> Iterator[Stray]:
    flow_variable = Holder.COLUMN
    for head in _ISX_HEAD.finditer(content):
        tag, start = head[1], head.end()
        end = found.end() if (found := _ISX_START_TAG.match(content, start)) else start
        if tag == b"contains_JobObject":
            flow_variable = Holder.COLUMN if b"DSLinkSDO" in content[start:end] else Holder.VARIABLE
            yield from _in_packed(content[start:end])
            continue
        if not content.endswith(b"/>", start, end):
            end = content.find(b"</" + tag, end)
        holder = _ISX_HOLDERS.get(tag, flow_variable)
        for field in _fields(_ISX, KNOWN_IN_ISX[holder], content, start, end):
            yield Stray(holder, _name(_ISX_NAME, content, start), field[1])


def _in_packed(link: bytes) -> Iterator[Stray]:
    lists = {part: unescape(text.decode(errors="replace")).split("\x1d") for part, _, text in _ISX_PACKED.findall(link)}
    for name, settings in zip(lists.get(b"Names", ()), lists.get(b"Props", ()), strict=False):
        for key, _, text in (setting.partition("=") for setting in settings.split("\x1e")):
            if key not in KNOWN_PACKED and text not in ("", "0", "false"):
                field = CASELESS if key == PACKED_CASELESS else f"the packed field {key[:2]}"
                yield Stray(Holder.COLUMN, name.encode(), field.encode())


_FINDERS = {"dsx": _in_dsx, "xml": _in_xml, "isx": _in_isx}


def stray_fields(piece: Piece, content: bytes) -> list[Stray]:
    return list(dict.fromkeys(_FINDERS[piece.source.format.partition("-")[0]](content)))


def field_problems(asset: Asset, strays: Iterable[Stray], encoding: str) -> Iterator[str]:
    for stray in strays:
        name, field = (text.decode(encoding, "replace") for text in (stray.name, stray.field))
        for place in _places(asset, stray.holder, name, is_caseless=field.lower() == CASELESS.lower()):
            yield f"{place}{stray.holder} {name} has {field} set, a property with no known NextGen form"


def _places(asset: Asset, holder: Holder, name: str, *, is_caseless: bool) -> list[str]:
    if not isinstance(asset, Job):  # Its piece may hold other assets too.
        return [""] if holder is Holder.PARAMETER and any(it.name == name for it in asset.parameters) else []
    if holder is Holder.COLUMN:
        links = [link for link in asset.links if name in link.by_name]
        if is_caseless:  # It is read only on a Lookup's key.
            keyed = (link for link in links if link.type is LinkType.REFERENCE and link.by_name[name].lookup_key)
            return [f"stage {link.target.stage}, link {link.name}: " for link in keyed]
        return [f"stage {link.source.stage}, link {link.name}: " for link in links] or [""]
    stages = (it for it in asset.stages if any(own.name == name for own in (*it.variables, *it.arguments)))
    return [f"stage {stage.name}: " for stage in stages if holder in (Holder.VARIABLE, Holder.ARGUMENT)] or [""]
