"""An assessment as text: a summary that fits a screen, then the findings."""

from collections import defaultdict
from typing import IO

from dsmigrate.model import ReportedFinding
from dsmigrate.model.findings import SEVERITY_RANK
from dsmigrate.output.plan_tables import plan_lines
from dsmigrate.output.terminal import Page
from dsmigrate.output.wording import counted
from dsmigrate.plan.assessment import Assessment, FileStatus
from dsmigrate.plan.plan import plan_of
from dsmigrate.plan.totals import READINESS_MEANINGS, Totals, totals_of

TOP_RULES, FEWEST_RULES = 8, 3
ROWS_AROUND_RULES = 6
"""The table's header and last line, a closing line with a blank before it, the command and the next prompt."""
NAMED_WAIVERS = 3
TERMINAL_FINDINGS = 15
"""A terminal shows no more findings than this, lest they push the summary off the screen. A file or pipe gets all."""


def write(assessment: Assessment, out: IO[bytes]) -> None:
    page = Page(out)
    write_summary(assessment, page)
    findings = [finding for finding in assessment.findings if not (finding.waiver or finding.in_baseline)]
    if page.is_terminal and len(findings) + totals_of(assessment).unchecked > TERMINAL_FINDINGS:
        page.line()
        page.line(("For every finding, add -o FILE or | more, or run dsmigrate report.", "dim"))
        return
    _write_findings(assessment, findings, page)
    if unchecked := [(asset, item) for asset in assessment.assets for item in asset.unchecked]:
        page.heading("Not checked")
        for asset, item in unchecked:
            page.line(f"  {asset.name}: {item.reason} ({item.rule})  ", (str(item.location), "dim"))


def write_summary(assessment: Assessment, page: Page) -> None:
    totals = totals_of(assessment)
    files = ", ".join(f"{count:,} {status}" for status, count in totals.files.items() if count)
    read = counted(len(assessment.files), "file")
    others = counted(totals.assets - totals.jobs, "other asset")
    all_read = totals.files[FileStatus.OK] == len(assessment.files)
    page.line((f"{counted(totals.jobs, 'job')} and {others} in {read}", "bold"), "" if all_read else f" ({files})")
    if totals.jobs:
        page.heading("Readiness of jobs")
        page.table(
            (readiness, count, f"{count / totals.jobs:4.0%}", READINESS_MEANINGS[readiness])
            for readiness, count in totals.job_readiness.items()
        )
        for line in plan_lines(plan_of(assessment)):
            page.prose(line)
    if totals.assets:
        page.heading(_headline(assessment, totals))
        rows = [(t.severity, t.rule, t.findings, t.assets, t.safe_fixes + t.unsafe_fixes) for t in totals.rules]
        shown = max(FEWEST_RULES, min(TOP_RULES, page.rows_left - ROWS_AROUND_RULES))
        page.table(rows[:shown], ("severity", "rule", "findings", "assets", "with a fix"))
        if rest := totals.rules[shown:]:
            more = counted(sum(total.findings for total in rest), "finding")
            page.line((f"  and {more} of {counted(len(rest), 'other rule')}", "dim"))
    if unused := [f"{waiver.rule} on {waiver.asset}" for waiver in assessment.unused_waivers]:
        page.line()
        more = f" and {len(unused) - NAMED_WAIVERS:,} more" if page.is_terminal and unused[NAMED_WAIVERS:] else ""
        named = ", ".join(unused[:NAMED_WAIVERS] if more else unused)
        page.prose(f"{counted(len(unused), 'waiver')} matched nothing: {named}{more}.")


def _headline(assessment: Assessment, totals: Totals) -> str:
    severities = ", ".join(f"{count:,} {severity}" for severity, count in totals.severities.items() if count)
    notes = [f"{counted(totals.findings, 'finding')}{severities and ': '}{severities}"]
    notes += [f"{totals.new:,} new since the baseline"] if assessment.baseline else []
    notes += [f"{totals.waived:,} waived"] if totals.waived else []
    notes += [f"{counted(totals.unchecked, 'place')} not checked"] if totals.unchecked else []
    return "; ".join(notes)


def _write_findings(assessment: Assessment, findings: list[ReportedFinding], page: Page) -> None:
    by_asset = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: SEVERITY_RANK[finding.severity]):
        by_asset[finding.asset].append(finding)
    assets = {asset.id: asset for asset in assessment.assets}
    for asset_id, own in by_asset.items():
        asset = assets[asset_id]
        kind = asset.kind.replace("_", " ")
        page.line()
        page.line((asset.name, "bold"), f" ({kind}, {asset.summary.project}): ", (asset.readiness, asset.readiness))
        for finding in own:
            fix = f" [{finding.fix} fix]" if finding.fix else ""
            label = f"  {finding.severity:<8}", finding.severity
            page.line(label, f"{finding.rule}: {finding.message}{fix}  ", (str(finding.location), "dim"))
