"""No output of a Transformer depends on one of its stage or loop variables.

## Why it matters
It is evaluated for every row all the same, and whoever changes the job has to work out that it does nothing. It may
also be the trace of a derivation that was meant to use it.

## What to do
Remove it, or use it where it was meant to be used. Keep one that is there only to call a routine.
"""

from collections.abc import Iterator

from attrs import frozen

from dsmigrate.analysis.variables import idle_variables
from dsmigrate.model import Address, Finding, Job, RuleSet
from dsmigrate.model.views.transformers import Transformer
from dsmigrate.rules import rule


@frozen(eq=False)
class Unused:
    addresses: tuple[Address, ...]
    """The variables that must go together, as one reads another."""
    effect: str
    risk: str


@rule(RuleSet.QUALITY, mettleci=["Transformer with unreferenced stage variable"])
def check(stage: Transformer, job: Job) -> Iterator[Finding[Unused]]:
    if not stage.variables or not (idle := idle_variables(stage, job)):
        return
    inert = [each for each in idle if not each.effect]
    together = Unused(
        tuple(each.variable.address for each in inert), "", max((each.risk for each in inert), default="")
    )
    for variable, effect, risk, is_read in idle:
        message = f"No output of {stage.name} depends on the {variable.role} variable {variable.name}"
        yield Finding(
            variable, message, together if is_read and not effect else Unused((variable.address,), effect, risk)
        )
