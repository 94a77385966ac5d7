"""An expression of a sequence calls a routine.

## Why it matters
For a routine in a trigger, a variable or a parameter's value, the importer adds a stub node that answers 1 and then
fails. No script stands behind it, so the pipeline stops there; with only the failure removed, it runs on a wrong value.

## What to do
Replace the script of each stub node. If the routine translates, the import kit holds the routine's script and the
lines that call it. Otherwise write the logic in the node, or as a pipeline expression.
"""

from collections.abc import Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.routine_calls import Site, routine_calls
from dsmigrate.analysis.routines import call_finding, is_routine
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import SEQUENCES, Finding, Kind, RuleSet, Severity
from dsmigrate.model.views.activities import expression_label
from dsmigrate.rules import rule


@rule(RuleSet.MIGRATION, Severity.BLOCKER, kinds=SEQUENCES, needs=[routine_calls])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    calls = {(call.at.address, call.name): call for call in routine_calls.of(asset) if call.site is Site.EXPRESSION}
    for call in calls.values():
        routine = f"the routine {call.name}" if call.name else "a routine"
        if asset.kind is Kind.PIPELINE:
            yield call_finding(f"{call.at.owner.stage} is the importer's stub for {routine}", call, asset, estate)
        elif is_routine(call, asset, estate):
            yield call_finding(f"{expression_label(call.at)} calls {routine}", call, asset, estate)
