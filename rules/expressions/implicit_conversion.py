"""A string goes into a number column, or a number into a string column, without a conversion function.

## Why it matters
The engine chooses the format. A decimal becomes text with a leading space and zeros, and text that is no number becomes
zero or a warning, so bad data passes unnoticed.

## What to do
Convert the value yourself, as with `StringToDecimal` or `DecimalToString`, after testing it with `IsValid`.
"""

from collections.abc import Iterator

from dsmigrate.analysis.columns import changed_mappings, qualified
from dsmigrate.analysis.expressions import expressions_of, results
from dsmigrate.analysis.facts.functions import Result, Trait, function
from dsmigrate.language.expression import Call, Name, Node, Operation
from dsmigrate.model import Engine, Finding, Job, RuleSet
from dsmigrate.model.columns import NUMBERS, STRINGS
from dsmigrate.model.views.processing import MappingStage
from dsmigrate.model.views.transformers import Transformer
from dsmigrate.rules import rule

KINDS = dict.fromkeys(STRINGS, Result.STRING) | dict.fromkeys(NUMBERS, Result.NUMBER)
OPERATORS = {":": Result.STRING} | dict.fromkeys("+-*/^", Result.NUMBER)
MIXED = {Result.STRING: Result.NUMBER, Result.NUMBER: Result.STRING}


@rule(RuleSet.STYLE, engines=[Engine.PARALLEL])
def check(job: Job) -> Iterator[Finding[None]]:
    for stage, _, new, old in changed_mappings(job):
        if isinstance(stage, MappingStage) and new.type in KINDS and KINDS.get(old.type) is MIXED[KINDS[new.type]]:
            yield Finding(
                new,
                f"{qualified(new)} ({new.type}) takes {qualified(old)} ({old.type}) unconverted",
                key=qualified(old),
            )
    for transformer in job.stages_of(Transformer) if job.expressions else ():
        if not transformer.is_basic:
            yield from _in_derivations(transformer, job)


def _in_derivations(stage: Transformer, job: Job) -> Iterator[Finding[None]]:
    links = {link.name: link for link in stage.outputs}
    for value, expression in expressions_of(job).by_stage[stage.id]:
        if value.steps[-1] == "derivation" and value.owner.link:
            column = links[value.owner.link].by_name.get(value.name)
            if column and column.type in KINDS:
                wrong = MIXED[KINDS[column.type]]
                if any(_kind(node, stage) is wrong for node in results(expression.root)):
                    yield Finding(column, f"{qualified(column)} ({column.type}) takes a {wrong} unconverted")


def _kind(node: Node, stage: Transformer) -> Result | None:
    """None for a literal, whose conversion holds no surprise."""
    match node:
        case Name() if declared := stage.declaration(node.name):
            return KINDS.get(declared.type)
        case Operation():
            return OPERATORS.get(node.operator)
        case Call() if (builtin := function(node.name)) and Trait.CONVERTS not in builtin.traits:
            return builtin.result
    return None
