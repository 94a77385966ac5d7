"""A job runs a subroutine before or after itself.

## Why it matters
The importer replaces a custom subroutine with a call of a dummy script, so the job runs without its audit, locking or
clean-up step. A built-in shell call is kept, but it runs in a container, and on IBM Cloud only on a remote engine.

## What to do
If the subroutine translates, `dsmigrate routines` writes its script: put that in place of the dummy and test it.
Otherwise rewrite it as a script that exits with 0 on success. For a shell call, check that its commands and files
exist on the new engine.
"""

from collections.abc import Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.routine_calls import Origin, RoutineCall, Site, routine_calls
from dsmigrate.analysis.routines import call_finding
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Finding, Generation, RuleSet, Severity
from dsmigrate.rules import rule

SHELLS = frozenset({"ExecSH", "ExecSHSilent", "ExecDOS", "ExecDOSSilent"})
ENGINE_SHELLS = frozenset({"ExecTCL", "ExecTCLSilent"})


@rule(RuleSet.MIGRATION, Severity.BLOCKER, needs=[routine_calls])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for call in routine_calls.of(asset):
        if call.site in (Site.BEFORE, Site.AFTER):
            yield _finding(call, asset, estate)


def _finding(call: RoutineCall, asset: Summary, estate: Estate) -> Finding[None]:
    when = f"{call.site} {call.at.owner.stage or 'the job'}"
    if call.origin is Origin.CUSTOM:
        subject = "the dummy script of" if asset.generation is Generation.NEXTGEN else "the subroutine"
        return call_finding(f"{subject} {call.name} runs {when}", call, asset, estate)
    if call.name in SHELLS:
        return Finding(call.at, f"{call.name} runs a shell command {when}", severity=Severity.REVIEW)
    cause = f"routine {call.name}"
    if call.name in ENGINE_SHELLS:
        return Finding(call.at, f"{call.name} runs a UniVerse command {when}, and NextGen has no UniVerse", cause=cause)
    message = f"the built-in {call.name} runs {when}; confirm that the import keeps it"
    return Finding(call.at, message, severity=Severity.ACTION, cause=cause, unverified=True)
