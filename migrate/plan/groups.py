"""The findings that the plan rests on, gathered in one pass by all that it asks of them."""

from collections import defaultdict
from typing import NamedTuple

from dsmigrate.analysis.memo import remembered
from dsmigrate.model import Safety, Scope, Severity
from dsmigrate.plan.assessment import Assessment


class Group(NamedTuple):
    rule: str
    cause: str
    severity: Severity
    scope: Scope
    fix: Safety | None
    fix_applies: bool
    assets: list[str]
    """An id for each finding."""


@remembered
def groups_of(assessment: Assessment) -> list[Group]:
    """Of the migration findings that are not waived, in the order in which they are first met."""
    assets = defaultdict(list)
    for asset in assessment.assets:
        for f in asset.migration_findings:
            if not f.waiver:
                assets[f.rule, f.cause, f.severity, f.scope, f.fix, f.fix_applies].append(asset.id)
    return [Group(*key, found) for key, found in assets.items()]
