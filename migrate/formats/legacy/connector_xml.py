"""A connector's `XMLProperties`: a whole XML document inside one property."""

import re

from dsmigrate.formats.markup import Node, parse_xml

_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")  # It says UTF-16, although the text is already decoded.
_CONTROLS_BLANKED = bytes(byte if byte >= 32 or byte in b"\t\n\r" else 32 for byte in range(256))


def connector_elements(document: str) -> list[tuple[str, Node]]:
    """Every element below the root with its key, in document order. A second use of a name is `Name[1]`."""
    declaration = _DECLARATION.match(document)
    body = document[declaration.end() :] if declaration else document
    found: list[tuple[str, Node]] = []
    _descend(parse_xml(body.encode().translate(_CONTROLS_BLANKED)), "", found)
    return found


def _descend(parent: Node, prefix: str, found: list[tuple[str, Node]]) -> None:
    uses: dict[str, int] = {}
    for element in parent:
        key = f"{prefix}{element.tag!s}"
        if key in uses:
            uses[key] += 1
            key = f"{key}[{uses[key]}]"
        else:
            uses[key] = 0
        found.append((key, element))
        if len(element):
            _descend(element, f"{key}/", found)
