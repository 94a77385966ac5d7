"""Connection details refer to parameters.

## Why it matters
The importer moves a stage's connection details into a connection asset, and copies each `#reference#` as it stands.
That asset lives outside the job, where the job's own parameters and environment variables mean nothing: it cannot be
tested or saved, and the flow does not connect.

A reference to a member of a parameter set can work, so it only needs a review. If the member has no value, entering
one is a single step for every job that shares the set. The members that the fix for `hard-coded-credentials` makes are
not reported, unless one has lost its value, or a value set or caller gives it another.

## What to do
Move the parameters into a parameter set, or write the real values in their place; the fix does either. Otherwise import
with `--enable-local-connection`, which keeps the details inside each flow.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from attrs import frozen

from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.connections import (
    FROM_STAGE,
    Located,
    ResolvedDetail,
    connection_uses,
    connections_of,
    is_set_member,
)
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.resolution import AT_RUN_TIME
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import CONNECTIONS, Element, Finding, Generation, RuleSet, Scope, Severity
from dsmigrate.rules import option, rule

MAX_VALUES_SHOWN = 3


@frozen
class Options:
    strategy: Literal["parameter-set", "inline"] = option(
        "parameter-set", help="How to fix: `parameter-set` moves the parameters into a set, `inline` writes values."
    )
    value_set: str = option("", help="With `inline`: the value set to take a parameter set's values from.")


@rule(
    RuleSet.MIGRATION, Severity.ACTION, mettleci=["Connection contains parameter references"], needs=[connection_uses]
)
def check(asset: Summary, estate: Estate, options: Options) -> Iterator[Finding[Located]]:
    for located in connections_of(asset, estate):
        details = [detail for detail in located.details if detail.references]
        if asset.kind in CONNECTIONS:  # Each of its fields is filled in by itself.
            yield from (_finding(asset, detail.value, located, [detail]) for detail in details)
        # A flow's own connection sees the flow's parameters.
        elif details and asset.generation is Generation.LEGACY and not _are_still_fixed(asset, details, estate):
            yield _finding(asset, located.use.at, located, details)


def _are_still_fixed(asset: Summary, details: Iterable[ResolvedDetail], estate: Estate) -> bool:
    for detail in details:
        if detail.unresolved or len(detail.texts) > 1 or AT_RUN_TIME in "".join(detail.texts):
            return False
        for name in detail.references:
            if not is_set_member(asset, name):
                return False
            group, _, member = name.partition(".")
            found = [design.parameter(member) for design in estate.find(asset, Target.PARAMETER_SET, group)]
            if not (found and all(known and known.help == FROM_STAGE for known in found)):
                return False
    return True


def _finding(asset: Summary, at: Element, located: Located, details: Sequence[ResolvedDetail]) -> Finding[Located]:
    severity, scope = Severity.ACTION, Scope.ASSET
    if not all(is_set_member(asset, name) for detail in details for name in detail.references):
        what = "parameters that a connection asset cannot see"
    elif any(f"#{name}#" != AT_RUN_TIME for detail in details for name in detail.unresolved):
        what, scope = "set members that lack a value", Scope.ESTATE
    else:
        what, severity = "a parameter set", Severity.REVIEW
    message = f"{located.use.at.name} connects through {what}: {', '.join(map(_described, details))}"
    subject = Located(located.use, tuple(details), located.connection)
    return Finding(at, message, subject, severity, scope, located.connection.cause)


def _described(detail: ResolvedDetail) -> str:
    written = detail.value.text.strip()
    if detail.unresolved and not set(detail.unresolved).isdisjoint(detail.references):
        return f"{written} (no value)"
    shown = " or ".join(detail.texts[:MAX_VALUES_SHOWN]).replace(AT_RUN_TIME, "(set at run time)")
    return f"{written} = {shown}{' or more' if detail.texts[MAX_VALUES_SHOWN:] else ''}"
