"""A fixed-width string is compared without trimming.

## Why it matters
A Char value is padded to its full width. Whether it then equals a shorter text depends on the pad character, which is a
setting of the job or of the project and may differ after the move.

## What to do
Trim the value before comparing it, or declare the column as VarChar.
"""

from collections.abc import Iterator

from dsmigrate.analysis.expressions import expressions_of, place_of
from dsmigrate.language.expression import Call, Name, Node, Number, Operation, String
from dsmigrate.model import Engine, Finding, Job, RuleSet, SqlType
from dsmigrate.model.views.transformers import ExpressionStage
from dsmigrate.rules import rule

FIXED_WIDTH = frozenset({SqlType.CHAR, SqlType.NCHAR})
KEEP_THE_WIDTH = frozenset({"upcase", "downcase", "nulltoempty", "nulltovalue"})


@rule(RuleSet.STYLE, engines=[Engine.PARALLEL])
def check(stage: ExpressionStage, job: Job) -> Iterator[Finding[None]]:
    for value, expression in expressions_of(job).by_stage[stage.id]:
        if len(expression.nodes) < 3:
            continue
        padded = {}
        for node in expression.nodes:
            if type(node) is Operation and node.operator in ("=", "<>"):
                left, right = map(_unwrapped, node.operands)
                for side, other in ((left, right), (right, left)):
                    if isinstance(side, Name) and not isinstance(other, Number):
                        width = _width(side, stage)
                        if width > 1 and _width(other, stage) != width:
                            padded[side.name] = width
        for name, width in padded.items():
            yield Finding(value, f"{place_of(value)} compares {name}, a Char({width}), untrimmed", key=name)


def _unwrapped(node: Node) -> Node:
    while isinstance(node, Call) and node.function in KEEP_THE_WIDTH and node.arguments:
        node = node.arguments[0]
    return node


def _width(node: Node, stage: ExpressionStage) -> int:
    """0 where it varies."""
    match node:
        case String():
            return len(node.value)
        case Call(arguments=(*_, Number(value=count))) if node.function in ("space", "str") and count.isdecimal():
            return int(count)
        case Name() if (declared := stage.declaration(node.name)) and declared.type in FIXED_WIDTH:
            return declared.precision
    return 0
