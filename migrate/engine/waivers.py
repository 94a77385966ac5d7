"""The settings' waivers, and which of them have been of use."""

import fnmatch
import re

from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.catalogue import Catalogue
from dsmigrate.engine.reporting import Outcome
from dsmigrate.engine.settings import Waiver
from dsmigrate.plan.assessment import UnusedWaiver


class Waivers:
    def __init__(self, catalogue: Catalogue) -> None:
        self._by_rule: dict[str, list[tuple[re.Pattern[str], Waiver]]] = {}
        self._unused: dict[Waiver, None] = {}
        for waiver in catalogue.run.settings.waivers:
            pattern = re.compile(fnmatch.translate(waiver.asset), re.IGNORECASE)
            for rule in catalogue.named([waiver.rule], "waivers") & catalogue.active.keys():
                self._by_rule.setdefault(rule, []).append((pattern, waiver))
                self._unused[waiver] = None

    def reason(self, rule: str, asset: Summary) -> str | None:
        """That of the first waiver that matches. All that match count as used."""
        known = self._by_rule.get(rule, ())
        matching = [waiver for pattern, waiver in known if pattern.match(asset.name) or pattern.match(asset.id)]
        for waiver in matching:
            self._unused.pop(waiver, None)
        return matching[0].reason if matching else None

    def apply(self, outcome: Outcome, asset: Summary) -> None:
        if self._by_rule:
            reasons = {rule: self.reason(rule, asset) for rule in {finding.rule for finding in outcome.findings}}
            findings = outcome.findings
            findings[:] = [f._replace(waiver=reasons[f.rule]) if reasons[f.rule] else f for f in findings]

    def unused(self) -> list[UnusedWaiver]:
        """A waiver whose rules did not run had nothing to match, and is not among them."""
        return [UnusedWaiver(waiver.rule, waiver.asset, waiver.reason) for waiver in self._unused]
