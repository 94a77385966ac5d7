"""From what the workers found to an assessment: checks across assets, grades of fixes, waivers and readiness."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from dsmigrate.analysis.estate import Estate, Verdict
from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.catalogue import Catalogue, Configured
from dsmigrate.engine.checker import EXPRESSIONS, Checked, Checker, Scanned, run_rule
from dsmigrate.engine.copies import Occurrence, distinct_designs
from dsmigrate.engine.reporting import Outcome, fingerprint
from dsmigrate.engine.survey import Survey
from dsmigrate.engine.waivers import Waivers
from dsmigrate.model import Fix, ProjectDefaults, ReportedFinding, RuleSet
from dsmigrate.plan.assessment import AssessedAsset, Assessment
from dsmigrate.plan.groups import Group, Grouping
from dsmigrate.plan.readiness import inherit, own_readiness

_ORDER = attrgetter("rule", "fingerprint", "message")
_RULE, _FINGERPRINT = (itemgetter(ReportedFinding._fields.index(name)) for name in ("rule", "fingerprint"))
_GRADE = ReportedFinding._fields.index("fix")
"""Where `fix`, `fix_note`, `fix_applies`, `waiver` and `in_baseline` start in a finding."""
_WINDOWS_PATH = re.compile(r" (?:[A-Za-z]:[/\\]|\\\\|//)")


class Proposal(NamedTuple):
    finding: ReportedFinding
    fix: Fix


class Conclusion(NamedTuple):
    assessment: Assessment
    proposals: list[Proposal]
    """Every fix that a fixer offers, applied by these settings or not. Kept only in a detailed run."""
    occurrences: dict[str, list[Occurrence]]


def conclude(survey: Survey[Scanned], checker: Checker) -> Conclusion:
    """Only a detailed run leaves the survey fit to be concluded again; any other uses it up, to save memory."""
    run, catalogue = checker.run, checker.catalogue
    occurrences = distinct_designs(survey, run.workers)
    estate = Estate(
        [copies[0].checked.summary for copies in occurrences.values()],
        {key: [copy.checked.summary.location for copy in copies] for key, copies in occurrences.items() if copies[1:]},
        sorted(
            (f for found in survey.found for f in found if isinstance(f, ProjectDefaults)), key=attrgetter("owner.file")
        ),
        run.settings.paths,
        run.settings.connections,
        judge=_verdict,
    )
    migration = {name for name, active in catalogue.active.items() if active.rule.set is RuleSet.MIGRATION}
    unselected = {name for name, active in catalogue.active.items() if not active.is_selected}
    assessment = Assessment(
        survey.files(lambda found: found.summary.gaps if isinstance(found, Checked) else ()),
        {name: catalogue.describe(name) for name in catalogue.active},
        estate,
        run.settings.plan,
    )
    waivers = Waivers(catalogue)
    grader = _Grader(estate, catalogue)
    grouping = Grouping()
    listed: dict[str, list[ReportedFinding]] = {}
    rules_by_sort: dict[tuple[object, ...], list[Configured]] = {}
    for summary in estate.assets:
        outcome = occurrences[summary.id][0].checked.outcome
        outcome = outcome.copy() if run.detailed else outcome
        sort = summary.kind, summary.engine, summary.generation, *summary.parts
        if (rules := rules_by_sort.get(sort)) is None:
            rules = rules_by_sort[sort] = _rules_for(summary, checker)
        base_id = summary.base_id if "~" in summary.id else summary.id
        calls = [((summary, estate), summary, base_id, outcome)]
        for rule in rules:
            run_rule(rule, calls)
        _identify(outcome, summary, is_variant=summary.id != base_id)
        waivers.apply(outcome, summary)
        if outcome.for_fixers:
            grader.grade(outcome, summary)
        findings = outcome.findings
        findings.sort(key=_FINGERPRINT)  # Two sorts by text are quicker than one by pairs.
        findings.sort(key=_RULE)
        unchecked = sorted(set(outcome.unchecked), key=str) if outcome.unchecked else []
        doubts = [item.rule for item in unchecked if not waivers.reason(item.rule, summary)] if unchecked else ()
        is_known = not (summary.gaps or outcome.failures or EXPRESSIONS in doubts) and migration.isdisjoint(doubts)
        deciding = [finding for finding in findings if finding.rule in migration]
        assessment.assets.append(AssessedAsset(summary, own_readiness(deciding, is_known), unchecked, deciding))
        assessment.failures += outcome.failures
        listed[summary.id] = [each for each in findings if each.rule not in unselected] if unselected else findings
        grouping.add(summary.id, findings)
    groups = _respelt(grouping.groups(), assessment.assets, listed)
    assessment.findings = list(chain.from_iterable(listed.values()))
    assessment.groups = [group for group in groups if group.rule not in unselected and not group.waiver]
    assessment.migration_groups = [group for group in groups if group.rule in migration and not group.waiver]
    assessment.unused_waivers = waivers.unused()
    inherit(assessment)
    return Conclusion(assessment, grader.proposals, occurrences)


def _rules_for(summary: Summary, checker: Checker) -> list[Configured]:
    rules = checker.rules_for(Summary, summary.kind, summary.engine, summary.generation)
    return [each for each in rules if not each.rule.needs or not each.rule.needs.isdisjoint(summary.parts)]


def _verdict(estate: Estate, routine: Summary) -> Verdict:
    from dsmigrate.engine.translation import verdict  # Many estates never need the translator imported.

    return verdict(estate, routine)


def _identify(outcome: Outcome, summary: Summary, *, is_variant: bool) -> None:
    """Give findings the design's own id, and number those that share a fingerprint in an order that lasts."""
    findings = outcome.findings
    if not is_variant and len(set(map(_FINGERPRINT, findings))) == len(findings):
        return
    seen: Counter[str] = Counter()
    for position, finding in sorted(enumerate(findings), key=lambda pair: _ORDER(pair[1])):
        known, use = finding.fingerprint, seen[finding.fingerprint]
        seen[known] += 1
        if use or is_variant:
            findings[position] = finding._replace(
                asset=summary.id, fingerprint=fingerprint(f"{known}{summary.id}{use}")
            )


