"""A parameter or a parameter set has a name that breaks the house pattern.

## Why it matters
In an expression, only its name tells a parameter from a column or a variable.

## What to do
Rename it, or set the patterns to your own convention. Environment variables are left aside.
"""

from collections.abc import Iterator

from attrs import frozen

from dsmigrate.analysis.memo import compiled
from dsmigrate.model import Asset, Finding, Kind, RuleSet
from dsmigrate.rules import option, rule


@frozen
class Options:
    parameter: str = option(r"p[A-Z0-9]\w*", pattern=True, help="What the whole name of a parameter must match.")
    parameter_set: str = option(r"ps[A-Z0-9]\w*", pattern=True, help="What the whole name of a set must match.")


@rule(RuleSet.STYLE, mettleci=["Flow parameter naming"])
def check(asset: Asset, options: Options) -> Iterator[Finding[None]]:
    if (
        asset.kind is Kind.PARAMETER_SET
        and asset.name != "PROJDEF"
        and not compiled(options.parameter_set).fullmatch(asset.name)
    ):
        yield Finding(asset, f"The set {asset.name} does not match {options.parameter_set}")
    matches = compiled(options.parameter).fullmatch
    for parameter in asset.parameters:
        if not (matches(parameter.name) or parameter.is_environment_variable or parameter.is_set):
            yield Finding(parameter, f"The parameter {parameter.name} does not match {options.parameter}")
