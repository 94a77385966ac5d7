"""A DSX block that prints as it was written. Only what an edit looks into is taken apart.

Each multi-line value is folded onto one line, so that plain searches find the structure. A line is held with the line
feed before it, and keeps its carriage return.
"""

import re
from functools import cache, cached_property

from dsmigrate.formats.dsx.fields import DELIMITER, FOLD
from dsmigrate.formats.dsx.spelling import Spelling
from dsmigrate.formats.legacy.parts import ITEM_TYPES, place_of
from dsmigrate.formats.legacy.records import Fields
from dsmigrate.model.changes import EditError

INDENT = "   "
_DELIMITER = re.compile(r"=\+=\+=\+=(?=\r?\n)")
_BEGIN = re.compile(r"\n[ \t]*+BEGIN (\w+)\r?(?=\n)")
_BEGIN_ITEM = re.compile(r"BEGIN DSSUBRECORD\r?\n")
_END_ITEM = "END DSSUBRECORD"
_AFTER_ITEM = re.compile(rf"({_END_ITEM}\r?)(?![^\n])")
_AFTER_COLLECTION = re.compile(rf"{_END_ITEM}\r?(?=\n(?![ \t]*+BEGIN DSSUBRECORD\r?\n))")
_STAND_IN = re.compile(rf"\n{FOLD}(\S+) ")
"""Holds the place of a collection among its record's fields."""


@cache
def _line_of(field: str) -> re.Pattern[str]:
    return re.compile(rf'\n[ \t]*+{re.escape(field)} (?:"(.*)"|=).*')


@cache
def _end_of(block_type: str) -> re.Pattern[str]:
    return re.compile(rf"END {block_type}[ \t]*+\r?(?![^\n])")


def fold(text: str) -> str:
    parts, is_open = _DELIMITER.split(text), False
    for at, part in enumerate(parts):
        if is_open:
            parts[at] = part.replace("\n", FOLD)
        is_open = not part.endswith("\n") if is_open else part.endswith(" ")
    return DELIMITER.join(parts)


def first_field(text: str, field: str, spelling: Spelling) -> str:
    """The first of this name at any depth."""
    found = _line_of(field).search(text)
    if found and found[1] is None:
        return spelling.text(_unfolded(found[0]))
    return spelling.value(found[1]) if found else ""


def _folded(field: str) -> str:
    return "\n" + field[:-1].replace("\n", FOLD)


def _unfolded(line: str) -> str:
    return line[1:].replace(FOLD, "\n") + "\n"


class Item:
    """A subrecord, or any other block of fields. Its text is empty once it is removed."""

    def __init__(self, text: str, spelling: Spelling) -> None:
        self.text, self.spelling = text, spelling

    def __str__(self) -> str:
        return self.text

    def get(self, field: str) -> str:
        return first_field(self.text, field, self.spelling)

    def set(self, field: str, text: str) -> None:
        if found := _line_of(field).search(self.text):
            if "\r" in (found[1] or ""):  # The field after it would be lost.
                raise EditError(f"the line of its {field} ends in a carriage return alone")
            line = _folded(self.spelling.field(_unfolded(found[0]), text)) if text else ""
            self.text = self.text[: found.start()] + line + self.text[found.end() :]
        elif text:
            self._insert(field, _folded(self.spelling.line(self._indent + field, text)))

    def remove(self) -> None:
        self.text = ""

    @property
    def _indent(self) -> str:
        return self.text[1 : self.text.index("B")] + INDENT

    def _new_block(self, block_type: str, fields: Fields) -> str:
        indent, end = self._indent, self.spelling.line_end[:-1]
        lines = [_folded(self.spelling.line(indent + INDENT + name, text)) for name, text in fields.items() if text]
        return f"\n{indent}BEGIN {block_type}{end}{''.join(lines)}\n{indent}END {block_type}{end}"

    def _insert(self, field: str, line: str) -> None:
        """Where DataStage would write it."""
        lines = self.text.split("\n")
        present = [line.lstrip(f" \t{FOLD}").partition(" ")[0] for line in lines[2:-1]]
        lines.insert(2 + place_of(field, present), line[1:])
        self.text = "\n".join(lines)


