"""An expression relies on how the old engine handed over a command's output.

## Why it matters
A sequence received output with a field mark (`@FM`) in place of each line end, the last one included. A pipeline is not
documented to do the same. An expression that splits on the mark, removes it, or cuts off the last character can then
keep a line end or lose a digit, and a trigger takes the wrong branch without an error.

## What to do
Run the node once and look at its output. Best, let the command print one value with no line end, as `printf` does, and
trim it in the expression.
"""

from collections.abc import Iterator

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.language.expression import Call, Expression, Extract, Name, Node, Number, Operation, children, walk
from dsmigrate.model import SEQUENCES, Finding, Job, Kind, RuleSet, Severity
from dsmigrate.model.views.activities import UserVariables, expression_label
from dsmigrate.rules import rule

_FIELD_MARKS = frozenset({"@FM", "@AM"})


@rule(RuleSet.MIGRATION, Severity.REVIEW, kinds=SEQUENCES)
def check(job: Job) -> Iterator[Finding[None]]:
    parsed = expressions_of(job).parsed
    if not any("CommandOutput" in value.text or "standard_output" in value.text for value, _ in parsed):
        return
    copies = {value.address for value, expression in parsed if _is_output(expression.root, set())}
    variables = {
        f"{'vars' if job.kind is Kind.PIPELINE else stage.name}.{variable.name}"
        for stage in job.stages_of(UserVariables)
        for variable in stage.variables
        if variable.expression.address in copies
    }
    for value, expression in parsed:
        if reliance := _reliance(expression, variables):
            yield Finding(value, f"{expression_label(value)} relies on {reliance} a command's output")


def _reliance(expression: Expression, variables: set[str]) -> str | None:
    def holds_output(root: Node) -> bool:
        return any(_is_output(node, variables) for node in walk(root))

    if len(expression.nodes) == 1 or not any(_is_output(n, variables) for n in expression.names + expression.calls):
        return None
    for node in expression.nodes:
        match node:
            case Extract() if holds_output(node.target):
                return "the field marks in"
            case Call() | Operation() if _looks_for_mark(node) and holds_output(node):
                return "the field marks in"
            case Operation("-", (Call() as length, Number(), *_)) if _is_length(length) and holds_output(length):
                return "the last character of"
    return None


def _looks_for_mark(node: Call | Operation) -> bool:
    """Joining output to a message with a mark does not look into it; comparing it with `"1":@FM` does."""
    if isinstance(node, Call):
        return any(
            _is_mark(part) for argument in node.arguments for part in _joined(argument) if _is_constant(argument)
        )
    return node.operator in ("=", "<>") and any(_is_mark(part) for side in node.operands for part in _joined(side))


def _joined(node: Node) -> tuple[Node, ...]:
    return children(node) if isinstance(node, Operation) else (node,)


def _is_constant(root: Node) -> bool:
    return not any(isinstance(node, Name) and not node.name.startswith("@") for node in walk(root))


def _is_mark(node: Node) -> bool:
    match node:
        case Name():
            return node.name.upper() in _FIELD_MARKS
        case Call(_, (Number("254"),)):
            return node.function in ("char", "ds.char")
    return False


def _is_length(call: Call) -> bool:
    return call.function in ("len", "ds.len", "size")


def _is_output(node: Node, variables: set[str]) -> bool:
    if isinstance(node, Name):
        return node.member == "$CommandOutput" or node.name in variables or node.name.endswith(".standard_output")
    return isinstance(node, Call) and node.function == "ds.getcommandoutput"
