"""The tree of an expression.

Every node ends with `start` and `end`, so `text[node.start : node.end]` is its source, without any parentheses
around it. Chains are flat, which keeps a tree shallow enough to recurse over. Nodes are named tuples because those
are the cheapest immutable objects to make; compare subtrees with `shape`, as `==` also compares offsets.
"""

from typing import NamedTuple


class Name(NamedTuple):
    """A name as written, dots and all: `link.column`, `Act.$JobStatus`, `@FM`, `#param#`, `params.X`."""

    name: str
    start: int
    end: int

    @property
    def qualifier(self) -> str:
        """The link, activity or parameter set before the first dot; empty if there is no dot."""
        head, dot, _ = self.name.partition(".")
        return head if dot else ""

    @property
    def member(self) -> str:
        """What follows the qualifier."""
        return self.name.split(".", 1)[-1]


class String(NamedTuple):
    """A string literal. Its value has no quotes; its offsets include them."""

    value: str
    start: int
    end: int

    def __repr__(self) -> str:
        return f"String(***, {self.start}, {self.end})"  # Any literal may be a password.


class Number(NamedTuple):
    """An unsigned number, as written."""

    value: str
    start: int
    end: int


class Call(NamedTuple):
    """`name(arguments)`. The receiver of a CEL method is its first argument."""

    name: str
    arguments: tuple[Node, ...]
    start: int
    end: int

    @property
    def function(self) -> str:
        """The name in lower case, as built-in functions are called in any case."""
        return self.name.lower()


class Unary(NamedTuple):
    """`-`, `+` or `not`, which stands for `Not(x)` and CEL's `!x` too."""

    operator: str
    operand: Node
    start: int
    end: int


class Operation(NamedTuple):
    """Operands joined from left to right by one operator. A comparison always has two.

    The operator has one spelling in every dialect: `or and = <> < > <= >= matches in : + - * / % ^`, or `format`
    for BASIC's `value "10R"`.
    """

    operator: str
    operands: tuple[Node, ...]
    start: int
    end: int


class Conditional(NamedTuple):
    """`If a Then x Else If b Then y Else z`, or `a ? x : b ? y : z`; a branch is a condition and its value."""

    branches: tuple[tuple[Node, Node], ...]
    otherwise: Node
    start: int
    end: int


class Subscript(NamedTuple):
    """`target[arguments]`: a substring, or an element of a vector, list or map. CEL's `f(x).y` reads as `f(x)["y"]`."""

    target: Node
    arguments: tuple[Node, ...]
    start: int
    end: int


class Extract(NamedTuple):
    """`target<field, value, subvalue>`: part of a dynamic array."""

    target: Node
    arguments: tuple[Node, ...]
    start: int
    end: int


class Collection(NamedTuple):
    """A CEL `list`, or a `map` whose items are keys and values in turn."""

    kind: str
    items: tuple[Node, ...]
    start: int
    end: int


type Node = Name | String | Number | Call | Unary | Operation | Conditional | Subscript | Extract | Collection

COMPARISONS = frozenset({"=", "<>", "<", ">", "<=", ">=", "matches", "in"})
_LEAVES = frozenset({Name, String, Number})


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly inside one, in source order."""
    match node:
        case Call():
            return node.arguments
        case Operation():
            return node.operands
        case Conditional():
            return (*[part for branch in node.branches for part in branch], node.otherwise)
        case Unary():
            return (node.operand,)
        case Subscript() | Extract():
            return (node.target, *node.arguments)
        case Collection():
            return node.items
        case _:
            return ()


def walk(*roots: Node) -> list[Node]:
    """Nodes and all that they hold, in source order, each parent before its children."""
    found, pending = [], [*roots[::-1]]
    while pending:
        found.append(node := pending.pop())
        if type(node) not in _LEAVES:
            pending += children(node)[::-1]
    return found


def shape(root: Node) -> tuple[object, ...]:
    """A key that subtrees share if they differ only in layout, quotes, or how operators and functions are spelt."""
    return tuple([(type(node), _label(node), len(children(node))) for node in walk(root)])


def _label(node: Node) -> str:
    if isinstance(node, Call):
        return node.function
    return node[0] if isinstance(node[0], str) else ""
