"""XML that prints as it was written. lxml would respell quotes, references and line ends, and refuses XML 1.1."""

import re
import weakref

from dsmigrate.model.changes import EditError

_REST_OF_TAG = r"""(?:[^>]*+>(?=\s*+<)|(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>)"""
"""The first way is far quicker. No attribute holds a `<`, so a `>` just before one is outside them."""
_MARKUP = re.compile(rf"<(?:(/?)([\w:.-]++){_REST_OF_TAG}|!\[CDATA\[.*?\]\]>|!--.*?-->|\?.*?\?>)", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s++([\w:.-]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_REFERENCE = re.compile(r"&(#?\w+);")
_FREQUENT = (("&lt;", "<"), ("&quot;", '"'), ("&#xD;", "\r"), ("&#xA;", "\n"))
_IN_TEXT = re.compile(rf"{_REFERENCE.pattern}|<!\[CDATA\[(.*?)\]\]>|<!--.*?-->", re.DOTALL)
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_QUOTES = {'"': "&quot;", "'": "&apos;"}
CDATA = "<![CDATA["


def unescape(raw: str) -> str:
    if "<" in raw:
        return _IN_TEXT.sub(_referred, raw)
    if "&" in raw:
        for reference, character in _FREQUENT:  # A connector's XML has thousands, and this spares a call for each.
            raw = raw.replace(reference, character)
        return _REFERENCE.sub(_referred, raw)
    return raw


def _referred(reference: re.Match[str]) -> str:
    name = reference[1]
    if not name:
        return reference[2] or ""
    if name.startswith("#"):
        return chr(int(name[2:], 16) if name[1] == "x" else int(name[1:]))
    return _ENTITIES.get(name, reference[0])


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


class Tag:
    """An element. Its attributes and text are raw: each format has its own escapes on top of XML's."""

    __slots__ = ("__weakref__", "_attributes", "_parent", "content", "end", "name", "start")

    def __init__(self, name: str, start: str, parent: Tag | None = None) -> None:
        self.name, self.start, self.end = name, start, ""
        self._parent = parent and weakref.ref(parent)  # Without cycles, a document is freed at once.
        self.content: list[Tag | str] = []
        self._attributes: dict[str, str] | None = None

    @property
    def parent(self) -> Tag | None:
        return self._parent() if self._parent else None

    def __str__(self) -> str:
        return "".join(self._spelled([]))

    def _spelled(self, parts: list[str]) -> list[str]:
        parts.append(self.start)
        for child in self.content:
            if isinstance(child, str):
                parts.append(child)
            else:
                child._spelled(parts)
        parts.append(self.end)
        return parts

    def children(self, *names: str) -> list[Tag]:
        return [child for child in self.content if isinstance(child, Tag) and (child.name in names or not names)]

    def child(self, *names: str) -> Tag | None:
        return next(iter(self.children(*names)), None)

    def descendants(self) -> list[Tag]:
        found = []
        for child in self.content:
            if isinstance(child, Tag):
                found.append(child)
                if child.content:
                    found += child.descendants()
        return found

    @property
    def attributes(self) -> dict[str, str]:
        """Each value with its quotes."""
        if self._attributes is None:
            self._attributes = dict(_ATTRIBUTE.findall(self.start))
        return self._attributes

    def get(self, name: str) -> str:
        start = self.start
        if self._attributes is None and (at := start.find(f' {name}="')) > 0 and self._is_outside_values(at):
            return start[(at := at + len(name) + 3) : start.index('"', at)]
        return self.attributes.get(name, "")[1:-1] if name in start else ""

    def _is_outside_values(self, position: int) -> bool:
        """Known for sure only while no value before it is in single quotes."""
        return self.start.find("'", 0, position) < 0 and self.start.count('"', 0, position) % 2 == 0

    def set(self, name: str, raw: str | None) -> None:
        """None removes the attribute."""
        found = next((found for found in _ATTRIBUTE.finditer(self.start) if found[1] == name), None)
        quote = found[2][0] if found else '"'
        quoted = quote + (raw or "").replace(quote, _QUOTES[quote]) + quote
        if found:
            start, end, spelled = (*found.span(), "") if raw is None else (*found.span(2), quoted)
        else:
            start = end = len(self.start.removesuffix(">").removesuffix("/"))
            spelled = "" if raw is None else f" {name}={quoted}"
        self.start, self._attributes = self.start[:start] + spelled + self.start[end:], None

    @property
    def text(self) -> str:
        """What stands before the first child."""
        return self.content[0] if self.content and isinstance(self.content[0], str) else ""

    @text.setter
    def text(self, raw: str) -> None:
        self._open()
        self.content[: bool(self.content and isinstance(self.content[0], str))] = [raw]

    @property
    def indent(self) -> str:
        """The line break and spaces before the element, if it begins a line."""
        position = self.parent.content.index(self) if self.parent else 0
        before = self.parent.content[position - 1] if self.parent and position else ""
        return found[0] if isinstance(before, str) and (found := re.search(r"\r?\n[ \t]*\Z", before)) else ""

    def insert(self, markup: str, after: Tag | None = None) -> Tag:
        """Add a child, laid out as its neighbours are: after another, or else before them all."""
        (new,) = parse_tags(markup).children()
        new._parent = weakref.ref(self)
        if after:
            position = self.content.index(after) + 1
            self.content[position:position] = [after.indent, new]
        elif first := self.child():
            position = self.content.index(first)
            self.content[position:position] = [new, first.indent]
        else:
            self._open()
            text = self.text if self.text.strip() else ""
            self.content = [text + (self.indent and f"{self.indent}  "), new, self.indent]
        return new

    def append(self, markup: str) -> Tag:
        return self.insert(markup, next(reversed(self.children()), None))

    def remove(self) -> None:
        assert self.parent
        content, indent = self.parent.content, self.indent
        position = content.index(self)
        if indent:
            content[position - 1] = str(content[position - 1]).removesuffix(indent)
        del content[position]

    def _open(self) -> None:
        if not self.end:
            self.start, self.end = f"{self.start.removesuffix('/>')}>", f"</{self.name}>"


def parse_tags(text: str) -> Tag:
    """A nameless tag that holds the whole text."""
    current = document = Tag("", "")
    position = 0
    for markup in _MARKUP.finditer(text):
        spelled, is_end, name = markup.group(0, 1, 2)
        if not name:
            continue
        start = markup.start()
        if start > position:
            current.content.append(text[position:start])
        position = start + len(spelled)
        if not is_end:
            current.content.append(tag := Tag(name, spelled, current))
            if spelled[-2] != "/":
                current = tag
        elif name == current.name and (parent := current.parent):
            current.end, current = spelled, parent
        else:
            break
    else:
        if current is document:
            document.content.append(text[position:])
            return document
    raise EditError("the XML that holds it is damaged")
