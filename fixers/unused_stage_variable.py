"""Remove the variable, and with it the other unused ones if they read it.

This is safe when evaluating the variable has no effect. It is unsafe if the variable reads a nullable column, converts
or divides, as a row that was dropped or warned about would then pass. One that calls a custom routine, draws a random
number or changes some state is left alone.
"""

from functools import lru_cache

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.summary import Summary
from dsmigrate.fixers import fixer
from dsmigrate.model import Declined, Finding, Fix, Remove, Safety
from dsmigrate.rules.expressions import unused_stage_variable
from dsmigrate.rules.expressions.unused_stage_variable import Unused


@fixer(unused_stage_variable.check, Safety.SAFE)
def fix(finding: Finding[Unused], asset: Summary, estate: Estate) -> Fix | Declined:
    unused, risk = finding.subject, finding.subject.risk
    if unused.effect:
        return Declined(f"it calls {unused.effect}, which may do more than give a value")
    edits = _removals(unused, asset.id)
    description = f"Remove {finding.at.name}" + (" and the stage's other unused variables" if len(edits) > 1 else "")
    return Fix(f"{description}; today {risk}", edits, Safety.UNSAFE) if risk else Fix(description, edits, Safety.SAFE)


@lru_cache(maxsize=1024)
def _removals(unused: Unused, asset: str) -> tuple[Remove, ...]:
    """The variables that go together share one list, which the engine then applies once."""
    return tuple(Remove(asset, address) for address in unused.addresses)
