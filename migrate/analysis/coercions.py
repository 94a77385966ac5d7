"""Where a sequence's expression relies on BASIC taking text for a number, or a number for text."""

from collections.abc import Iterator

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.facts import Result, function
from dsmigrate.language.expression import (
    Call,
    Conditional,
    Expression,
    Name,
    Node,
    Number,
    Operation,
    String,
    Subscript,
)
from dsmigrate.model import Job, ParameterType
from dsmigrate.model.views.activities import UserVariables

TEXT, NUMBER = Result.STRING, Result.NUMBER
ARITHMETIC = frozenset("+-*/^")
_ORDERINGS = frozenset({"=", "<>", "<", ">", "<=", ">="})
_PARAMETERS = {
    ParameterType.STRING: TEXT,
    ParameterType.ENCRYPTED: TEXT,
    ParameterType.PATH: TEXT,
    ParameterType.LIST: TEXT,
    ParameterType.INTEGER: NUMBER,
    ParameterType.FLOAT: NUMBER,
}
_ACTIVITY_VARIABLES = {
    "$CommandOutput": TEXT,
    "$CommandName": TEXT,
    "$JobName": TEXT,
    "$UserStatus": TEXT,
    "$ErrMessage": TEXT,
    "$ErrSource": TEXT,
    "$JobStatus": NUMBER,
    "$ErrNumber": NUMBER,
}


class Types:
    """What is certain of the types in one sequence. A value whose type is not known gives no finding."""

    def __init__(self, sequence: Job) -> None:
        self._names = {parameter.name: _PARAMETERS.get(parameter.type) for parameter in sequence.parameters}
        owners = {activity.name for activity in sequence.stages_of(UserVariables)}
        # All at once, so that the order of the activities does not matter.
        self._names |= {
            f"{value.owner.stage}.{value.name}": self.of(expression.root)
            for value, expression in expressions_of(sequence).parsed
            if value.owner.stage in owners
        }

    def of(self, node: Node) -> Result | None:
        match node:
            case String() | Subscript():
                return TEXT
            case Number():
                return NUMBER
            case Name():
                return self._names.get(node.name) or _ACTIVITY_VARIABLES.get(node.member)
            case Call():
                return known.result if (known := function(node.name)) else None
            case Operation():
                return TEXT if node.operator == ":" else NUMBER if node.operator in ARITHMETIC else None
            case Conditional():
                types = {self.of(value) for _, value in node.branches} | {self.of(node.otherwise)}
                return types.pop() if len(types) == 1 else None
            case _:
                return None

    def coercions(self, expression: Expression) -> Iterator[str]:
        """Each one in words."""
        for node in expression.nodes:
            if isinstance(node, Operation):
                types = set(map(self.of, node.operands))
                if node.operator in _ORDERINGS and types == {TEXT, NUMBER}:
                    yield "compares text with a number"
                elif node.operator in ARITHMETIC and TEXT in types:
                    yield "does arithmetic on text"
                elif node.operator == ":" and NUMBER in types:
                    yield "joins a number to text"
