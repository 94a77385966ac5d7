"""Every place where an asset names a parameter."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.property_texts import property_texts
from dsmigrate.analysis.routine_calls import basic_code
from dsmigrate.analysis.summary import summarised
from dsmigrate.model import Job, Kind, Value

_WORD = re.compile(r"\$?\w+(?:\.\$?\w+)?")
_OSH_REFERENCE = re.compile(r'\[&"?(\$?[\w.$]+)"?\]')


class Syntax(StrEnum):
    HASHES = "hashes"
    """`#name#`. The name may be undeclared, or a macro."""
    EXPRESSION = "expression"
    OPAQUE = "opaque"
    """The name occurs in job control code, in osh, or in an expression that does not parse. It cannot be rewritten."""


class ParameterUse(NamedTuple):
    name: str
    """`name`, `$NAME` or `Set.name`."""
    at: Value
    syntax: Syntax


@summarised(Job)
def parameter_uses(job: Job) -> Iterator[ParameterUse]:
    for value in job.parameterised:
        for name in dict.fromkeys(value.references):
            yield ParameterUse(name, value, Syntax.HASHES)
    if not job.parameters:
        return
    declared = {parameter.name for parameter in job.parameters}
    expressions = expressions_of(job)
    for value, expression in expressions.parsed:
        seen = set()
        for node in expression.names:
            name = parameter_name(node.name, job.kind)
            if name.partition(".")[0] in declared and name not in seen:
                seen.add(name)
                yield ParameterUse(name, value, Syntax.EXPRESSION)
    for at, pattern in _opaque_texts(job):
        names = (name for name in dict.fromkeys(pattern.findall(at.text)) if name.partition(".")[0] in declared)
        yield from (ParameterUse(name, at, Syntax.OPAQUE) for name in names)


def _opaque_texts(job: Job) -> Iterator[tuple[Value, re.Pattern[str]]]:
    for item in expressions_of(job).unchecked:
        if isinstance(item.at, Value):
            yield item.at, _WORD
    if code := basic_code(job):
        yield code, _WORD
    if "[&" in "".join(property_texts(job)):
        yield from ((value, _OSH_REFERENCE) for value in job.properties_containing("[&"))


def parameter_name(written: str, kind: Kind) -> str:
    """A name in an expression, as the parameter that it would mean."""
    if kind is Kind.PIPELINE:
        return written.removeprefix("params.").removeprefix("param_sets.")
    return written.strip("#")