def _respelt(
    groups: list[Group], assets: Iterable[AssessedAsset], listed: Mapping[str, list[ReportedFinding]]
) -> list[Group]:
    """With each cause in one spelling. The findings are changed where they stand."""
    spellings = _respellings({group.cause for group in groups if group.cause})
    touched = {asset for group in groups if group.cause in spellings for asset in group.assets}
    for asset in assets:
        for findings in (listed[asset.id], asset.migration_findings) if asset.id in touched else ():
            findings[:] = [f._replace(cause=spellings[f.cause]) if f.cause in spellings else f for f in findings]
    return [group._replace(cause=spellings[group.cause]) if group.cause in spellings else group for group in groups]


def _respellings(causes: Iterable[str]) -> dict[str, str]:
    """Windows ignores letter case, so causes that name one Windows path are one cause."""
    firsts: dict[str, str] = {}
    return {
        cause: first
        for cause in sorted(filter(_WINDOWS_PATH.search, causes))
        if (first := firsts.setdefault(cause.lower(), cause)) != cause
    }


class _Grader:
    """Asks each finding's fixer what it would do."""

    def __init__(self, estate: Estate, catalogue: Catalogue) -> None:
        self.estate = estate
        self.catalogue = catalogue
        self.proposals: list[Proposal] = []
        self._notes: dict[str, str] = {}  # Many findings have the same.

    def grade(self, outcome: Outcome, summary: Summary) -> None:
        findings, rules, is_detailed = outcome.findings, self.catalogue.active, self.catalogue.run.detailed
        for position, found in outcome.for_fixers.items():
            finding = findings[position]
            rule = rules[finding.rule]
            if finding.waiver or rule.fix is None:
                continue
            try:
                offer = rule.fix(found, summary, self.estate)
            except Exception as error:
                outcome.fail(f"{rule.name} (fixer)", summary, summary.id, error)
                continue
            safety, note = (offer.safety, offer.description) if isinstance(offer, Fix) else (None, offer.reason)
            note = self._notes.setdefault(note, note)
            fields = finding[:_GRADE] + (safety, note, safety in rule.grades_applied, None, False)  # noqa: RUF005
            findings[position] = tuple.__new__(ReportedFinding, fields)  # In a third of the time of `_replace`.
            if is_detailed and isinstance(offer, Fix):
                self.proposals.append(Proposal(findings[position], offer))
        outcome.for_fixers.clear()
