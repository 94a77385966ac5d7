"""One list of fixes, whether they were applied or are only on offer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsmigrate.model import ReportedFinding, RuleSet, Safety
from dsmigrate.model.changes import Difference
from dsmigrate.model.edits import ALREADY_IN_A_SET
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.fix_result import FixResult, Hindrance

APPLIED, OFFERED, OPTIONAL = "applied", "offered", "optional_fix"
"""With the values of `Hindrance`, the statuses of a repair."""


class Repair(NamedTuple):
    rule: str
    asset: str
    stage: str | None
    link: str | None
    status: str
    safety: Safety | None
    text: str
    """What the fix does, or why it was not made."""
    finding: int | None
    """Its position among the assessment's. One that only an earlier fix brought to light has none."""
    differences: Sequence[Difference]

    @property
    def has_changes(self) -> bool:
        return bool(self.differences)


def repairs_of(assessment: Assessment, fixes: FixResult | None) -> list[Repair]:
    offers = _offers(assessment)
    if fixes is None:
        return list(offers)
    made = list(_made(assessment, fixes))
    settled = {repair.finding for repair in made}
    return made + [offer for offer in offers if offer.status == OPTIONAL and offer.finding not in settled]


def _offers(assessment: Assessment) -> Iterator[Repair]:
    for position, finding in enumerate(assessment.findings):
        if finding.fix_note and finding.fix_note != ALREADY_IN_A_SET.reason:
            place = finding.rule, finding.asset, finding.stage, finding.link
            status = _status(finding, assessment.rules[finding.rule].set)
            differences = assessment.previews.get(finding.fingerprint, ())
            yield Repair(*place, status, finding.fix, finding.fix_note, position, differences)


def _status(finding: ReportedFinding, rule_set: RuleSet) -> str:
    if finding.fix_applies:
        return OFFERED
    if finding.fix is None:
        return Hindrance.DECLINED
    return Hindrance.WITHHELD if rule_set is RuleSet.MIGRATION else OPTIONAL


def _made(assessment: Assessment, fixes: FixResult) -> Iterator[Repair]:
    positions = {finding.fingerprint: position for position, finding in enumerate(assessment.findings)}
    for change in fixes.changes:
        place = change.rule, change.asset, change.stage, change.link
        position = positions.get(change.fingerprint)
        yield Repair(*place, APPLIED, change.safety, change.description, position, change.differences)
    for left in fixes.unapplied:
        place = left.rule, left.asset, left.stage, left.link
        differences = assessment.previews.get(left.fingerprint, ())
        safety = Safety.UNSAFE if left.status is Hindrance.WITHHELD else None
        yield Repair(*place, left.status, safety, left.reason, positions.get(left.fingerprint), differences)
