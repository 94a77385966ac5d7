"""A parameter takes its value from the project or the engine: `$PROJDEF`, `$ENV` or `$UNSET`.

## Why it matters
The value is not in the export. The importer creates a `PROJDEF` parameter set for it but leaves it empty, so the job
runs with a blank until the project's defaults are loaded. An encrypted `$PROJDEF` cannot be told from any other
encrypted value, and is not listed.

## What to do
Give the project's `DSParams` file among the inputs, and load it with `cpdctl dsjob create-dsparams`; the import kit has
the step. Enter by hand what the file lacks, and every `APT_` variable, which that command leaves out.
"""

from collections.abc import Iterable, Iterator

from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.resolution import DEFERRED
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.model import Asset, Finding, Generation, ParameterSet, RuleSet, Scope, Severity, Value
from dsmigrate.rules import rule


@summarised(Asset)
def deferred_values(asset: Asset) -> Iterable[Value]:
    """The first of each name."""
    values = [parameter.default_value for parameter in asset.parameters if parameter.default.strip() in DEFERRED]
    if isinstance(asset, ParameterSet):
        values += [value for values in asset.value_sets for value in values.values if value.text.strip() in DEFERRED]
    return {value.name: value for value in reversed(values)}.values() if values else ()


@rule(RuleSet.MIGRATION, Severity.ACTION, needs=[deferred_values])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for value in deferred_values.of(asset):
        if outlook := _outlook(value, asset, estate):
            message = f"{value.name} defaults to {value.text.strip()}; {outlook}"
            yield Finding(value, message, scope=Scope.ESTATE, cause="project defaults")


def _outlook(value: Value, asset: Summary, estate: Estate) -> str | None:
    if asset.generation is Generation.NEXTGEN:
        members = [found.parameter(value.name) for found in estate.find(asset, Target.PARAMETER_SET, "PROJDEF")]
        is_loaded = members and all(member and member.default.strip() for member in members)
        return None if is_loaded else "the input has no value for it in the PROJDEF set"
    if value.text.strip() == "$ENV":
        return "its value is in the old engine's environment, not in any export"
    if value.text.strip() == "$UNSET":
        return "check that it stays unset after the import"
    if not estate.project_defaults:
        return "no DSParams file was given"
    has_value = any(variable.default.strip() for variable in estate.environment.get(value.name, ()))
    return "DSParams has its value, which must be loaded" if has_value else "DSParams lacks a value for it"
