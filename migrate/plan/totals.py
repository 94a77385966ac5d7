"""The counts that every output shows, made once so that they agree."""

from collections import Counter, defaultdict
from operator import attrgetter
from typing import NamedTuple

from dsmigrate.analysis.memo import remembered
from dsmigrate.model import JOBS, Kind, Readiness, Safety, Severity
from dsmigrate.model.findings import SEVERITY_RANK
from dsmigrate.plan.assessment import Assessment, FileStatus

READINESS_MEANINGS = {
    Readiness.READY: "nothing stands in the way",
    Readiness.SETUP: "only steps for the whole estate remain",
    Readiness.FIXABLE: "dsmigrate fix clears what is wrong with it",
    Readiness.MANUAL: "someone must work on it, or on what it calls",
    Readiness.UNKNOWN: "it, or what it calls, was not fully read or checked",
    Readiness.BLOCKED: "it, or what it calls, fails on NextGen or loses logic",
}


class RuleTotal(NamedTuple):
    rule: str
    severity: Severity
    """The worst among its findings."""
    findings: int
    assets: int
    safe_fixes: int
    unsafe_fixes: int


class Totals(NamedTuple):
    """Waived findings count in `waived` and nowhere else."""

    files: dict[FileStatus, int]
    assets: int
    kinds: dict[Kind, int]
    jobs: int
    job_readiness: dict[Readiness, int]
    asset_readiness: dict[Readiness, int]
    findings: int
    severities: dict[Severity, int]
    rules: list[RuleTotal]
    """The worst first, then the commonest."""
    waived: int
    new: int
    """Not in the baseline: all of them, if there is none."""
    unchecked: int


@remembered
def totals_of(assessment: Assessment) -> Totals:
    findings = assessment.findings
    by_rule: dict[str, Counter[Severity | Safety | None]] = defaultdict(Counter)
    assets_by_rule: dict[str, set[str]] = defaultdict(set)
    for rule, _, severity, _, fix, _, _, found_in in assessment.groups:
        by_rule[rule][severity] += len(found_in)
        by_rule[rule][fix] += len(found_in)
        assets_by_rule[rule].update(found_in)
    rules = [
        RuleTotal(
            rule,
            next(severity for severity in Severity if counts[severity]),
            sum(counts[severity] for severity in Severity),
            len(assets_by_rule[rule]),
            counts[Safety.SAFE],
            counts[Safety.UNSAFE],
        )
        for rule, counts in by_rule.items()
    ]
    standing = sum(total.findings for total in rules)
    files = Counter(file.status for file in assessment.files)
    kinds: Counter[Kind] = Counter()
    jobs: Counter[Readiness] = Counter()
    assets: Counter[Readiness] = Counter()
    for (kind, readiness), count in Counter(map(attrgetter("kind", "readiness"), assessment.assets)).items():
        kinds[kind] += count
        assets[readiness] += count
        jobs[readiness] += count if kind in JOBS else 0
    return Totals(
        {status: files[status] for status in FileStatus},
        len(assessment.assets),
        {kind: kinds[kind] for kind in Kind if kinds[kind]},
        jobs.total(),
        {readiness: jobs[readiness] for readiness in READINESS_MEANINGS},
        {readiness: assets[readiness] for readiness in READINESS_MEANINGS},
        standing,
        {severity: sum(counts[severity] for counts in by_rule.values()) for severity in Severity},
        sorted(rules, key=lambda total: (SEVERITY_RANK[total.severity], -total.findings, total.rule)),
        len(findings) - standing,
        sum(not (f.waiver or f.in_baseline) for f in findings) if assessment.baseline else standing,
        sum(len(asset.unchecked) for asset in assessment.assets),
    )