class _Collection:
    def __init__(self, heading: str, text: str, spelling: Spelling) -> None:
        self.heading, self.text, self.spelling = heading, text, spelling

    def __str__(self) -> str:
        text = "".join([item.text for item in self.items]) if "items" in self.__dict__ else self.text
        return text and self.heading + text  # Without items, a heading would read as a field.

    @cached_property
    def items(self) -> list[Item]:
        parts = _AFTER_ITEM.split(self.text)
        return [Item(body + end, self.spelling) for body, end in zip(parts[::2], parts[1::2], strict=False)]


class Record(Item):
    """Its text holds only its own fields."""

    def __init__(self, text: str, spelling: Spelling) -> None:
        self._collections: dict[str, _Collection] = {}
        own, position = list[str](), 0
        while (begin := _BEGIN_ITEM.search(text, position)) and (end := _AFTER_COLLECTION.search(text, begin.end())):
            start = text.rfind("\n", 0, begin.start())
            heading = text.rfind("\n", 0, text.rindex('"', position, start))
            name = text[heading:start].split(None, 1)[0]
            while name in self._collections:
                name += "'"
            self._collections[name] = _Collection(text[heading:start], text[start : end.end()], spelling)
            own += text[position:heading], f"\n{FOLD}{name} "
            position = end.end()
        super().__init__("".join([*own, text[position:]]), spelling)

    def __str__(self) -> str:
        return _STAND_IN.sub(lambda found: str(self._collections[found[1]]), self.text)

    def items(self, collection: str) -> list[Item]:
        found = self._collections.get(collection)
        return [item for item in found.items if item.text] if found else []

    def add(self, collection: str, fields: Fields) -> None:
        if collection not in self._collections:
            heading = _folded(self.spelling.line(self._indent + collection, f"C{ITEM_TYPES[collection]}"))
            self._collections[collection] = _Collection(heading, "", self.spelling)
            self._insert(collection, f"\n{FOLD}{collection} ")
        self._collections[collection].items.append(Item(self._new_block("DSSUBRECORD", fields), self.spelling))


class Block(Item):
    """A top-level block. Its inner blocks go by their places in `entries`, and are opened when they are asked for."""

    def __init__(self, text: str, spelling: Spelling) -> None:
        if FOLD in text:
            raise EditError("its text holds a zero byte")
        super().__init__(text := "\n" + fold(text), spelling)
        self.type = text[:256].split(None, 2)[1]
        self.entries: list[str] = []
        self._types: dict[int, str] = {}
        self._open: dict[int, Record] = {}
        position = 0
        while (begin := _BEGIN.search(text, position or 1)) and (end := _end_of(begin[1]).search(text, begin.end())):
            self._types[len(self.entries) + 1] = begin[1]
            self.entries += text[position : begin.start()], text[begin.start() : end.end()]
            position = end.end()
        self.entries.append(text[position:])

    def __str__(self) -> str:
        """Empty if no inner block is left."""
        for at, record in self._open.items():
            self.entries[at] = str(record)
        return "".join(self.entries)[1:].replace(FOLD, "\n") if any(self.entries[1::2]) else ""

    def identifiers(self, block_type: str) -> dict[int, str]:
        """By place."""
        places = [at for at, found in self._types.items() if found == block_type]
        return {at: first_field(self.entries[at], "Identifier", self.spelling) for at in places}

    def record(self, at: int) -> Record:
        if at not in self._open:
            self._open[at] = Record(self.entries[at], self.spelling)
        return self._open[at]

    def remove(self) -> None:
        self.entries, self._open = [], {}

    def holding(self, fields: Fields) -> str:
        """The text of an empty block, with one record put in."""
        begin, _, end = self.text[1:].partition("\n")
        return f"{begin}{self._new_block('DSRECORD', fields)}\n{end}".replace(FOLD, "\n")
