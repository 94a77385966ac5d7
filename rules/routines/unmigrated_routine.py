"""A Routine activity loses its logic in the import.

## Why it matters
NextGen does not run BASIC. The importer turns the activity into a Bash node that calls a dummy script, or that only
reports the routine missing, so the pipeline imports cleanly and the routine's work is never done.

## What to do
Export the routine with its sequences. If it translates, `dsmigrate routines` writes its script: put that in place of
the dummy and test it. Otherwise rewrite the routine in Bash or Python, once for all its callers. An export does not
show what a script holds, so waive the finding in a pipeline when the real one is in place.
"""

from collections.abc import Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.routine_calls import Site, routine_calls
from dsmigrate.analysis.routines import call_finding
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import SEQUENCES, Finding, Kind, RuleSet, Severity
from dsmigrate.rules import rule


@rule(
    RuleSet.MIGRATION,
    Severity.BLOCKER,
    kinds=SEQUENCES,
    mettleci=["Orchestration pipeline contains unmigrated job routine"],
    needs=[routine_calls],
)
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    verb = "is the importer's placeholder for" if asset.kind is Kind.PIPELINE else "calls"
    for call in routine_calls.of(asset):
        if call.site is Site.ACTIVITY:
            routine = f"the routine {call.name}" if call.name else "a routine"
            yield call_finding(f"{call.at.owner.stage} {verb} {routine}", call, asset, estate)
