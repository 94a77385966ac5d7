"""Data as the page's scripts read it: blocks of JSON, compressed when they are large."""

import gzip
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from operator import attrgetter
from typing import Any

import orjson
from markupsafe import Markup

PLAIN_BYTES = {"estate": 4 << 20}
"""The block that names assets and rules stays searchable in the file for as long as is reasonable."""
DEFAULT_PLAIN_BYTES = 24 << 10


def embedded(name: str, data: object) -> Markup:
    """Named tuples become lists."""
    text = orjson.dumps(data, list, orjson.OPT_NON_STR_KEYS)
    if len(text) <= PLAIN_BYTES.get(name, DEFAULT_PLAIN_BYTES):
        media_type, text = "application/json", text.replace(b"<", rb"\u003c")
    else:
        media_type, text = "application/gzip", b64encode(gzip.compress(text, 3, mtime=0))
    return Markup(f'<script type="{media_type}" id="data-{name}">{text.decode()}</script>')


def packed(rows: Sequence[Any], *groups: str) -> dict[str, object]:
    """A long table. Each group names fields that vary together, and each combination of them is kept once."""
    return {"length": len(rows), "groups": [_group(rows, group.split()) for group in groups]}


def _group(rows: Sequence[Any], fields: list[str]) -> dict[str, object]:
    codes: defaultdict[object, int] = defaultdict(count().__next__)
    column = list(map(codes.__getitem__, map(attrgetter(*fields), rows)))
    return {"fields": fields, "values": list(codes), "codes": column}
