"""Expressions of Transformers, sequences and BASIC, and the CEL of NextGen pipelines, as one kind of tree."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from dsmigrate.language.expression.datastage import DataStageParser
from dsmigrate.language.expression.nodes import (
    COMPARISONS,
    Call,
    Collection,
    Conditional,
    Extract,
    Name,
    Node,
    Number,
    Operation,
    String,
    Subscript,
    Unary,
    children,
    shape,
    walk,
)
from dsmigrate.language.expression.parser import MAX_DEPTH, MAX_LENGTH, LimitError, ParseError, Parser

__all__ = [
    "COMPARISONS",
    "MAX_DEPTH",
    "MAX_LENGTH",
    "Call",
    "Collection",
    "Conditional",
    "Dialect",
    "Expression",
    "Extract",
    "LimitError",
    "Name",
    "Node",
    "Number",
    "Operation",
    "ParseError",
    "String",
    "Subscript",
    "Unary",
    "children",
    "parse",
    "shape",
    "walk",
]

_is_column = re.compile(r"[A-Za-z]\w*\.[A-Za-z]\w*").fullmatch


class Dialect(IntEnum):
    DATASTAGE = 0
    CEL = 1


class Expression(NamedTuple):
    """A parsed expression, with its nodes listed in source order. `names` are those read, not those called."""

    text: str
    root: Node
    nodes: tuple[Node, ...]
    calls: tuple[Call, ...]
    names: tuple[Name, ...]
    strings: tuple[String, ...]

    @property
    def divides(self) -> bool:
        return "/" in self.text and any(isinstance(node, Operation) and node.operator == "/" for node in self.nodes)

    def source(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def __repr__(self) -> str:
        return f"Expression({self.root!r})"  # The text may hold a password.


@lru_cache(maxsize=8192)
def parse(text: str, dialect: Dialect = Dialect.DATASTAGE) -> Expression:
    """Parse one whole expression, or raise `ParseError`: for blank text too, and past `MAX_DEPTH` or `MAX_LENGTH`."""
    if _is_column(text):  # Most of an estate's expressions.
        column = (Name(text, 0, len(text)),)
        return Expression(text, column[0], column, (), column, ())
    parser = _parser(text, dialect)
    root = parser.guarded(parser.whole)
    nodes = walk(root)
    if len(nodes) > MAX_DEPTH:
        parser.check_height(root)
    return Expression(
        text,
        root,
        tuple(nodes),
        tuple([node for node in nodes if type(node) is Call]),
        tuple([node for node in nodes if type(node) is Name]),
        tuple([node for node in nodes if type(node) is String]),
    )


def _parser(text: str, dialect: Dialect) -> Parser:
    if dialect is Dialect.DATASTAGE:
        return DataStageParser(text)
    from dsmigrate.language.expression.cel import CelParser  # Legacy estates never need its patterns compiled.

    return CelParser(text)
