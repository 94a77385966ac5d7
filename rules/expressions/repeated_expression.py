"""A Transformer makes the same costly call several times.

## Why it matters
Each copy is evaluated for every row, and each must be found when the logic changes. Searches in strings, conversions
with a format, nested calls and custom routines count as costly.

## What to do
Compute it once in a stage variable, and use the variable.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from attrs import frozen

from dsmigrate.analysis.expressions import expressions_of, place_of
from dsmigrate.analysis.facts.functions import Trait, function, has_trait
from dsmigrate.language.expression import Call, Name, shape, walk
from dsmigrate.model import Finding, Job, RuleSet, Value
from dsmigrate.model.views.transformers import Transformer
from dsmigrate.rules import option, rule


@frozen
class Options:
    min_repeats: int = option(2, ge=2, help="How often a call must occur to be reported.")


Use = tuple[Value, Call]


@rule(RuleSet.STYLE)
def check(stage: Transformer, job: Job, options: Options) -> Iterator[Finding[None]]:
    if not expressions_of(job).computed:
        return
    uses = list(_costly_calls(stage, job))
    if len(uses) < options.min_repeats:
        return
    repeated = [use for group in _repeated(uses, options.min_repeats) for use in group]
    inner = {(id(value), node.start) for value, call in repeated for node in walk(call)[1:]}
    outermost = [(value, call) for value, call in repeated if (id(value), call.start) not in inner]
    for number, group in enumerate(_repeated(outermost, options.min_repeats)):
        value, call = group[0]
        message = f"{stage.name} makes the same call of {call.name} {len(group)} times, first for {place_of(value)}"
        yield Finding(value, message, key=f"{call.function} {number}")


def _costly_calls(stage: Transformer, job: Job) -> Iterator[Use]:
    variables = {variable.name for variable in stage.variables}
    for value, expression in expressions_of(job).by_stage[stage.id]:
        if not expression.calls or value.steps[-1] == "initial":
            continue
        if value.steps[0] == "variables" and any(node.name in variables for node in expression.names):
            continue  # What it reads may change before the next copy is evaluated.
        for call in expression.calls:
            if _is_costly(call):
                yield value, call


def _is_costly(call: Call) -> bool:
    if not (builtin := function(call.name)):
        return bool(call.arguments)
    inner = (argument for argument in call.arguments if isinstance(argument, Call))
    return Trait.COSTLY in builtin.traits or any(isinstance(node, Name) for each in inner for node in walk(each))


def _repeated(uses: list[Use], least: int) -> list[list[Use]]:
    names = Counter(call.function for _, call in uses)
    groups = defaultdict(list)
    for value, call in uses:
        if names[call.function] >= least:
            groups[shape(call)].append((value, call))
    return [group for group in groups.values() if len(group) >= least and not _varies(group[0][1])]


def _varies(call: Call) -> bool:
    inner = [node.name for node in walk(call) if isinstance(node, Call)]
    return any(has_trait(name, Trait.RANDOM) or has_trait(name, Trait.SIDE_EFFECT) for name in inner)
