"""The statements of a BASIC program. Each ends with the line on which it starts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsmigrate.language.expression import Call, Extract, Name, Node, Subscript, Unary, walk


class Comment(NamedTuple):
    text: str
    line: int


class Label(NamedTuple):
    name: str
    line: int


class Assign(NamedTuple):
    """`target = value`; `x += 1` reads as `x = x + 1`."""

    target: Node
    value: Node
    line: int


class If(NamedTuple):
    """IF or CASE. A loop's `While x` reads as `If x Else Exit`, and `Until x` as `If x Then Exit`."""

    conditions: tuple[Node, ...]
    bodies: tuple[Body, ...]
    """One for each condition, then one for when none holds."""
    line: int


class For(NamedTuple):
    variable: Name
    limits: tuple[Node, ...]
    """Start, end and, if given, step."""
    bodies: tuple[Body, ...]
    line: int


class Loop(NamedTuple):
    bodies: tuple[Body, ...]
    line: int


class Jump(NamedTuple):
    """`goto`, `gosub` or `return to`. `On n GoTo a, b` reads as a CASE of jumps."""

    keyword: str
    label: str
    line: int


class Command(NamedTuple):
    """Any other statement. In `ReadSeq x From f Else Exit` the words are `"", "from"` and the clause is `else`."""

    keyword: str
    words: tuple[str, ...]
    """The word or comma before each argument."""
    arguments: tuple[Node, ...]
    clauses: tuple[str, ...]
    bodies: tuple[Body, ...]
    """One for each clause."""
    line: int

    @classmethod
    def plain(cls, keyword: str, line: int, *arguments: Node) -> Command:
        return cls(keyword, ("",) * len(arguments), arguments, (), (), line)


type Statement = Comment | Label | Assign | If | For | Loop | Jump | Command
type Body = tuple[Statement, ...]
Compound = If | For | Loop | Command

_ONLY_READ = frozenset(
    "closeseq create crt flush nap nobuf print return seek sleep weofseq writeblk writeseq writeseqf".split()
)
_WRITTEN_AFTER = {"locate": {"setting"}, "ins": {"before"}, "convert": {"in"}, "equate": {""}}
_WRITTEN_AFTER |= {"openseq": {"to"}, "remove": {"", "setting"}, "matparse": {"", "setting"}}
_WRITTEN_AFTER |= {keyword: {""} for keyword in ("readseq", "readblk", "matbuild", "status")}


def bodies_of(statement: Statement) -> tuple[Body, ...]:
    return statement.bodies if isinstance(statement, Compound) else ()


def flatten(body: Sequence[Statement]) -> Iterator[Statement]:
    """Every statement, nested ones included, in source order."""
    pending = list(reversed(body))
    while pending:
        yield (statement := pending.pop())
        if isinstance(statement, Compound):
            pending += [inner for nested in reversed(statement.bodies) for inner in reversed(nested)]


def _expressions(statement: Statement) -> tuple[Node, ...]:
    """The statement's own expressions and targets, without those of nested statements."""
    match statement:
        case Assign():
            return statement.target, statement.value
        case If():
            return statement.conditions
        case For():
            return statement.limits
        case Command():
            return statement.arguments
        case _:
            return ()


def nodes_of(statement: Statement) -> list[Node]:
    """Every node of the statement's own expressions and targets."""
    return walk(*_expressions(statement))


def variable_of(target: Node) -> str:
    """The variable that a target such as `x(1)<2>[3, 4]` is part of; empty if it is no target."""
    if type(target) is Name:
        return target.name
    while isinstance(target, Extract | Subscript):
        target = target.target
    if isinstance(target, Unary) and target.operator == "mat":
        target = target.operand
    return target.name if isinstance(target, Name | Call) else ""


def written(statement: Statement) -> set[str]:
    """The variables that the statement itself may change, leaving aside what functions do to their arguments."""
    match statement:
        case Assign():
            targets: Sequence[Node] = (statement.target,)
        case For():
            targets = (statement.variable,)
        case Command("call", _, (Call() as call,)):
            targets = () if call.function.startswith("dslog") else call.arguments[2 * (call.function == "dsexecute") :]
        case Command(keyword, words, arguments) if keyword in _WRITTEN_AFTER:
            targets = [node for word, node in zip(words, arguments, strict=True) if word in _WRITTEN_AFTER[keyword]]
        case Command() if statement.keyword not in _ONLY_READ:
            targets = statement.arguments
        case _:
            targets = ()
    return {*filter(None, map(variable_of, targets))}
