"""A Build, Custom or Wrapped stage needs its program on the new engine.

## Why it matters
The stage type imports, but its compiled operator, or the command that it wraps, stays on the old engine. Wrapped stages
are not offered on IBM Cloud.

## What to do
Compile a Build stage again on NextGen, which needs code that gcc 8.5 accepts. Supply the library of a Custom stage and
the executables of a Wrapped one. Then compile and test the flows that use it.
"""

from collections.abc import Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.stage_support import custom_operator, foreign_stages, is_custom
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Finding, Generation, RuleSet, Severity
from dsmigrate.rules import rule


@rule(RuleSet.MIGRATION, Severity.ACTION, generation=Generation.LEGACY, needs=[custom_operator, foreign_stages])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for operator in custom_operator.of(asset):
        message = f"{asset.name} is a custom stage type; its operator {operator} must exist on the new engine"
        yield Finding(asset, message, cause=f"stage type {asset.name}")
    for stage in foreign_stages.of(asset):
        if is_custom(stage, asset, estate):
            yield Finding(
                stage.at, f"{stage.at.name} is the custom stage {stage.type}", cause=f"stage type {stage.type}"
            )
