"""The parsed expressions of a stage or job."""

from collections import defaultdict
from typing import NamedTuple

from dsmigrate.analysis.facts.functions import Function, function
from dsmigrate.analysis.memo import remembered
from dsmigrate.language.expression import Conditional, Dialect, Expression, LimitError, Name, Node, ParseError, parse
from dsmigrate.model import Job, Kind, Unchecked, Value
from dsmigrate.model.views.activities import parsable_text


class Parsed(NamedTuple):
    value: Value
    expression: Expression


class Expressions(NamedTuple):
    parsed: list[Parsed]
    """A column that is only mapped from an input column has no expression: see `analysis.columns`."""
    computed: list[Parsed]
    """Those that are more than one name, or are a system variable."""
    unchecked: list[Unchecked]
    by_stage: dict[str, list[Parsed]]
    """By the id of the stage that evaluates them."""
    unread_stages: set[str]
    """The ids of those with an expression that does not parse."""
    refused: list[tuple[Value, LimitError]]
    """Those of the unchecked that are too long or too deep."""


def dialect_of(kind: Kind) -> Dialect:
    return Dialect.CEL if kind is Kind.PIPELINE else Dialect.DATASTAGE


@remembered
def expressions_of(job: Job) -> Expressions:
    found = Expressions([], [], [], defaultdict(list), set(), [])
    parsed, computed, unchecked, by_stage, unread_stages, refused = found
    dialect = dialect_of(job.kind)
    for stage in job.stages if job.expressions else ():
        for value in stage.expressions():
            try:
                each = Parsed(value, parse(parsable_text(value), dialect))
            except ParseError as error:
                if value:
                    unchecked.append(Unchecked(value, f"the expression for {value.name} does not parse: {error}"))
                    unread_stages.add(stage.id)
                if isinstance(error, LimitError):
                    refused.append((value, error))
                continue
            parsed.append(each)
            by_stage[stage.id].append(each)
            root = each.expression.root
            if type(root) is not Name or root.name[0] == "@":
                computed.append(each)
    return found


@remembered
def builtins_used(job: Job) -> list[tuple[Value, Function]]:
    """Each expression, with every built-in function and system variable that it uses, once."""
    used = []
    for value, expression in expressions_of(job).computed:
        if not expression.calls and "@" not in expression.text:
            continue
        names = {call.name.lower() for call in expression.calls}
        if "@" in expression.text:
            names.update(node.name.lower() for node in expression.names if node.name[0] == "@")
        used += [(value, builtin) for builtin in map(function, sorted(names)) if builtin]
    return used


def results(root: Node) -> list[Node]:
    """The nodes whose value can become the whole expression's: itself, or the branches of its conditions."""
    if not isinstance(root, Conditional):
        return [root]
    return [leaf for branch in (*[then for _, then in root.branches], root.otherwise) for leaf in results(branch)]


def place_of(value: Value) -> str:
    """Where an expression stands, in the user's terms."""
    owner = value.owner
    if "columns" in value.steps:
        return f"{owner.link}.{value.name}"
    return f"the condition on {owner.link}" if owner.link else f"{value.name} in {owner.stage}"
