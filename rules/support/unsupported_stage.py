"""A stage has no counterpart on NextGen, or none that is confirmed.

## Why it matters
The importer refuses the job, or puts a dummy in the stage's place, so the flow does not compile. IBM publishes no full
list: where its documentation does not settle the matter, or the type is not known, the finding is an action, and
someone must confirm it on the target release.

## What to do
Replace the stage as the finding says, best before the export. To confirm a type, import one small job that uses it.
If it is a stage type of your own, export its definition with the jobs.
"""

from collections.abc import Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.facts import Support
from dsmigrate.analysis.stage_support import foreign_stages, is_custom
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Finding, Generation, RuleSet, Severity
from dsmigrate.rules import rule

BASIC_TRANSFORMER = "PxSVTransformer"


@rule(RuleSet.MIGRATION, Severity.BLOCKER, generation=Generation.LEGACY, needs=[foreign_stages])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None]]:
    for stage in foreign_stages.of(asset):
        known = stage.facts
        if known is None:
            if not is_custom(stage, asset, estate):
                yield stage.finding("is of a type that is not known, nor defined as a custom stage", Severity.ACTION)
        elif known.support is Support.UNCONFIRMED:
            yield stage.finding("is not confirmed to be converted by the importer", Severity.ACTION)
        elif known.support is Support.UNSUPPORTED:
            if known.documented or known.type == BASIC_TRANSFORMER:
                yield stage.finding("has no NextGen counterpart")
            else:
                yield stage.finding("has no known NextGen counterpart", Severity.ACTION)
