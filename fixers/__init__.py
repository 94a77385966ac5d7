"""One repair per file. A fixer only describes edits; the engine applies them and checks the result.

    @fixer(some_rule.check)
    def fix(finding: Finding[Subject], asset: Summary, estate: Estate) -> Fix | Declined

A last parameter called `options` receives the rule's. Fixers run during every assessment, to grade each finding.
"""

from collections.abc import Callable
from typing import Concatenate

from attrs import frozen

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.summary import Summary
from dsmigrate.model import Declined, Finding, Fix, Safety
from dsmigrate.rules import Rule


@frozen(eq=False)
class Fixer[Subject]:
    function: Callable[..., Fix | Declined]
    rule: Rule[Subject]
    best: Safety
    leaves_review: bool


def fixer[Subject, **Options](
    rule: Rule[Subject], best: Safety, *, leaves_review: bool = False
) -> Callable[[Callable[Concatenate[Finding[Subject], Summary, Estate, Options], Fix | Declined]], Fixer[Subject]]:
    """Make a function named `fix` the repair for a rule. `best` is the best grade that it can give.

    With `leaves_review`, the rule may still report the place afterwards, as `review` or as a step for the estate.
    """
    return lambda function: Fixer(function, rule, best, leaves_review)
