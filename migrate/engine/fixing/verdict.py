"""Judges the fixes of a pass by the findings before and after it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from operator import attrgetter

from dsmigrate.analysis.calls import uses
from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.catalogue import Catalogue
from dsmigrate.engine.checker import EXPRESSIONS
from dsmigrate.engine.conclusion import Proposal
from dsmigrate.engine.fixing.distribution import Distribution
from dsmigrate.engine.fixing.patching import Refused
from dsmigrate.model import ReportedFinding, Scope, Severity
from dsmigrate.plan.assessment import Assessment

_MARK = attrgetter("fingerprint", "severity")


class Verdict:
    """Assets go by their base ids here, since differing designs of one name are numbered anew in each assessment."""

    def __init__(
        self,
        fixes: Mapping[int, Proposal],
        edits: Distribution,
        before: Assessment,
        after: Assessment,
        rules: Catalogue,
    ) -> None:
        self.fixes, self.edits, self.before, self.after = fixes, edits, before, after
        self.leaves_review = {name for name, fixer in rules.fixers.items() if fixer.leaves_review}

    def refusals(self) -> Refused:
        """By the number of the fix. Where several may be at fault, half of them wait, until one is left alone."""
        refused = Refused(dict.fromkeys(self._ineffective(), "the finding was still there afterwards"), [])
        for suspects, problem in self._problems():
            if len(suspects) == 1:
                refused.faults.setdefault(suspects[0], problem)
            elif refused.faults.keys().isdisjoint(suspects):
                refused.deferred.extend(suspects[len(suspects) // 2 :])
        return refused

    def _is_mild(self, finding: ReportedFinding) -> bool:
        is_mild = finding.scope is Scope.ESTATE or not finding.severity.reaches(Severity.ACTION)
        return is_mild and finding.rule in self.leaves_review

    def _ineffective(self) -> Iterator[int]:
        """Findings that share a place are numbered, so one that stays can inherit a fixed one's fingerprint."""
        left = {finding.fingerprint: finding for finding in self.after.findings}
        staying = {
            number: fix.finding
            for number, fix in self.fixes.items()
            if fix.finding.fingerprint in left and not self._is_mild(left[fix.finding.fingerprint])
        }
        if staying:
            due = self._tally(self.before.findings) - self._tally(fix.finding for fix in self.fixes.values())
            excess = self._tally(finding for finding in self.after.findings if not self._is_mild(finding)) - due
            yield from (number for number, finding in staying.items() if excess[base_of(finding.asset), finding.rule])

    @staticmethod
    def _tally(findings: Iterable[ReportedFinding]) -> Counter[tuple[str, str]]:
        return Counter((base_of(finding.asset), finding.rule) for finding in findings)

    @cached_property
    def _old(self) -> defaultdict[str, list[ReportedFinding]]:
        return _migration_findings(self.before)

    def _problems(self) -> Iterator[tuple[list[int], str]]:
        for key, findings in _migration_findings(self.after).items():
            if new := _grown(self._old[key], findings):
                asset = self.after.estate.by_id[new[0].asset]
                suspects = self._suspects(asset)
                rules = {self.fixes[number].finding.rule for number in suspects}
                sources = {base_of(self.fixes[number].finding.asset) for number in suspects} | {key}
                causes = {(f.rule, f.cause) for source in sources for f in self._old[source] if f.cause}
                for finding in new:
                    is_left = self._is_mild(finding) and finding.rule in rules
                    if not is_left and (finding.rule, finding.cause) not in causes:  # It may move with its value.
                        here = [n for n in suspects if finding.stage and self.fixes[n].finding.stage == finding.stage]
                        yield here or suspects, f"it would bring on {finding.rule} in {asset.name}: {finding.message}"
        for key, trouble in _troubles(self.after) - _troubles(self.before):
            asset = self.after.estate.by_id[key]
            yield self._suspects(asset), f"{trouble} in {asset.name} afterwards"

    def _suspects(self, asset: Summary) -> list[int]:
        """The fixes that changed the asset, or else what it uses or is used by, or else any."""
        authors = self.edits.touched.get(asset.base_id)
        if not authors:
            estate = self.after.estate
            near = [user for user, _ in estate.users(asset)]
            near += [used for use in uses.of(asset) for used in estate.find(asset, use.target, use.name)]
            authors = {author for other in near for author in self.edits.touched.get(other.base_id, ())}
        numbers = {number for author in authors for number in self.edits.authors[author]}
        return sorted(numbers or self.fixes)


def base_of(asset_id: str) -> str:
    base, mark, number = asset_id.rpartition("~")
    return base if mark and number.isdecimal() else asset_id


def _migration_findings(assessment: Assessment) -> defaultdict[str, list[ReportedFinding]]:
    findings: defaultdict[str, list[ReportedFinding]] = defaultdict(list)
    for asset in assessment.assets:
        findings[asset.summary.base_id] += [finding for finding in asset.migration_findings if not finding.waiver]
    return findings


def _grown(old: list[ReportedFinding], new: list[ReportedFinding]) -> list[ReportedFinding]:
    """A finding under a new fingerprint, as on a renamed stage, is no new problem unless there are now more such."""
    unknown = {*map(_MARK, new)}.difference(map(_MARK, old))
    if not unknown:
        return []

    @cache
    def has_grown(rule: str, severity: Severity) -> bool:
        before, after = (sum(f.rule == rule and f.severity.reaches(severity) for f in fs) for fs in (old, new))
        return after > before

    return [finding for finding in new if _MARK(finding) in unknown and has_grown(finding.rule, finding.severity)]


def _troubles(assessment: Assessment) -> Counter[tuple[str, str]]:
    troubles = Counter((base_of(failure.asset), f"{failure.rule} would fail") for failure in assessment.failures)
    unparsed = (asset for asset in assessment.assets for item in asset.unchecked if item.rule == EXPRESSIONS)
    troubles.update((asset.summary.base_id, "an expression would not parse") for asset in unparsed)
    return troubles
