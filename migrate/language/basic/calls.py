"""The calls that a program makes, with what is known of their arguments."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from dsmigrate.language.basic.statements import (
    Assign,
    Body,
    Command,
    Comment,
    For,
    Jump,
    Label,
    Loop,
    Statement,
    bodies_of,
    flatten,
    nodes_of,
    variable_of,
    written,
)
from dsmigrate.language.expression import Call, Name, Node, Number, Operation, String, Unary

USER_PREFIX = "DSU."
_DECLARATIONS = frozenset({"deffun", "dim", "common", "function", "subroutine"})
_MAX_PIECES = 200
_JOINING = frozenset({Operation, Unary})
_LITERALS = frozenset({String, Number})


class CallSite(NamedTuple):
    """A function call or a CALL statement."""

    name: str
    """As catalogued, so `DSU.Name` for a custom routine, whatever DEFFUN calls it."""
    arguments: tuple[Node, ...]
    """With variables replaced by the text, or the concatenation, that they are known to hold."""
    line: int

    @property
    def function(self) -> str:
        return self.name.lower()

    @property
    def routine(self) -> str | None:
        """The custom routine that is called, if it is one."""
        return self.name[len(USER_PREFIX) :] if self.name.upper().startswith(USER_PREFIX) else None


def constant(node: Node) -> str | None:
    """The value of a literal, or of a concatenation of literals."""
    literals = [piece.value for piece in pieces(node) if isinstance(piece, String | Number)]
    return "".join(literals) if len(literals) == len(pieces(node)) else None


def pieces(node: Node) -> tuple[Node, ...]:
    """The operands of a concatenation, or else the node alone."""
    if type(node) is Operation and node.operator == ":":
        if _JOINING.isdisjoint(map(type, node.operands)):
            return node.operands
        return tuple([piece for operand in node.operands for piece in pieces(operand)])
    return pieces(node.operand) if type(node) is Unary and node.operator == "copy" else (node,)


def declared_functions(body: Body) -> dict[str, str]:
    """The catalogued name of each function that DEFFUN declares."""
    return {
        (name := variable_of(statement.arguments[0])): constant(statement.arguments[-1]) or name
        for statement in flatten(body)
        if isinstance(statement, Command) and statement.keyword == "deffun" and statement.arguments
    }


def declared_arrays(body: Body) -> list[str]:
    return [
        node.name
        for statement in flatten(body)
        if isinstance(statement, Command) and statement.keyword in ("dim", "common")
        for node in statement.arguments
        if isinstance(node, Call)
    ]


def equates(statement: Statement) -> dict[str, Node]:
    """What an EQUATE ... TO defines."""
    if not isinstance(statement, Command) or statement.keyword != "equate":
        return {}
    triples = zip(statement.arguments, statement.words[1:], statement.arguments[1:], strict=False)
    return {variable_of(name): value for name, word, value in triples if word == "to"}


class CallFinder:
    def __init__(self, body: Body, follows_values: bool) -> None:
        statements = [statement for statement in flatten(body) if type(statement) is not Comment]
        declarations = tuple(each for each in statements if type(each) is Command and each.keyword in _DECLARATIONS)
        self.functions = declared_functions(declarations)
        self.arrays = set(declared_arrays(declarations))
        self.sites: list[CallSite] = []
        if follows_values:
            self.written = {id(statement): written(statement) for statement in statements}
            self.writes = Counter(chain.from_iterable(self.written.values()))
            self.follow(body, {})
        else:
            for statement in statements:
                self.record(statement, {})

    def follow(self, body: Body, known: dict[str, Node]) -> None:
        for statement in body:
            if type(statement) is Comment:
                continue
            self.record(statement, known)
            if type(statement) is Assign and type(statement.target) is Name:
                assigned = {statement.target.name: _resolve(statement.value, known)}
            else:
                assigned = {name: _resolve(value, known) for name, value in equates(statement).items()}
            if type(statement) in (For, Loop):
                self.forget(statement, known)
            for nested in bodies_of(statement):
                if nested:
                    self.follow(nested, _without(self.written[id(statement)], known))
            self.forget(statement, known)
            for name, value in assigned.items():
                if _is_worth_following(value):
                    known[name] = value

    def record(self, statement: Statement, known: Mapping[str, Node]) -> None:
        if type(statement) is Command and statement.keyword in _DECLARATIONS:
            return
        for node in nodes_of(statement):
            if type(node) is Call and node.name not in self.arrays:
                arguments = tuple([_resolve(argument, known) for argument in node.arguments])
                self.sites.append(CallSite(self.functions.get(node.name, node.name), arguments, statement.line))

    def forget(self, statement: Statement, known: dict[str, Node]) -> None:
        for inner in flatten((statement,)) if known and bodies_of(statement) else (statement,):
            stale: Iterable[str] = self.written.get(id(inner), ())
            if type(inner) is Label or (type(inner) is Jump and inner.keyword == "gosub"):
                stale = [name for name in known if self.writes[name] > 1]
            for name in stale:
                known.pop(name, None)


def _without(names: set[str], known: dict[str, Node]) -> dict[str, Node]:
    return {name: known[name] for name in known.keys() - names} if names else known.copy()


def _resolve(node: Node, known: Mapping[str, Node]) -> Node:
    if type(node) not in _JOINING and not (type(node) is Name and node.name in known):
        return node
    flat: list[Node] = []
    for piece in pieces(node):
        flat += pieces(known[piece.name]) if type(piece) is Name and piece.name in known else (piece,)
    return flat[0] if len(flat) == 1 else Operation(":", tuple(flat), node.start, node.end)


def _is_worth_following(value: Node) -> bool:
    parts = pieces(value)
    return len(parts) <= _MAX_PIECES and not _LITERALS.isdisjoint(map(type, parts))
